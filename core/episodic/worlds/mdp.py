"""A finite-horizon MDP, and episodes sampled from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats, Integers, freeze_fields

_TICKS = 2**40


@dataclass(frozen=True, eq=False)
class Episodes:
    """A batch of n episodes. Each array has shape (H, n)."""

    observations: Integers
    actions: Integers
    rewards: Floats

    def __len__(self) -> int:
        return int(self.rewards.shape[1])


@dataclass(frozen=True, eq=False)
class MDP:
    """An MDP in which an action picks one of C hidden sources, and the source draws the next observation.

    Any finite MDP has this form, with a source for each state and action. With few sources,
    planning takes time linear in S. Episodes start from source 0.
    """

    emissions: Floats
    """(C, S): each source's distribution over observations."""
    sources: Integers
    """(H, S, A): the source of the next observation."""
    rewards: Floats
    """(H, S, A): the mean reward."""
    noisy: Flags
    """(H, S, A): true where the reward is a Bernoulli draw, false where it is exactly its mean."""

    def __post_init__(self) -> None:
        freeze_fields(self)

    @property
    def horizon(self) -> int:
        return len(self.rewards)

    @property
    def start(self) -> Floats:
        """(S,): the distribution of the first observation."""
        return np.asarray(self.emissions[0])

    @cached_property
    def _thresholds(self) -> Integers:
        """All the sources' distribution functions end to end, so that one search serves a whole batch.

        They are whole numbers, because rounding could otherwise carry a draw into the next source.
        """
        cumulative = self.emissions.cumsum(axis=1)
        ticks = np.rint(cumulative / cumulative[:, -1:] * _TICKS).astype(np.int64)
        return np.ravel(ticks + _TICKS * np.arange(len(ticks))[:, None])

    @cached_property
    def _running_sum(self) -> Floats:
        """Turns action probabilities into their running sums. The last is doubled, to exceed any draw."""
        upper = np.triu(np.ones((self.rewards.shape[-1],) * 2))
        upper[:, -1] = 2
        return upper

    @cached_property
    def _next_offsets(self) -> Integers:
        """(H·S·A,): where the next source's thresholds begin."""
        return _TICKS * self.sources.astype(np.int64).ravel()

    def sample(self, policy: Floats, count: int, rng: np.random.Generator) -> Episodes:
        """Play `count` episodes of `policy`, whose shape is (H, S, A)."""
        horizon, size, action_count = self.rewards.shape
        for_observation, for_action, for_reward = rng.random((3, horizon, count))
        ticks = (for_observation * _TICKS).astype(np.int64)
        rows = policy.reshape(-1, action_count)
        visited = np.empty((horizon, count), dtype=np.intp)  # Indices into a flattened (H, S, A) table
        for h in range(horizon):
            if h:
                ticks[h] += self._next_offsets.take(visited[h - 1])
            row = self._thresholds.searchsorted(ticks[h], "right") % size + h * size
            passed = rows.take(row, axis=0).dot(self._running_sum) > for_action[h, :, None]
            visited[h] = row * action_count + passed.argmax(axis=1)
        means = self.rewards.take(visited)
        row, actions = np.divmod(visited, action_count)
        return Episodes(row % size, actions, np.where(self.noisy.take(visited), for_reward < means, means))
