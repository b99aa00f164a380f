"""How hard is my world to solve, and to learn?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pages.lessons import Page
from pages.lessons.worlds.own_world import LONGEST_HORIZON, LakeMap, OwnTable, StateName
from pages.settings import Choice, Choices, Flag, InUse, Number, OpenTab, Setting, Values, log_stops
from pages.topics.lock.constants import (
    NAMES,
    NAMES_ON_THE_LOCK,
    REPLAN_HELP,
    REPLAN_LABEL,
    REPLANS,
    constant_settings,
)
from pages.ui.player import END
from core.episodic import defaults
from core.episodic.bellman_error import DRAWN
from core.episodic.learners import LEARNERS
from core.episodic.occupancy_span import can_span
from core.episodic.worlds.lock import shortest_horizon

WORLD = Choice(
    "worlds_world",
    "World",
    "lake",
    {
        "lake": "FrozenLake",
        "river": "RiverSwim",
        "linear": "Linear MDP",
        "lock": "Lock",
        "tree": "Tree",
        "own": "Your own",
    },
)
VIEW = Choice(
    "worlds_view",
    "View",
    "rank",
    {"solve": "Solve", "rank": "Rank", "watch": "Learn", "regret": "Learn, with regret"},
)
"""The Learn view has two values: it shows where the learners go, or with its switch on, their regret."""
OWN = Choice("worlds_own", "Your world is", "lake", {"lake": "A lake", "table": "A table"})
MAP = LakeMap(
    "worlds_lake",
    "Map",
    ("SFFFF", "FFFHF", "FFFFF", "FHFFF", "FFFFG"),
    help="A row to a line: S is the start, F frozen, H a hole and G the goal.",
)
TABLE = OwnTable("worlds_table", "Table", None)
START = StateName("worlds_start", "Start state", "", reset_by=(TABLE,))
SLIPPERY = Flag("worlds_slippery", "Slippery ice", True, help="Two moves in three then slip to one side.")
HORIZONS = (*range(1, 13), 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, LONGEST_HORIZON)
USUAL = 0
HORIZON = Number(
    "worlds_horizon",
    "Horizon H",
    USUAL,
    (USUAL, *HORIZONS),
    help="Steps in an episode.",
    reset_by=(WORLD, OWN),
)
RANK = Number(
    "worlds_rank", "Dimension d", 5, range(2, 11), help="The linear MDP's factors, or the lock's lanes."
)
STATES = Number("worlds_states", "States S", 50, (10, 20, 30, 50, 100, 200, 300, 500))
CLASS = Choice("worlds_class", "Class", "own", {"own": "Its own", "tables": "Any tables"})
EPISODES = Number("worlds_episodes", "Episodes T", 1000, tuple(map(int, log_stops(100, 10_000))))
RACERS = Choices(
    "worlds_learners", "Learners", tuple(name for name in NAMES if name != "linear_optimism"), NAMES
)
WATCHED = (
    Choice("worlds_left", "On the left", "ucbvi", NAMES),
    Choice("worlds_right", "On the right", "epsilon_greedy", NAMES),
)
EPISODE = Number(
    "worlds_episode",
    "Episode",
    END,
    range(END, EPISODES.stops[-1] + 1),
    show=lambda episode: "the last" if episode == END else f"episode {episode:,}",
    reset_by=(WORLD, EPISODES),
)
AIM = Choice("worlds_aim", "Solve for", "horizon", {"horizon": "Horizon", "discount": "Discount"})
GAMMA = Number(
    "worlds_gamma",
    "Discount γ",
    0.9,
    (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99),
    show=lambda gamma: f"γ = {gamma:g}",
)
BACKUP = Number(
    "worlds_backup",
    "Backups",
    END,
    range(END, 2001),
    show=lambda count: "the last" if count == END else f"backup {count:,}",
    reset_by=(WORLD, OWN, TABLE, HORIZON, AIM, GAMMA),
)
HYPOTHESES = Number(
    "worlds_hypotheses",
    "Hypotheses K",
    DRAWN,
    (10, 20, 50, 100, DRAWN, 400),
    help="How many are drawn from the class to measure its rank.",
)
RUNS = Number("worlds_runs", "Runs", 5, range(1, 21), help="Independent runs of each learner.")
REPLAN = Number("worlds_replan", REPLAN_LABEL, defaults.REPLAN, REPLANS, help=REPLAN_HELP)


def _by_world(name: str, setting: Number[float]) -> Number[float]:
    """If the learner's default on the lock is not its default elsewhere, start its slider at "usual"."""
    on_the_lock = defaults.ON_THE_LOCK.get(name, setting.default)
    if on_the_lock == setting.default:
        return setting
    return replace(
        setting,
        default=float(USUAL),
        stops=(float(USUAL), *setting.stops),
        show=lambda value: setting.show(value) if value else "usual",
        help=f"{setting.help} The usual is {on_the_lock:g} on the lock, and {setting.default:g} elsewhere.",
    )


