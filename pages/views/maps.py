"""Policy maps for two-dimensional problems."""

import numpy as np
import pandas as pd

from core.continuous.policies import voyage
from core.continuous.problem import Problem
from core.continuous.states import QFunction, cell_centres
from pages.charts.figure import Figure
from pages.charts.maps import policy_map
from pages.views.curves import runs

SIDE = 80


def map_figure(problem: Problem, q: QFunction, start: tuple[float, float], *, title: str) -> Figure:
    """Where q's greedy policy steers, and the voyage that it makes from `start`."""
    best = q(cell_centres(2, SIDE)).argmax(axis=1).reshape(SIDE, SIDE)
    regions = [
        (column / SIDE, (column + 1) / SIDE, low / SIDE, high / SIDE, problem.names[actions[low]])
        for column, actions in enumerate(best)
        for low, high in zip(*runs(actions), strict=True)
    ]
    times, path = voyage(problem, q, np.array(start))
    return policy_map(problem.names, title=title).fill(
        regions=pd.DataFrame(regions, columns=["s1", "s1_end", "s2", "s2_end", "action"]),
        homes=pd.DataFrame({"s1": problem.homes[:, 0], "s2": problem.homes[:, 1], "action": problem.names}),
        boat=pd.DataFrame({"time": times, "s1": path[:, 0], "s2": path[:, 1]}),
    )
