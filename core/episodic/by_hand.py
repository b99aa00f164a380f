"""The lock at a size that a person can follow: one episode played by hand, and one guess checked by hand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Floats
from .worlds.lock import CODEBOOKS, GOOD_SLOTS, Lock

STAY, JUMP, FALL = range(GOOD_SLOTS + 1)


class Walk(NamedTuple):
    """What has happened in the episode so far."""

    observations: list[int]
    """The first observation, and the one after each move. The last move leads to none, unless it falls."""
    outcomes: list[int]
    """What each move did: STAY, JUMP or FALL."""
    earned: float
    """The sum of the moves' mean rewards."""
    possible: list[bool]
    """For each codebook, whether it predicted every move. At the last, a stay and a jump look alike."""


def outcome(lock: Lock, codebook: int, step: int, observation: int, action: int) -> int:
    """Return STAY, JUMP or FALL: what `codebook` says that `action` does at this step and observation."""
    return min(int(lock.hypotheses.cells[codebook, step, observation, action]) % lock.actions, FALL)


def walk(lock: Lock, actions: Sequence[int], seed: int) -> Walk:
    """Play `actions` up to the pit or the last step, and return the walk. `seed` draws what is seen."""
    rng, mdp = np.random.default_rng(seed), lock.mdp

    def draw(source: int) -> int:
        return int(rng.choice(lock.observations + 1, p=mdp.emissions[source]))

    seen, outcomes, earned, possible = [draw(0)], [], 0.0, [True] * CODEBOOKS
    for step, action in enumerate(actions[: lock.horizon]):
        here = seen[-1]
        said = [outcome(lock, codebook, step, here, action) for codebook in range(CODEBOOKS)]
        outcomes.append(said[lock.true_codebook])
        earned += float(mdp.rewards[step, here, action])
        through = step == lock.horizon - 1 and outcomes[-1] != FALL
        alike = (STAY, JUMP) if through else (outcomes[-1],)
        possible = [still and one in alike for still, one in zip(possible, said, strict=True)]
        if not through:
            seen.append(draw(int(mdp.sources[step, here, action])))
        if outcomes[-1] == FALL:
            break
    return Walk(seen, outcomes, earned, possible)


class LastStep(NamedTuple):
    """A hypothesis beside the truth at the lock's last step. Each field has an entry for each lane."""

    predicted: Floats
    paid: Floats

    @property
    def errors(self) -> Floats:
        """The Bellman errors. No value follows the last step, so each is a prediction minus a mean reward."""
        return self.predicted - self.paid


def last_step(lock: Lock, table: int) -> LastStep:
    """Check the hypothesis that has the true codebook and this `table` of `lock.payouts`.

    The last table is left out: it rates a fall as highly as a stay, and so is not paid what its lane pays.
    """
    payouts = lock.payouts
    return LastStep(payouts[:-1][table], payouts[lock.optimal_index % len(payouts)])
