"""Do the rates hold?"""

from typing import Any

from pages.lessons import Page
from pages.settings import Choice, Flag, InUse, Number, OpenTab, Setting, Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import (
    CONTINUOUS,
    DT,
    LEAF_WIDTH,
    LEARNING_RATE,
    ONLY_TRAINING,
    SAMPLES,
    START_X,
    START_Y,
    STATE_DIM,
    WIDTH,
)

SWEEP = Choice(
    "sweep",
    "Loss against",
    "width",
    {
        "width": "width",
        "dt": "Δt",
        "samples": "n",
        "norms": "norms",
        "actions": "actions",
        "state_dim": "dimension",
        "learning_rate": "Adam's η",
    },
    help="Δt is the time between decisions, n the sample size and η the learning rate.",
)
SWEEP_TRAINED = Flag("sweep_trained", "Train networks too", False)
SWEEP_SEEDS = Number("sweep_seeds", "Trained networks at each point", 2, range(1, 9))
TAB = OpenTab.of("rates", {"theory": "In theory"})


def trains(values: Values) -> bool:
    """Return whether the sweep trains networks. That of Adam's η has nothing else to show."""
    return values[SWEEP_TRAINED] or values[SWEEP] == "learning_rate"


def unused_settings(values: Values) -> list[Setting[Any]]:
    """Return the swept setting, and those of training unless networks are trained."""
    axis = values[SWEEP]
    swept: dict[str, list[Setting[Any]]] = {
        "width": [WIDTH, LEAF_WIDTH],
        "dt": [DT],
        "samples": [SAMPLES],
        "state_dim": [STATE_DIM],
        "learning_rate": [LEARNING_RATE, LEAF_WIDTH, SWEEP_TRAINED],
    }
    return swept.get(axis, []) + ([] if trains(values) else [*ONLY_TRAINING, SWEEP_SEEDS])


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    unused = [*unused_settings(values), START_X, START_Y]
    page = (*shared.training_sliders(values), LEAF_WIDTH, SWEEP, SWEEP_TRAINED)
    more = () if SWEEP_SEEDS in unused else (SWEEP_SEEDS,)
    return shared.in_use(values, [one for one in page if one not in unused], unused=unused, more=more)


PAGE = Page(
    "rates",
    "Rates",
    "Do the rates hold?",
    __name__,
    topic=CONTINUOUS,
    settings=(SWEEP, SWEEP_TRAINED, SWEEP_SEEDS),
    tab=TAB,
    in_use=in_use,
    numbers=("slope", "trained_slope"),
    statements=("barron", "leaves", "construction", "theorem_constants", "theorem"),
    gist="See how fast the error falls with more data.",
)
