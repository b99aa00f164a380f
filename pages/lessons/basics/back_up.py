"""The Back up view: values that grow from zero to Q*, and Bellman's equation at one spot."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pages.lessons.basics import BACKUPS, COORDINATES, GAMMA, SPOT_X, SPOT_Y, charts
from pages.lessons.basics.sea import HEIGHT, harbours, hundredths, problem
from pages.settings import Values
from pages.ui.charts.figure import Figure, Pick
from pages.ui.scene import Numbers, Scene, reading, whole
from core.cache import remember
from core.continuous.experiments.basics import Backup, backup
from core.continuous.problems.problem import Problem
from core.continuous.problems.states import Array, product_grid
from core.continuous.solutions.optimal import optimal_q

SPOTS = product_grid(np.array(COORDINATES), 2)
SETTLED = 0.005
"""A gap to Q* below this does not show in two decimals."""
EXPLANATION = (
    "**Press *Back up once*, and click the sea to move the boat.** An action's **value** is the return from "
    "taking it now and steering well afterwards. **Bellman's equation** says: value = reward now + γ × "
    "the best value at the next spot. A **backup** works that out everywhere, from the values so far, and so "
    r"looks one step further ahead. The values on which backups settle are called **Q\***."
)


@remember
def _truth(sea: Problem) -> Array:
    return optimal_q(sea)(SPOTS)


@remember
def _cells(sea: Problem, backups: int) -> tuple[pd.DataFrame, float]:
    """Return each spot's best action and its value, and the largest gap to Q* over spots and actions."""
    truth = _truth(sea)
    q = backup(sea, SPOTS, backups).q if backups else np.zeros_like(truth)
    cells = pd.DataFrame(
        {
            "s1": SPOTS[:, 0],
            "s2": SPOTS[:, 1],
            "action": np.array(sea.names)[q.argmax(axis=1)],
            "value": q.max(axis=1).round(4),
        }
    )
    return cells, float(np.abs(q - truth).max())


def _sum(gamma: float, terms: Backup, action: int) -> str:
    """Bellman's equation in numbers. It has "≈" where the rounded terms miss the rounded result."""
    reward, later, value = (f"{term[0, action]:.2f}" for term in (terms.rewards, terms.later, terms.q))
    sign = "=" if f"{float(reward) + gamma * float(later):.2f}" == value else "≈"
    return f"{reward} + {gamma:g} × {later} {sign} {value}"


def _sea_figure(sea: Problem, cells: pd.DataFrame, spot: Array) -> Figure:
    figure = charts.value_map(sea.names).fill(
        cells=cells,
        scale=pd.DataFrame({"value": [0.0, _truth(sea).max()]}),
        harbours=harbours(sea),
        spot=pd.DataFrame(spot, columns=["s1", "s2"]),
    )
    return replace(
        figure,
        alt="The sea, with each spot in the colour of its best action, and deeper where that is worth more.",
        picks=(Pick(charts.SPOT, "s1", SPOT_X), Pick(charts.SPOT, "s2", SPOT_Y)),
    ).headed(scale=None)


def _equation_figure(sea: Problem, terms: Backup, truth: Array, backups: int) -> Figure:
    sums = [_sum(sea.gamma, terms, action) if backups else "0" for action in range(sea.actions)]
    rows = pd.DataFrame(
        {
            "action": sea.names,
            "reward": terms.rewards[0] if backups else 0.0,
            "value": terms.q[0] if backups else 0.0,
            "settled": truth,
            "text": [f"{name}:  {text}" for name, text in zip(sea.names, sums, strict=True)],
            "best": (np.arange(sea.actions) == terms.q[0].argmax()) & (backups > 0),
        }
    )
    alt = "A bar for each action's value at the boat's spot: its reward, plus γ times the best next value."
    return replace(charts.equation(sea.names).fill(sums=rows), alt=alt)


def _takeaway(action: str, equation: str, numbers: Numbers) -> str:
    backups = numbers["backups"]
    if not backups.value:
        return (
            "An action's **value** is the return that it leads to. We start by guessing 0 everywhere. A "
            "**backup** replaces each guess by reward + γ × best value at the next spot. For steering "
            f"{action} from the boat, that will be **{equation}**."
        )
    if numbers["gap"].value < SETTLED:
        standing = r"The values have settled: they are **Q\***, the best possible returns."
    else:
        standing = rf"Values are still up to **{numbers['gap']}** short of Q\*, where they will settle."
    return (
        f"After {backups} backup{'s' if backups.value > 1 else ''}, the boat's best action is **{action}**. "
        f"Its value is reward + γ × best next value: **{equation}**. {standing}"
    )


def scene(values: Values) -> Scene:
    """Return the sea's values after some backups, beside the chosen spot's equation for each action."""
    sea, backups, spot = problem(values), values[BACKUPS], np.array([[values[SPOT_X], values[SPOT_Y]]])
    cells, gap = _cells(sea, backups)
    terms, truth = backup(sea, spot, max(backups, 1)), optimal_q(sea)(spot)[0]
    best = int(terms.q[0].argmax())
    numbers = {
        "gamma": reading(values[GAMMA], 5),
        "backups": whole(backups),
        "reward": hundredths(terms.rewards[0, best]),
        "next_value": hundredths(terms.later[0, best]),
        "value": hundredths(terms.q[0, best] if backups else 0),
        "best_value": hundredths(truth.max()),
        "gap": hundredths(gap),
    }
    figures = {
        "the values": _sea_figure(sea, cells, spot),
        "the equation": _equation_figure(sea, terms, truth, backups),
    }
    return Scene(
        figures,
        _takeaway(sea.names[best], _sum(sea.gamma, terms, best), numbers),
        numbers=numbers,
        height=HEIGHT,
        below=[EXPLANATION],
    )
