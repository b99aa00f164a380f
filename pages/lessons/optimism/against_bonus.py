"""The tab that sets linear optimism's Q beside LSVI-UCB's: optimistic at the start, or everywhere."""

import numpy as np

from pages.jobs.run_task import Results, Tasks, as_task
from pages.lessons.optimism.charts import EPISODE_AXIS
from pages.settings import Values
from pages.topics.lock.settings import EPISODES, RUN_SEED
from pages.ui.charts.encodings import BLUE, ORANGE
from pages.ui.charts.figure import Figure
from pages.ui.charts.series import DASHED, Scale, Series, series_figure
from pages.ui.scene import Scene
from pages.ui.text import number
from core.cost import Cost
from core.episodic.arrays import TIE, Floats
from core.episodic.linear_or_bonus import Comparison, compare_with_bonus
from core.episodic.simulation import count_rounds
from core.episodic.worlds.gallery import LinearWorld

WORLD = LinearWorld()
BETA = 3.0
"""About the two-step MDP's radius. A much smaller one leaves LSVI-UCB below Q* too."""
SIDES = Series("linear optimism", ORANGE), Series("LSVI-UCB", BLUE, DASHED)
CAPTION = (
    f"A larger MDP, the linear one of the Worlds page: {WORLD.states} states, {WORLD.rank} features and "
    f"{WORLD.horizon} steps. *Linear optimism* is the learner of the ellipses, on any features. It plays, "
    f"and LSVI-UCB is fitted to the same data, both with β = {BETA:g}. The "
    "distance is the root mean square of what the best linear fit to Q leaves over. A Q that stays linear "
    "needs only a complete class; one with a bonus needs a linear MDP. The optimist is found by a climb to a "
    r"*local* maximum, so its promise can fall short of J\*."
)


def _cost(episodes: int, seed: int) -> Cost:
    return Cost(2e-3 * count_rounds(episodes), 5, "the episodes")


@as_task(_cost)
def _comparison(episodes: int, seed: int) -> Comparison:
    return compare_with_bonus(WORLD, beta=BETA, episodes=episodes, seed=seed)


def tasks(values: Values) -> Tasks:
    """Return the run in which the two Q-functions are compared."""
    return {"comparison": _comparison(values[EPISODES], values[RUN_SEED])}


def _figure(found: Comparison, measured: Floats, scale: Scale) -> Figure:
    lines = {series: (found.episodes, line) for series, line in zip(SIDES, measured.T, strict=True)}
    return series_figure(lines, EPISODE_AXIS, scale, columns=2)


def scene(values: Values, results: Results) -> Scene:
    """Return how much of each Q is below Q*, and how far each is from the class, plan by plan."""
    found: Comparison = results["comparison"]
    at_start = (found.promises[:, 0] >= found.best_return - TIE).sum()
    everywhere = (found.optimistic == 1).sum(axis=0)
    distances = np.where(found.distances > TIE, found.distances, 0)
    linear, bonus = (
        f"is up to **{number(farthest)}** from linear" if farthest else "**stays linear**"
        for farthest in distances.max(axis=0)
    )
    return Scene(
        {
            "values below Q*": _figure(
                found, 1 - found.optimistic, Scale("share", "values below Q*", format=".0%")
            ),
            "distance from linear": _figure(found, distances, Scale("distance", "distance from linear")),
        },
        rf"Of {len(found.episodes)} plans, linear optimism promises at least J\* at the start in "
        rf"**{at_start}**, and is at least Q\* everywhere in **{everywhere[0]}**. Its Q {linear}. LSVI-UCB's "
        rf"is at least Q\* everywhere in **{everywhere[1]}**, and {bonus} (all measured).",
        below=[CAPTION],
        height=300,
    )