WORLD_CONSTANTS = {
    name: _by_world(name, setting)
    for name, setting in constant_settings("worlds", defaults.IN_OTHER_WORLDS).items()
}
SEED = Number(
    "worlds_seed",
    "Seed",
    0,
    range(2**32),
    help="Draws the runs, the hypotheses, and the linear MDP, the lock and the tree.",
)
SETTINGS: tuple[Setting[Any], ...] = (
    *(WORLD, VIEW, OWN, MAP, TABLE, SLIPPERY, HORIZON, RANK, STATES, CLASS, EPISODES, RACERS, *WATCHED),
    *(START, AIM, GAMMA, BACKUP, EPISODE, HYPOTHESES, RUNS, REPLAN, SEED),
    *WORLD_CONSTANTS.values(),
)
TAB = OpenTab.of("worlds", {"rank": "How rank is measured", "learners": "The learners"})
SWEPT = ("lsvi_ucb", "ucbvi")
"""The learners whose regret on the linear MDP is also drawn against its number of states."""


def kind(values: Values) -> str:
    """Return the world's name, which for one's own is "lake" or "table"."""
    return values[OWN] if values[WORLD] == "own" else values[WORLD]


def horizons(values: Values) -> Sequence[int]:
    """Return the horizons that the world can have, in order."""
    return {"tree": range(2, 8), "lock": range(shortest_horizon(values[RANK]), 13)}.get(
        kind(values), HORIZONS
    )


def horizon(values: Values) -> int:
    """Return the horizon in use: the one set, or else the world's usual one, clipped to what it can have."""
    usual = {"linear": 6, "lock": 6, "tree": 5}.get(kind(values), 20)
    if values[WORLD] == "own" and kind(values) == "lake":
        usual = max(usual, 3 * (len(values[MAP]) + len(values[MAP][0])))
    if (kind(values), values[VIEW]) == ("table", "solve"):
        usual = 100  # A textbook's episodes have no limit, and a short one would break their ties.
    return min(max(values[HORIZON] or usual, horizons(values)[0]), horizons(values)[-1])


def discount(values: Values) -> float | None:
    """Return the discount to solve for, or None for the horizon. The lock's steps differ, so it has none."""
    return values[GAMMA] if values[AIM] == "discount" and kind(values) != "lock" else None


def has_own_class(values: Values) -> bool:
    """Return whether the world has a class to measure besides any tables."""
    return kind(values) in ("linear", "lock")


def _draws_hypotheses(values: Values) -> bool:
    """Return whether the rank is measured on drawn hypotheses, and not computed for the whole class."""
    if kind(values) == "table" and (table := values[TABLE]):
        return not can_span(len(table.states) + 1, len(table.actions))  # Endings may add a state.
    return (kind(values), values[CLASS]) == ("linear", "own")


