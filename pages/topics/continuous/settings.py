"""The settings that the proof's pages share, and the problem and training run that they describe."""

from collections.abc import Mapping
from typing import Any

from pages.settings import (
    Choice,
    InUse,
    Mendable,
    Number,
    Numbers,
    Setting,
    Settings,
    Slider,
    Topic,
    Values,
    doublings,
    log_stops,
)
from pages.topics.continuous.table_setting import Table
from core.continuous.problems.problem import Problem
from core.continuous.training import METHOD_LABELS, METHODS, TrainSettings

_TRAINING = TrainSettings()
ACTION_COUNTS = range(2, 17)

SCENARIO = Choice(
    "scenario",
    "Rewards",
    "waves",
    {"waves": "Waves", "harbours": "Harbours", "table": "Your own"},
    help="Waves have the norms that you pick. Harbours is a boat on a 2-D sea. "
    "Enter your own on the Rewards page.",
)
TABLE = Table("table", "Your rewards", None, range(1, ACTION_COUNTS[-1] + 1))
NORMS = Numbers(
    "norms",
    "Barron norm",
    Problem.norms,
    0.1,
    50.0,
    ACTION_COUNTS,
    help="The total size of the ReLU neurons that add up to a reward: "
    "larger is taller, then wigglier, and harder to learn.",
)
WIDTH = Number(
    "width",
    "Network width",
    _TRAINING.width,
    (4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128),
    help="Neurons in each block of the trained network.",
)
DT = Number(
    "dt",
    "Step size Δt",
    Problem.dt,
    log_stops(0.0001, 0.99, (1, 2, 3, 5, 7)),
    help="The time between decisions.",
)
LEARNING_RATE = Number(
    "learning_rate",
    "Learning rate η",
    _TRAINING.learning_rate,
    log_stops(0.00001, 1.0, (1, 3)),
    help="The other step size: how far Adam moves the weights. It leaves the problem as it is.",
)
GAMMA = Number(
    "gamma",
    "Discount γ",
    Problem.gamma,
    (0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995),
    help="What a reward one step later is worth now.",
)
STATE_DIM = Number(
    "state_dim",
    "State dimension",
    Problem.state_dim,
    range(1, 33),
    help="A state is a point of the unit cube.",
)
SAMPLES = Number(
    "samples",
    "Samples n",
    _TRAINING.samples,
    doublings(64, 32_768),
    help="Transitions to train on, with state and action drawn uniformly.",
)
PENALTY = Number(
    "penalty",
    "Penalty λ",
    _TRAINING.penalty,
    (0.0, *log_stops(1e-16, 1e6, (1,))),
    help="The weight of the path norm in the training objective. The theorem needs at least λ_min.",
)
METHOD = Choice(
    "method",
    "Method",
    _TRAINING.resolved(deterministic=True).method,
    dict(METHOD_LABELS),
    help="Residual minimisation trains a structured part of the weights. Adam trains every weight. "
    "Fitted Q-iteration freezes the next state's value while it fits, which is the idea in DQN's target "
    "network.",
)
SEED = Number(
    "seed",
    "Seed",
    _TRAINING.seed,
    range(2**32),
    help="Fixes the samples, the starting weights and the neurons drawn.",
)
LEAF_WIDTH = Number(
    "leaf_width",
    "Leaf width m",
    1024,
    doublings(4, 4096),
    help="Neurons drawn for each reward in the proof's network. It needs far more than training does.",
)
START_X = Number("start_x", "Boat starts at s₁", 0.2, tuple(step / 20 for step in range(21)))
START_Y = Number("start_y", "Boat starts at s₂", 0.2, START_X.stops)

TRAINING_SETTINGS: tuple[Setting[Any], ...] = (
    *(SCENARIO, NORMS, WIDTH, DT, GAMMA, STATE_DIM, SAMPLES, PENALTY, METHOD, LEARNING_RATE, SEED, TABLE),
)
"""All that a training run depends on."""
ONLY_TRAINING: tuple[Setting[Any], ...] = (WIDTH, SAMPLES, PENALTY, METHOD, LEARNING_RATE)
SETTINGS = (*TRAINING_SETTINGS, LEAF_WIDTH, START_X, START_Y)


