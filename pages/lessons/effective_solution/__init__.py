"""What is left when Δt → 0?"""

from pages.lessons import Page
from pages.settings import Choice, InUse, Number, OpenTab, Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import CONTINUOUS, DT, GAMMA, ONLY_TRAINING, SEED
from core.continuous.problems.problem import Problem
from core.continuous.solutions.effective import same_horizon_discount_and_step

HOLD = Choice(
    "hold",
    "As Δt moves, hold fixed",
    "gamma",
    {"gamma": "the discount γ", "horizon": "the horizon"},
    help="The horizon is how far ahead the agent looks in time, about Δt/(1 − γ).",
)
ANCHOR_DT = Number(
    "anchor_dt",
    "The Δt at which the horizon is held",
    Problem.dt,
    DT.stops,
    help="The time in which the discount falls to 1/e. Each Δt gets the γ that keeps it.",
)
"""The horizon to hold is that of this step with the shared γ."""
DISCOUNTS = GAMMA.stops[0], GAMMA.stops[-1]
TAB = OpenTab.of("effective_solution", {"gap": "The gap as Δt shrinks", "parts": "What f\\* is made of"})


def held(values: Values) -> tuple[float, float]:
    """Return the γ and Δt that keep the horizon. The step stops where γ would leave its range."""
    return same_horizon_discount_and_step(values[GAMMA], values[ANCHOR_DT], values[DT], DISCOUNTS)


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    unused = (*ONLY_TRAINING, SEED)
    if values[HOLD] == "gamma":
        return shared.in_use(values, (DT, HOLD), unused=unused)
    return shared.in_use(values, (DT, HOLD, ANCHOR_DT), unused=unused, locked={GAMMA: held(values)[0]})


PAGE = Page(
    "effective_solution",
    "Δt → 0",
    "What is left when Δt → 0?",
    __name__,
    topic=CONTINUOUS,
    settings=(HOLD, ANCHOR_DT),
    tab=TAB,
    in_use=in_use,
    numbers=("agreement", "gap", "bound", "gamma"),
    statements=("mdp", "optimal_q", "effective_solution", "gap"),
    gist="See how short time steps simplify the problem.",
)
