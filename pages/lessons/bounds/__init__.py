"""What does the theorem promise?"""

from pages.lessons import Page
from pages.settings import Choice, InUse, Number, OpenTab, Settings, Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import CONTINUOUS, DT, LEAF_WIDTH, START_X, START_Y, WIDTH
from pages.ui.text import number

BOUND_VIEW = Choice(
    "bound_view", "View", "ruler", {"ruler": "The bound", "ladder": "Ladder", "tighter": "Tighter"}
)
WIDTH_POWER = Number(
    "width_power",
    "More neurons by",
    0,
    tuple(range(25)),
    show=lambda power: f"× {number(10.0**power)}",
    help="Multiplies the network's width m in the bound alone. The measured networks stay as they are.",
)
DT_POWER = Number(
    "dt_power",
    "Shorter steps by",
    0,
    tuple(range(16)),
    show=lambda power: f"÷ {number(10.0**power)}",
    help="Divides Δt, the time between decisions, in the bound alone.",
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


def sliders(values: Values) -> Settings:
    """Return the sliders above the picture: one for each term of the bound, or the measured sizes."""
    return (
        (WIDTH_POWER, DT_POWER, SAMPLES_POWER) if values[BOUND_VIEW] == "ruler" else (WIDTH, DT, LEAF_WIDTH)
    )


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    page = (BOUND_VIEW, *sliders(values))
    more = tuple(one for one in (*shared.training_sliders(values), LEAF_WIDTH) if one not in page)
    return shared.in_use(values, page, unused=(START_X, START_Y), more=more)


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
    gist="Compare the proved error with the real one.",
)