def problem(values: Values, *, least_actions: int = 2) -> Problem:
    """The problem on all of the proof's pages. Until a table is entered, the waves stand in for it."""
    if values[SCENARIO] == "harbours":
        return Problem.harbours(gamma=values[GAMMA], dt=values[DT])
    table = values[TABLE] if values[SCENARIO] == "table" else None
    if table and len(table.names) < least_actions:
        raise Mendable(
            "Your table has one action, and this page is about choosing between several. Add a column on the "
            "Rewards page, or use the waves.",
            {SCENARIO: "waves"},
        )
    norms = table.norms if table else values[NORMS]
    return Problem(norms, values[STATE_DIM], values[GAMMA], values[DT], source=table)


def train_settings(values: Values) -> TrainSettings:
    """η and λ count only if the method uses them, so runs that differ in no more are one."""
    method = METHODS[values[METHOD]]
    return TrainSettings(
        width=values[WIDTH],
        samples=values[SAMPLES],
        method=values[METHOD],
        learning_rate=values[LEARNING_RATE] if method.uses_learning_rate else LEARNING_RATE.default,
        penalty=values[PENALTY] if method.uses_penalty else 0.0,
        seed=values[SEED],
    )


def training_sliders(values: Values) -> tuple[Number[Any], ...]:
    """The width and the step size; with Adam, the other step size too."""
    return (WIDTH, DT, LEARNING_RATE) if METHODS[values[METHOD]].uses_learning_rate else (WIDTH, DT)


def on_a_sea(values: Values) -> bool:
    """Whether the states form a square, on which the pages draw a boat."""
    return values[SCENARIO] == "harbours" or values[STATE_DIM] == 2


def boat_start(values: Values) -> tuple[float, float]:
    return values[START_X], values[START_Y]


EVERY_NORM = Slider(
    "norms",
    "Barron norm",
    (1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 40.0, 50.0),
    "{:g}".format,
    lambda values: max(values[NORMS]),
    lambda values, norm: values.changing(NORMS, (float(norm),) * len(values[NORMS])),
)
ACTION_COUNT = Slider(
    "actions",
    "Action count A",
    ACTION_COUNTS,
    str,
    lambda values: len(values[NORMS]),
    lambda values, count: values.changing(NORMS, NORMS.resized(values[NORMS], count)),
)
CONTINUOUS = Topic(SETTINGS, lambda values: problem(values, least_actions=1), (EVERY_NORM, ACTION_COUNT))


def in_use(
    values: Values,
    page: Settings,
    *,
    unused: Settings = (),
    more: Settings = (),
    locked: Mapping[Setting[Any], Any] | None = None,
) -> InUse:
    """Return the settings that count on a lesson about this problem.

    The width, the step sizes and the leaf width count only if the lesson has them on its `page`. The
    topic's other settings are in the sidebar, after the lesson's own `more`, unless they are `unused`.
    `locked` gives the values of any that the lesson works out for itself.
    """
    found, locked = problem(values, least_actions=1), locked or {}
    absent = [*unused, *page]
    if values[SCENARIO] == "harbours":
        absent.append(STATE_DIM)
    if not METHODS[values[METHOD]].uses_penalty:
        absent.append(PENALTY)
    if not on_a_sea(values):
        absent += [START_X, START_Y]
    shared = (GAMMA, STATE_DIM, SAMPLES, PENALTY, METHOD, SEED, START_X, START_Y)
    actual: dict[Setting[Any], Any] = {
        SCENARIO: values[SCENARIO] if found.source else "waves",
        NORMS: found.norms,
        STATE_DIM: found.state_dim,
    }
    no_table = values[SCENARIO] == "table" and not values[TABLE]
    return InUse(
        page=page,
        sidebar=(SCENARIO, NORMS),
        more=(*more, *(setting for setting in shared if setting not in absent)),
        actual={**actual, **locked},
        locked=tuple(locked),
        notice="No table of your own rewards has been entered, so these are the waves." if no_table else "",
    )
