"""What does exploration cost?"""

from pages.lessons import Page
from pages.settings import Choice, Choices, InUse, Number, OpenTab, Values
from pages.topics.lock import settings as shared
from pages.topics.lock.constants import (
    NAMES_ON_THE_LOCK,
    REPLAN_HELP,
    REPLAN_LABEL,
    REPLANS,
    constant_settings,
)
from pages.topics.lock.settings import EPISODES, GAP, LOCK
from core.episodic import defaults

REGRET_VIEW = Choice(
    "regret_view",
    "View",
    "curves",
    {"curves": "Over time", "scaling": "Against d and S", "gaps": "Worst case and √T"},
)
LEARNERS = Choices(
    "learners",
    "Learners",
    tuple(name for name in NAMES_ON_THE_LOCK if name != "psrl"),
    NAMES_ON_THE_LOCK,
)
USUAL, AUTOMATIC = -1, 0
AUTOMATIC_ROUNDS = {"curves": 2000, "scaling": 200, "gaps": 200}
"""Automatic plans grow with the episodes, so that a run in each view makes about this many."""
REPLAN = Number(
    "regret_replan",
    REPLAN_LABEL,
    USUAL,
    (USUAL, AUTOMATIC, *REPLANS),
    show=lambda episodes: {USUAL: "usual", AUTOMATIC: "automatic"}.get(episodes, f"{episodes:,}"),
    help=f"{REPLAN_HELP} The usual is {defaults.REPLAN}. Every learner follows this setting. "
    "Automatic plans grow longer with the number of episodes.",
)
LOCK_CONSTANTS = constant_settings("regret", defaults.ON_THE_LOCK)
TAB = OpenTab.of(
    "regret", {"learners": "The learners", "numbers": "The numbers", "limits": "What this does not show"}
)


def replan(values: Values) -> int:
    """Return the most episodes that a plan lasts. Neither the host nor the number of runs changes it."""
    if values[REPLAN] == USUAL:
        return defaults.REPLAN
    if values[REPLAN] == AUTOMATIC:
        shortest = values[EPISODES] / AUTOMATIC_ROUNDS[values[REGRET_VIEW]]
        return next(episodes for episodes in REPLANS if episodes >= shortest)
    return values[REPLAN]


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    if values[REGRET_VIEW] == "gaps":
        return shared.in_use(values, (REGRET_VIEW,), unused=(GAP,))
    constants = [setting for name, setting in LOCK_CONSTANTS.items() if name in values[LEARNERS]]
    return shared.in_use(values, (REGRET_VIEW, LEARNERS), more=(REPLAN, *constants))


PAGE = Page(
    "regret",
    "Regret",
    "What does exploration cost?",
    __name__,
    topic=LOCK,
    settings=(REGRET_VIEW, LEARNERS, REPLAN, *LOCK_CONSTANTS.values()),
    tab=TAB,
    in_use=in_use,
    numbers=(*LEARNERS.options, "lanes_growth", "observations_growth", "power", "worst_gap"),
    statements=("episodic", "confidence_set", "completeness", "bellman_rank", "potential", "regret_bound"),
    gist="Count the reward that is lost while learning.",
)
