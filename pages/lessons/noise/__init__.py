"""What if the world is noisy?"""

from pages.lessons import Page
from pages.settings import InUse, Number, OpenTab, Values, doublings

SIGMA = Number(
    "noise_sigma",
    "Noise σ",
    0.3,
    (0.0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0),
    help="The strength of the random jolts that are added to the flow. The paper assumes 0.",
)
SAMPLES = Number(
    "noise_samples", "Samples n", 2048, doublings(256, 32_768), help="Both methods get the same transitions."
)
SEED = Number("noise_seed", "Seed", 0, range(2**32))
TWO_STATE_GAMMA = Number("noise_gamma", "Discount γ", 0.9, (0.5, 0.6, 0.7, 0.8, 0.82, 0.85, 0.9, 0.95, 0.99))
TAB = OpenTab.of(
    "noise",
    {
        "parts": "Why: the loss has two parts",
        "sizes": "Does more data help?",
        "two_states": "Where fitted Q-iteration fails",
    },
)


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    if values[TAB] == "two_states":
        return InUse((SIGMA, SAMPLES, SEED, TWO_STATE_GAMMA))
    return InUse((SIGMA, SAMPLES, SEED))


PAGE = Page(
    "noise",
    "Noise",
    "What if the world is noisy?",
    __name__,
    settings=(SIGMA, SAMPLES, SEED, TWO_STATE_GAMMA),
    tab=TAB,
    in_use=in_use,
    numbers=("residual_error", "fitted_error"),
    statements=("bellman_loss", "double_sampling", "fitted"),
    gist="See how random motion misleads a learner.",
)
