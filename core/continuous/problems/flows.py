"""How actions move the state, and the facts about that on which the proofs and solvers rely."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .states import Array


class Flow(Protocol):
    """A semigroup on the unit cube for each action (Assumption 2.10). Distances are in the sup norm."""

    def __call__(self, states: Array, time: float) -> Array:
        """Where each action leads if held for `time`. Shape: (n, state_dim) to (n, actions, state_dim)."""

    def stretch(self, time: float) -> float:
        """The most by which `time` under one action multiplies the distance between two states."""

    @property
    def speed(self) -> float:
        """C_T: no state moves faster."""

    @property
    def keeps_diagonal(self) -> bool:
        """Whether (z, …, z) stays on the diagonal, and moves there as z does in one dimension."""


@dataclass(frozen=True, eq=False)
class Homing:
    """Action a steers toward its home c_a: after a time t the state s is at c_a + (s − c_a)e^(−t)."""

    homes: Array  # (actions, state_dim)

    def __call__(self, states: Array, time: float) -> Array:
        return self.homes + (states[:, None] - self.homes) * self.stretch(time)

    def stretch(self, time: float) -> float:
        return math.exp(-time)

    @property
    def speed(self) -> float:
        return float(np.maximum(self.homes, 1 - self.homes).max())

    @property
    def keeps_diagonal(self) -> bool:
        return bool((self.homes == self.homes[:, :1]).all())
