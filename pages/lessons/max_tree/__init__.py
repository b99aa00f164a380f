"""How can a ReLU network take a max?"""

from pages.lessons import Page
from pages.settings import InUse, Number, OpenTab, Settings, Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import CONTINUOUS, DT, LEAF_WIDTH, ONLY_TRAINING

TREE_STATE = Number("tree_state", "State", 0.6, tuple(step / 100 for step in range(101)))
TREE_MATCH = Number("tree_match", "Match, counted from the root", 1, range(1, 16))
TAB = OpenTab.of(
    "max_tree",
    {"levels": "Level by level", "network": "The finished network", "forms": "Literal and compact"},
)


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    page = (*sliders(values), TREE_STATE)
    return shared.in_use(values, page, unused=ONLY_TRAINING, more=(TREE_MATCH,))


def sliders(values: Values) -> Settings:
    """Return the sliders above the tree. Δt matters only to the boat's voyage on a sea."""
    return (DT, LEAF_WIDTH) if shared.on_a_sea(values) else (LEAF_WIDTH,)


PAGE = Page(
    "max_tree",
    "Max tree",
    "How can a ReLU network take a max?",
    __name__,
    topic=CONTINUOUS,
    settings=(TREE_STATE, TREE_MATCH),
    tab=TAB,
    in_use=in_use,
    numbers=("relus", "levels", "agreement"),
    statements=("network", "max_tree", "tree_bounds", "construction"),
    gist="Build a network that picks the largest value.",
)
