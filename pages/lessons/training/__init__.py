"""Does a trained network find Q*?"""

from pages.lessons import Page
from pages.settings import InUse, Number, OpenTab, Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import ACTION_COUNTS, CONTINUOUS, TRAINING_SETTINGS
from pages.ui.player import training_step

TRAINING_STEP = training_step("training_step", "Scrub through the run", TRAINING_SETTINGS)
BLOCKS_ACTION = Number(
    "training_action", "What each block adds, for action", 1, range(1, ACTION_COUNTS[-1] + 1)
)
TAB = OpenTab.of(
    "training",
    {
        "network": "The network",
        "steering": "Loss and steering",
        "penalty": "The penalty",
        "files": "Take it away",
    },
)


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    in_tab = (BLOCKS_ACTION,) if values[TAB] in ("", "network") else ()
    return shared.in_use(values, (*shared.training_sliders(values), TRAINING_STEP, *in_tab))


PAGE = Page(
    "training",
    "Training",
    "Does a trained network find Q*?",
    __name__,
    topic=CONTINUOUS,
    settings=(TRAINING_STEP, BLOCKS_ACTION),
    tab=TAB,
    in_use=in_use,
    numbers=("error", "constant_error", "agreement", "loss"),
    statements=("mdp", "optimal_q", "bellman_loss", "network", "objective"),
    gist="Train a network on recorded steps.",
)
