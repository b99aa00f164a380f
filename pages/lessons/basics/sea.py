"""What the three views share: Home's sea, its harbours, and how a number is written."""

import pandas as pd

from pages.lessons.basics import GAMMA
from pages.settings import Values
from pages.ui.scene import Reading
from core.continuous.problems.problem import Problem

DT = 0.075
HEIGHT = 340


def problem(values: Values) -> Problem:
    """Return the harbours, with the discount that `values` set."""
    return Problem.harbours(gamma=values[GAMMA], dt=DT)


def harbours(sea: Problem) -> pd.DataFrame:
    """Return a row for each harbour: s1, s2, its action, and what a step `pays` there."""
    east, north = sea.homes.T
    pays = sea.rewards(sea.homes).diagonal()
    return pd.DataFrame({"s1": east, "s2": north, "action": sea.names, "pays": pays})


def hundredths(value: float) -> Reading:
    """Return `value`, written with two decimals."""
    return Reading(float(value), f"{value:.2f}")
