"""What a learner is given, and what it must do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ...checks import Refusal
from ..arrays import TIE, Floats
from ..function_class import FunctionClass
from ..planning import return_span
from ..worlds.mdp import MDP, Episodes


@dataclass(frozen=True, eq=False)
class Briefing:
    """All that a learner is told. It stands in for its class too, as in `told.policy(k)`."""

    shape: tuple[int, ...]
    """(H, S, A)"""
    reward_range: tuple[float, float]
    largest_return: float
    """Infinite, unless the world promises less than its steps could pay one by one."""
    return_span: float
    stationary: bool
    """Whether the world is the same at every step, so that the steps' data can be pooled."""
    features: Floats | None
    finite_class: FunctionClass | None

    @classmethod
    def of(cls, mdp: MDP, hypotheses: FunctionClass | None) -> "Briefing":
        ranges = mdp.reward_range, mdp.largest_return, return_span(mdp)
        return cls(mdp.rewards.shape, *ranges, mdp.outcomes is not None, mdp.features, hypotheses)

    @property
    def hypotheses(self) -> FunctionClass:
        if self.finite_class is None:
            raise Refusal(
                "This learner needs a finite class, and this MDP has none. Pass one as hypotheses=, with the "
                "shape (K, H, S, A)."
            )
        return self.finite_class

    def __len__(self) -> int:
        return len(self.hypotheses)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not (
            hasattr(FunctionClass, name) or name in FunctionClass.__annotations__
        ):
            raise AttributeError(f"A learner is not told {name!r}")
        return getattr(self.hypotheses, name)


class Learner(Protocol):
    """Sees its briefing and its own episodes, and never the MDP."""

    def plan(self) -> Floats:
        """The policy for the next few episodes: action probabilities of shape (H, S, A)."""

    def observe(self, episodes: Episodes) -> None:
        """Learn from the episodes that the last policy played."""


Factory = Callable[..., Learner]
"""Called with a briefing and a generator, and with `constant=` if one was asked for."""


def draw_best(scores: Floats, rng: np.random.Generator) -> int:
    """The index of the highest score, drawn uniformly among ties."""
    best = (scores >= scores[scores.argmax()] - TIE).nonzero()[0]
    return int(best[int(rng.random() * len(best))])
