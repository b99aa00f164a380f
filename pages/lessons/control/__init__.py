"""Does it work on a real system?"""

from typing import Any

from pages.lessons import Page
from pages.lessons.control.answers import Answers, AnswersSetting
from pages.lessons.control.width import AUTO, Width
from pages.settings import Choice, InUse, Name, Number, OpenTab, Setting, Values, doublings
from pages.ui.player import training_step
from core.continuous.training import METHOD_LABELS, TrainSettings

SYSTEM = Choice(
    "control_system", "System", "pendulum", {"pendulum": "Pendulum", "mountain_car": "Car", "log": "Your log"}
)
METHOD = Choice(
    "control_method",
    "Method",
    "fitted",
    {key: METHOD_LABELS[key] for key in ("fitted", "fast", "adam", "adam_target")},
    help="The paper lowers the Bellman residual through both of its ends. Fitted Q-iteration freezes the "
    "next state's value while it fits, which is the idea in DQN's target network.",
)
WIDTH = Width(
    "control_width",
    "Network width",
    AUTO,
    (4, 8, 16, 24, 32, 48, 64, 96, 128),
    help="Neurons in each block. On a log, *auto* takes more of them if the log is thin, and fewer if this "
    "server needs that.",
)
SAMPLES = Number(
    "control_samples",
    "Samples n",
    4096,
    doublings(128, 32_768),
    help="Transitions from uniform states, with random actions.",
)
HOLDS = {
    name: Number(
        f"control_{name}_hold",
        "Step size Δt",
        default,
        stops,
        show=lambda steps: "1 step" if steps == 1 else f"{steps} steps",
        help="How many of the simulator's steps an action is held for. The horizon stays the same.",
    )
    for name, default, stops in (
        ("pendulum", 2, (1, 2, 3, 5, 8, 14)),
        ("mountain_car", 10, (1, 2, 3, 5, 10, 20, 40)),
    )
}
SEED = Number("control_seed", "Seed", 0, range(2**32))

LOG = Name("control_log", "Log", "")
"""Its name in the upload store."""
ANSWERS = AnswersSetting("control_answers", "How the log is read", Answers(), reset_by=(LOG,))
GAMMA = Number(
    "control_gamma",
    "Discount γ",
    0.95,
    (0.1, 0.5, 0.8, 0.9, 0.94, 0.95, 0.97, 0.98, 0.99, 0.995),
    help="What a reward one row later is worth now.",
)
MAX_COORDINATES = 64
ACROSS = Number("control_across", "Across", 1, range(1, MAX_COORDINATES + 1), reset_by=(LOG, ANSWERS))
UP = Number("control_up", "Up", 2, ACROSS.stops, reset_by=(LOG, ANSWERS))

TRAINING: tuple[Setting[Any], ...] = (
    SYSTEM,
    METHOD,
    WIDTH,
    SAMPLES,
    *HOLDS.values(),
    SEED,
    LOG,
    ANSWERS,
    GAMMA,
)
STEP = training_step("control_step", "Scrub through the training", TRAINING)
USUAL_START = -1.0
START_X, START_Y = (
    Number(f"control_start_{axis}", f"Start, {way}", USUAL_START, (USUAL_START, 1.0), reset_by=(SYSTEM,))
    for axis, way in (("x", "across"), ("y", "up"))
)
"""Shares of the way across and up the state plane."""

SETTINGS = (*TRAINING, STEP, START_X, START_Y, ACROSS, UP)
TAB = OpenTab.of(
    "control",
    {
        "holds": "Choosing Δt",
        "assumptions": "What the theorem assumes",
        "network": "The loss and the network",
    },
)


def hold(values: Values) -> int:
    """Return how many of the simulator's steps the chosen system holds an action for."""
    return values[HOLDS[values[SYSTEM]]]


def system_width(values: Values) -> int:
    """Return the width at which a ready-made system is trained."""
    return TrainSettings.width if values[WIDTH] == AUTO else values[WIDTH]


def train_settings(values: Values) -> TrainSettings:
    """Return the network, the sample size, the method and the seed for a ready-made system."""
    return TrainSettings(
        width=system_width(values), samples=values[SAMPLES], method=values[METHOD], seed=values[SEED]
    )


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    if values[SYSTEM] == "log":
        return InUse((SYSTEM, METHOD, WIDTH, GAMMA, SEED, STEP, LOG, ANSWERS, ACROSS, UP))
    return InUse(
        (SYSTEM, METHOD, WIDTH, SAMPLES, HOLDS[values[SYSTEM]], SEED, STEP, START_X, START_Y),
        actual={WIDTH: system_width(values)},
    )


PAGE = Page(
    "control",
    "Control",
    "Does it work on a real system?",
    __name__,
    settings=SETTINGS,
    tab=TAB,
    in_use=in_use,
    numbers=("return", "solved", "random_return", "grid_return", "loss", "covered", "error"),
    statements=("bellman_loss", "fitted"),
    gist="Learn to swing a pendulum up, or use your own data.",
)
