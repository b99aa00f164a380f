"""The home page: the rewards as set, and the Q* that follows from them."""

from functools import lru_cache
from typing import Any

from core.continuous.optimal import optimal_on_diagonal
from core.continuous.problem import Problem
from pages.charts.figure import Figure
from pages.jobs.queue import Task
from pages.settings import paper
from pages.settings.kinds import Values
from pages.views.curves import curves_figure, line_states


@lru_cache(maxsize=64)
def pictures(problem: Problem) -> dict[str, Figure]:
    states = line_states(problem)
    rewards, truth = problem.rewards(states), optimal_on_diagonal(problem, states[:, 0])
    return {
        "rewards": curves_figure(
            problem,
            line=rewards,
            band=None,
            title="What each action pays now",
            value="reward",
            policies={"best": rewards},
        ),
        "Q*": curves_figure(
            problem,
            line=truth,
            band=None,
            title="Q*: what it is worth in the long run",
            value="value",
            policies={"best": truth},
        ),
    }


def prepare(values: Values) -> list[Task[Any]]:
    pictures(paper.problem(values))
    return []
