"""What the tests of the continuous lessons' verdicts share."""

import math
import re

import numpy as np

from pages.jobs.run_task import Results
from tests.scenes import opened


def tables(scene):
    return {name: table for figure in scene.figures.values() for name, table in figure.tables.items()}


def given_results(link, **results):
    """The link's tab, or else its first screen, drawn from these results."""
    page, values = opened(link)
    return (page.chosen_tab(values) or page.first_screen).scene(values, Results(results))


def shapes(text):
    return re.findall(r"\*\*(stays level|goes up and down|(?:rises|falls)(?:, then [a-z ]+)?)\*\*", text)


def assert_has_shape(heights, shape, factor):
    """A move is one by more than `factor`, from any point to any later one."""
    y = np.maximum(np.asarray(heights, float), 1e-300)
    up, down = (y / np.minimum.accumulate(y)).max(), (np.maximum.accumulate(y) / y).max()
    assert (up > factor) == ("rises" in shape or "up" in shape), (shape, y)
    assert (down > factor) == ("falls" in shape or "down" in shape), (shape, y)
    tail = y[-max(3, math.ceil(len(y) / 3)) :]
    if shape.endswith("levels off"):
        assert tail.max() <= factor * tail.min(), (shape, y)
    elif shape in ("rises", "falls"):
        assert tail.max() > 1.01 * tail.min(), (shape, y)


def wandering(rng, count):
    """Positive heights: level, steady, levelling off or erratic."""
    steps = rng.choice([0, 0.2, 1.5]) * rng.choice([-1, 1]) + rng.choice([0, 0.05, 1]) * rng.normal(
        size=count
    )
    steps[rng.integers(2, 2 * count) :] = 0
    return 0.05 * np.exp(np.clip(steps.cumsum(), -12, 12))
