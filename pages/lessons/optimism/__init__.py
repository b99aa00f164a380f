"""How does optimism find the way?"""

from pages.lessons import Page
from pages.settings import Choice, InUse, Number, OpenTab, Settings, Values
from pages.topics.lock import settings as shared
from pages.topics.lock.settings import EPISODES, HORIZON, LOCK, RUN_SEED, SEEDS, STEP, lock
from core.episodic.learners.global_optimism import theory_beta_squared

OPTIMISM_VIEW = Choice(
    "optimism_view",
    "View",
    "set",
    {
        "set": "The set",
        "decomposition": "Broken promises",
        "local": "Local or global",
        "norms": "Two norms",
        "linear": "Ellipses",
        "incomplete": "No completeness",
    },
)
MAIN_VIEWS = ("set", "decomposition", "linear")
"""Each of the other views is a tab below the fold, and stands at the top only when a link names it."""
EPISODE = Number("episode", "Episode t", 25, range(1, EPISODES.stops[-1] + 1))
BETA_SCALE = Number(
    "beta_scale",
    "Tolerance β²",
    1.0,
    (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 4.0),
    help="How much worse than the best fit a hypothesis may be and stay in the set, "
    "as a multiple of the theory's ½ ln(HK/δ), with K hypotheses and δ = 0.05.",
    show=lambda scale: f"{scale:g}×",
)
CURE = Choice(
    "cure",
    "Cure",
    "none",
    {"none": "None", "complete": "Complete the class", "average": "Average errors"},
)
TAB = OpenTab.of(
    "optimism",
    {
        "statement": "The statement",
        **{view: label for view, label in OPTIMISM_VIEW.options.items() if view not in MAIN_VIEWS},
        "potential": "The potential",
        "greedy": "Without optimism",
        "bonus": "Against LSVI-UCB",
    },
)


def beta_squared(values: Values) -> float:
    """Return the tolerance β² that `values` set, as a loss."""
    return values[BETA_SCALE] * theory_beta_squared(values[HORIZON], lock(values).class_size)


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    shown = values[OPTIMISM_VIEW]
    if shown in ("linear", "incomplete"):
        own = EPISODE if shown == "linear" else CURE
        return InUse((OPTIMISM_VIEW, own), sidebar=(EPISODES,), more=(RUN_SEED,))
    page: Settings = (OPTIMISM_VIEW, EPISODE, BETA_SCALE)
    if "norms" in (shown, values[TAB]):
        page = (*page, STEP)
    if values[TAB] == "incomplete":
        page = (*page, CURE)
    return shared.in_use(values, page, unused=(SEEDS,))


PAGE = Page(
    "optimism",
    "Optimism",
    "How does optimism find the way?",
    __name__,
    topic=LOCK,
    settings=(OPTIMISM_VIEW, EPISODE, BETA_SCALE, CURE),
    tab=TAB,
    in_use=in_use,
    numbers=(
        *("members", "promise", "regret", "exits", "earned", "errors", "below"),
        *("potential", "potential_bound"),
    ),
    statements=(
        "episodic",
        "confidence_set",
        "decomposition",
        "completeness",
        "local_optimism",
        "cures",
        "linear_case",
        "potential",
        "bellman_rank",
        "regret_bound",
    ),
    gist="Explore by trying what might be best.",
)
