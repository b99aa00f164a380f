"""Does a trained network find Q*?"""

from pages.lessons import Page
from pages.settings import Choice, InUse, Number, OpenTab, Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import ACTION_COUNTS, CONTINUOUS, TRAINING_SETTINGS
from pages.ui.player import training_step

VIEW = Choice("training_view", "View", "values", {"values": "What it learns", "network": "The network"})
TRAINING_STEP = training_step("training_step", "Scrub through the run", TRAINING_SETTINGS)
BLOCKS_ACTION = Number("training_action", "Network of action", 1, range(1, ACTION_COUNTS[-1] + 1))
TAB = OpenTab.of(
    "training",
    {
        "network": "Block by block",
        "steering": "Loss and steering",
        "penalty": "The penalty",
        "files": "Take it away",
    },
)


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    action = (BLOCKS_ACTION,) if values[VIEW] == "network" or values[TAB] in ("", "network") else ()
    return shared.in_use(values, (VIEW, *shared.training_sliders(values), TRAINING_STEP, *action))


PAGE = Page(
    "training",
    "Training",
    "Does a trained network find Q*?",
    __name__,
    topic=CONTINUOUS,
    settings=(VIEW, TRAINING_STEP, BLOCKS_ACTION),
    tab=TAB,
    in_use=in_use,
    numbers=(
        *("error", "constant_error", "agreement", "loss"),
        *("blocks", "neurons", "largest_share", "action_error", "one_layer_error"),
    ),
    statements=("mdp", "optimal_q", "bellman_loss", "network", "objective"),
    gist="Train a network on recorded steps.",
)
