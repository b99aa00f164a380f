"""What if the data miss something?"""

from typing import Any

from pages.lessons import Page
from pages.settings import Choice, InUse, Number, Numbers, OpenTab, Setting, Values, doublings

VIEW = Choice(
    "coverage_view", "View", "car", {"car": "The car", "waves": "The waves", "dimension": "Dimension"}
)
SHARE = Number(
    "coverage_share",
    "Share of uniform data",
    0.0,
    (0.0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0),
    help="These transitions start anywhere, which takes a simulator. The rest come from random play.",
    show=lambda share: f"{100 * share:g}%",
)
HOLD = Number(
    "coverage_hold",
    "Step size Δt",
    2,
    (2, 3, 5, 10, 20),
    help="How many steps an action is held for. With long holds, random play finds the goal by itself.",
    show=lambda steps: f"{steps} steps",
)
INTERVAL = Numbers("coverage_interval", "The data come from these states", (0.0, 0.5), 0.0, 1.0, range(2, 3))
DIMENSION = Number("coverage_dimension", "State dimension", 32, doublings(1, 32))
SEED = Number("coverage_seed", "Seed", 0, range(2**32))

VIEW_SETTINGS: dict[str, tuple[Setting[Any], ...]] = {
    "car": (SHARE, HOLD),
    "waves": (INTERVAL,),
    "dimension": (DIMENSION,),
}
SETTINGS = (VIEW, SHARE, HOLD, INTERVAL, DIMENSION, SEED)
TAB = OpenTab.of("coverage", {"theory": "In theory"})


def interval(values: Values) -> tuple[float, float]:
    """Return the lower and the upper end of the states that the waves' data come from."""
    return min(values[INTERVAL]), max(values[INTERVAL])


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    return InUse((VIEW, *VIEW_SETTINGS[values[VIEW]], SEED))


PAGE = Page(
    "coverage",
    "Coverage",
    "What if the data miss something?",
    __name__,
    settings=SETTINGS,
    tab=TAB,
    in_use=in_use,
    numbers=(
        "loss_on_data",
        "loss_everywhere",
        "return",
        "goals",
        "solved",
        "error_inside",
        "error_outside",
        "uniform_error",
        "flow_error",
        "constant_error",
    ),
    statements=("coverage",),
    gist="See what goes wrong when data are missing.",
)
