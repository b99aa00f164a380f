"""What does the theorem promise?"""

from pages.lessons import Page
from pages.settings import Choice, InUse, Number, OpenTab, Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import CONTINUOUS, LEAF_WIDTH, START_X, START_Y
from pages.ui.text import number

BOUND_VIEW = Choice(
    "bound_view", "Show", "ruler", {"ruler": "Ruler", "ladder": "Ladder", "tighter": "Tighter"}
)
WIDTH_POWER = Number(
    "width_power",
    "Wider by",
    0,
    tuple(range(25)),
    show=lambda power: f"× {number(10.0**power)}",
    help="Multiplies m, which starts at the network's width, in the bound alone. The measured networks stay "
    "as they are.",
)
DT_POWER = Number(
    "dt_power",
    "Shorter steps by",
    0,
    tuple(range(16)),
    show=lambda power: f"÷ {number(10.0**power)}",
    help="Divides Δt in the bound alone.",
)
SAMPLES_POWER = Number(
    "samples_power",
    "More samples by",
    0,
    tuple(range(71)),
    show=WIDTH_POWER.show,
    help="Multiplies the sample size n in the bound alone.",
)
TAB = OpenTab.of("bounds", {"theorem": "The theorem", "steps": "Each step", "tighter": "Tighter bounds"})


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    page = (*shared.training_sliders(values), LEAF_WIDTH, BOUND_VIEW)
    beside = (WIDTH_POWER, DT_POWER, SAMPLES_POWER) if values[BOUND_VIEW] == "ruler" else ()
    return shared.in_use(values, page, unused=(START_X, START_Y), beside=beside)


PAGE = Page(
    "bounds",
    "Bounds",
    "What does the theorem promise?",
    __name__,
    topic=CONTINUOUS,
    settings=(BOUND_VIEW, WIDTH_POWER, DT_POWER, SAMPLES_POWER),
    tab=TAB,
    in_use=in_use,
    numbers=("bound", "zero_loss", "orders", "loss", "certificate"),
    statements=("bellman_loss", "network", "objective", "theorem_constants", "theorem", "theorem_proof"),
    gist="See what the theorem promises.",
)
