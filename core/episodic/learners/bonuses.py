"""Local optimism: value iteration on the data, with a bonus wherever the data are few."""

import numpy as np

from ..arrays import Floats, Integers
from ..function_class import FunctionClass
from ..planning import greedy
from ..worlds.mdp import Episodes

BONUS = 0.5
"""The bonus's scale, a practical one: the proofs ask for much more."""
RIDGE = 0.1
LARGEST_RETURN = 1.0


class _BonusIteration:
    """Ridge regression on one-hot features, plus BONUS·‖φ‖ in Σ⁻¹, clipped at the largest return.

    Σ is diagonal, with the visit counts plus the ridge. The transitions are kept as a list,
    because a table of them would grow with the square of the number of observations.
    """

    def __init__(self, rows: Integers, cells: Integers, ridge: float) -> None:
        """`rows` (S,) gives each observation's row of the table; `cells` (H, S, A) indexes it flattened."""
        horizon, _, actions = cells.shape
        self.rows, self.cells, self.ridge = rows, cells, ridge
        self.counts, self.rewards = np.zeros((2, horizon, int(rows.max()) + 1, actions))
        self.visited = np.empty((horizon, 0), dtype=np.intp)
        self.next_rows = np.empty((horizon - 1, 0), dtype=np.intp)

    def plan(self) -> Floats:
        weight = 1 / np.maximum(self.counts + self.ridge, RIDGE)
        q = self.rewards * weight + BONUS * np.sqrt(weight)
        for step in reversed(range(len(q) - 1)):
            values = np.minimum(q[step + 1].T.copy().max(axis=0), LARGEST_RETURN)
            ahead = np.bincount(self.visited[step], values.take(self.next_rows[step]), minlength=q[step].size)
            q[step] += ahead.reshape(q[step].shape) * weight[step]
        return np.asarray(greedy(np.minimum(q, LARGEST_RETURN)).take(self.cells))

    def observe(self, episodes: Episodes) -> None:
        cells = self.cells[np.arange(len(self.cells))[:, None], episodes.observations, episodes.actions]
        np.add.at(self.counts.reshape(-1), cells.ravel(), 1.0)
        np.add.at(self.rewards.reshape(-1), cells.ravel(), episodes.rewards.ravel())
        self.visited = np.hstack([self.visited, cells % self.counts[0].size])
        self.next_rows = np.hstack([self.next_rows, self.rows[episodes.observations[1:]]])


class LSVIUCB(_BonusIteration):
    """LSVI-UCB with a feature for each lane and slot, read from a class that has only the true codebook."""

    def __init__(self, hypotheses: FunctionClass, rng: np.random.Generator) -> None:
        super().__init__(hypotheses.lanes, hypotheses.cells[0], RIDGE)


class UCBVI(_BonusIteration):
    """Tabular UCBVI, which ignores the class and learns each observation and action on its own."""

    def __init__(self, hypotheses: FunctionClass, rng: np.random.Generator) -> None:
        shape = hypotheses.shape
        super().__init__(np.arange(shape[1]), np.arange(np.prod(shape)).reshape(shape), ridge=0)
