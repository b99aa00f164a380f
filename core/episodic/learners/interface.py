"""What a learner is given, and what it must do."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from ..arrays import TIE, Floats
from ..function_class import FunctionClass
from ..worlds.mdp import Episodes


class Learner(Protocol):
    """Sees its function class and its own episodes, and never the MDP."""

    def plan(self) -> Floats:
        """The policy for the next few episodes: action probabilities of shape (H, S, A)."""

    def observe(self, episodes: Episodes) -> None:
        """Learn from the episodes that the last policy played."""


Factory = Callable[[FunctionClass, np.random.Generator], Learner]


def draw_best(scores: Floats, rng: np.random.Generator) -> int:
    """The index of the highest score, drawn uniformly among ties."""
    best = (scores >= scores[scores.argmax()] - TIE).nonzero()[0]
    return int(best[int(rng.random() * len(best))])