def with_constants(values: Values) -> Values:
    """Return `values` with the world's own default in place of each constant that is left at "usual"."""
    row = defaults.ON_THE_LOCK if kind(values) == "lock" else defaults.IN_OTHER_WORLDS
    for name, setting in WORLD_CONSTANTS.items():
        values = values.having(setting, values[setting] or row[name])
    return values


def able(values: Values) -> dict[str, str]:
    """Return the learners that can play this world, with their labels in it."""
    name = kind(values)
    has = {None: True, "a finite class": name in ("lock", "tree"), "features": name in ("lock", "linear")}
    has["feature vectors"] = name == "linear"
    labels = NAMES_ON_THE_LOCK if name == "lock" else NAMES
    return {learner: label for learner, label in labels.items() if has[LEARNERS[learner].needs]}


def playing(values: Values) -> tuple[str, ...]:
    """Return the learners on screen. One that cannot play this world gives way to one that can."""
    can = able(values)
    if values[VIEW] == "watch":
        return tuple(values[side] if values[side] in can else side.default for side in WATCHED)
    if values[VIEW] == "regret":
        return tuple(name for name in values[RACERS] if name in can) or tuple(can)
    return ()


def _counting(counts: dict[Setting[Any], bool]) -> list[Setting[Any]]:
    return [setting for setting in counts if counts[setting]]


def in_use(values: Values) -> InUse:
    """Return the settings that count in this world and view."""
    own, name, view = values[WORLD] == "own", kind(values), values[VIEW]
    learners = playing(values) + SWEPT if (name, view) == ("linear", "regret") else playing(values)
    solving, learning = view == "solve", view in ("watch", "regret")
    discounted = solving and discount(values) is not None
    page: dict[Setting[Any], bool] = {
        WORLD: True,
        VIEW: True,
        AIM: solving and name != "lock",
        GAMMA: discounted,
        BACKUP: solving,
        CLASS: view == "rank" and has_own_class(values),
        RACERS: view == "regret",
        **dict.fromkeys((*WATCHED, EPISODE), view == "watch"),
    }
    sidebar: dict[Setting[Any], bool] = {
        OWN: own,
        MAP: own and name == "lake",
        **dict.fromkeys((START, TABLE), name == "table"),
        SLIPPERY: name == "lake",
        **dict.fromkeys((RANK, STATES), has_own_class(values)),
        HORIZON: not discounted or name == "tree",
        EPISODES: learning,
    }
    constants = [setting for learner, setting in WORLD_CONSTANTS.items() if learner in learners]
    more: dict[Setting[Any], bool] = {
        HYPOTHESES: view == "rank" and _draws_hypotheses(values),
        REPLAN: learning,
        RUNS: view == "regret",
        **dict.fromkeys(constants, True),
        SEED: learning
        or name in ("linear", "lock", "tree")
        or (view == "rank" and _draws_hypotheses(values)),
    }
    actual: dict[Setting[Any], Any] = {HORIZON: horizon(values)} if sidebar[HORIZON] else {}
    actual |= {setting: with_constants(values)[setting] for setting in constants}
    if view == "watch":
        actual |= dict(zip(WATCHED, learners, strict=True))
    elif view == "regret":
        actual[RACERS] = playing(values)
    return InUse(_counting(page), sidebar=_counting(sidebar), more=_counting(more), actual=actual)


PAGE = Page(
    "worlds",
    "Worlds",
    "How hard is my world to solve, and to learn?",
    __name__,
    settings=SETTINGS,
    tab=TAB,
    in_use=in_use,
    numbers=(
        *RACERS.options,
        "start_value",
        "tied_states",
        "backup_error",
        "error_bound",
        "v_rank",
        "q_rank",
        "states",
        "best_return",
        "left_return",
        "right_return",
        "lsvi_growth",
        "ucbvi_growth",
    ),
    statements=("episodic", "completeness", "bellman_rank", "linear_mdp"),
    gist="Solve a small world, or bring your own.",
)
