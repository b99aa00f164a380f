"""A world: an MDP, and the finite class that comes with it, if one does."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from ...checks import Refusal
from ..function_class import FunctionClass
from .mdp import MDP
from .tabular import numbers


class World(Protocol):
    @property
    def mdp(self) -> MDP: ...

    @property
    def hypotheses(self) -> FunctionClass | None: ...


@dataclass(frozen=True, eq=False)
class Given:
    mdp: MDP
    hypotheses: FunctionClass | None = None


def as_world(mdp: MDP | World | None, hypotheses: ArrayLike | None = None) -> World:
    """What a caller of the library passed, with `hypotheses` in place of its own class."""
    world = Given(mdp) if isinstance(mdp, MDP) else mdp
    if world is None or not isinstance(getattr(world, "mdp", None), MDP):
        raise Refusal(
            f"mdp must be an MDP or a Lock; got {type(mdp).__name__}. Make one with MDP.from_tables, "
            "MDP.from_gymnasium or MDP.from_table."
        )
    if hypotheses is None:
        return world
    tables, shape = numbers("hypotheses", hypotheses), world.mdp.rewards.shape
    if tables.shape[1:] != shape or not len(tables):
        raise Refusal(
            f"hypotheses must have the shape (K, H, S, A) = (K, {str(shape)[1:]}; got {tables.shape}. An MDP "
            "from Gymnasium has one more state than its environment."
        )
    for index, step, state, action in np.argwhere(~np.isfinite(tables))[:1]:
        raise Refusal(f"State {state}, action {action}: hypothesis {index} is not finite at step {step}.")
    return Given(world.mdp, FunctionClass.of(tables, world.mdp.start))
