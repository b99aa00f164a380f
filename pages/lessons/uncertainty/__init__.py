"""What should a network do where it has no data?"""

from pages.lessons import Page
from pages.settings import Choice, InUse, Number, OpenTab, Values
from pages.ui.player import END

VIEW = Choice("uncertainty_view", "View", "explore", {"explore": "Explore", "log": "Learn from a log"})
BONUS = Number(
    "uncertainty_bonus",
    "Bonus for the unknown",
    0.3,
    (0.0, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0),
    help="What the optimist pays itself for a move in full fog. A move itself costs about 1.",
)
EPSILON = Number(
    "uncertainty_epsilon",
    "Random moves ε",
    0.1,
    (0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0),
    help="The share of its moves that the ε-greedy car picks at random. It gets no bonus.",
    show=lambda share: f"{100 * share:g}%",
)
PENALTY = Number(
    "uncertainty_penalty",
    "Penalty for the unknown",
    20.0,
    (0.0, 0.1, 0.3, 1.0, 3.0, 10.0, 20.0, 50.0, 100.0),
    help="What the careful network takes off an action's value, for each unit of width beyond what is usual "
    "in the log. A step with the pole up earns 1.",
)
SEED = Number("uncertainty_seed", "Seed", 0, range(2**32))
EPISODE = Number(
    "uncertainty_episode",
    "Episode",
    END,
    range(END, 21),
    show=lambda episode: "the last" if episode == END else str(episode),
    reset_by=(BONUS, EPSILON, SEED),
)
STEP = Number(
    "uncertainty_step",
    "Step",
    END,
    range(END, 501),
    show=lambda step: "the last" if step == END else str(step),
    reset_by=(PENALTY, SEED),
)
TAB = OpenTab.of("uncertainty", {"width": "What is the width?", "theory": "What is proved"})


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    own = (BONUS, EPSILON, EPISODE) if values[VIEW] == "explore" else (PENALTY, STEP)
    return InUse((VIEW, *own, SEED))


PAGE = Page(
    "uncertainty",
    "Uncertainty",
    "What should a network do where it has no data?",
    __name__,
    settings=(VIEW, BONUS, EPSILON, PENALTY, EPISODE, STEP, SEED),
    tab=TAB,
    in_use=in_use,
    numbers=(
        "optimist_arrivals",
        "greedy_arrivals",
        "optimist_first",
        "greedy_first",
        "plain_return",
        "careful_return",
        "plain_outside",
        "careful_outside",
    ),
    statements=("width", "width_theorems"),
    gist="When to try the unknown, and when to avoid it.",
)
