"""The Sample view: the sea without its map, as a learner meets it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pages.lessons.basics import SAMPLES, charts
from pages.lessons.basics.sea import DT, HEIGHT, hundredths
from pages.settings import Values
from pages.ui.scene import Link, Scene, share, whole
from core.cache import remember
from core.continuous.experiments.basics import share_tried
from core.continuous.problems.problem import Problem
from core.continuous.problems.sampling import sample_transitions
from core.continuous.problems.transitions import Transitions

SEED = 0
SQUARES = 10
"""Along each side of the sea, for counting what has been tried."""
LISTED = 5
EXPLANATION = (
    "Backups need the map: every action's reward and landing place, at every spot. A **learner** has no map. "
    "It gets only a list of **transitions**, also called **samples**, and no spot ever comes up twice. So it "
    "fits a **network**, a function with many adjustable numbers, until Bellman's equation nearly holds at "
    "the dots. The network fills in the sea between them."
)
ONWARD = Link("training", "Watch a network learn this sea", {"scenario": "harbours", "dt": f"{DT}"})


@remember
def _drawn() -> Transitions:
    """One draw for every stop of the slider, so that more samples add dots and move none."""
    return sample_transitions(Problem.harbours(dt=DT), SAMPLES.stops[-1], np.random.default_rng(SEED))


def scene(values: Values) -> Scene:
    """Return the first transitions as dots, beside the latest few in numbers."""
    drawn, count, names = _drawn(), values[SAMPLES], Problem.harbours().names
    states, following = drawn.states[:count], drawn.next_states[:count]
    dots = pd.DataFrame(
        {
            "s1": states[:, 0],
            "s2": states[:, 1],
            "action": np.array(names)[drawn.actions[:count]],
            "reward": drawn.rewards[:count],
            "next_s1": following[:, 0],
            "next_s2": following[:, 1],
        }
    ).round(4)
    latest = dots[::-1][:LISTED].reset_index(drop=True).reset_index(names="row")
    numbers = {
        "samples": whole(count),
        "reward": hundredths(drawn.rewards[count - 1]),
        "tried": share(share_tried(states, drawn.actions[:count], len(names), SQUARES)),
    }
    figures = {
        "the samples": replace(
            charts.dots(names, SQUARES).fill(dots=dots, latest=latest[:1]),
            alt="An empty sea with a dot for each transition, and a tail that shows where the boat went.",
        ),
        "the latest samples": replace(
            charts.log(names, LISTED).fill(latest=latest),
            alt="The latest transitions, each with its state, action, reward and next state.",
        ),
    }
    takeaway = (
        "A learner sees only **transitions**: a spot, the action taken, its reward, and the next spot. With "
        f"**{numbers['samples']}** of them, it has seen **{numbers['tried']}** of the "
        f"{len(names) * SQUARES**2} pairings of a grid square and an action. Between the dots it must guess."
    )
    return Scene(figures, takeaway, numbers=numbers, height=HEIGHT, below=[EXPLANATION, ONWARD])
