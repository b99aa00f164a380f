"""Several learners on several locks, run seed by seed so that a picture can be drawn as they go."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..checks import Refusal, check_choice, check_integer
from ..cost import Cost
from .arrays import Floats, Integers, frozen
from .learners import LEARNERS
from .simulation import ROUNDS_BETWEEN_YIELDS, play_lock, run_cost, schedule
from .worlds.lock import MAX_GAP, Lock, shortest_horizon

RANKS = (2, 4, 8, 16)
SIZES = (30, 100, 1000, 3000)


@dataclass(frozen=True, eq=False)
class Study:
    """The runs that have finished so far."""

    locks: tuple[Lock, ...]
    learners: tuple[str, ...]
    seeds: int
    edges: Integers
    """Episode counts from 0. Cumulative regret is a straight line between two of them."""
    runs: tuple[Floats, ...] = ()
    """Cumulative regret at the edges, ordered by seed, then lock, then learner."""

    @property
    def progress(self) -> float:
        return len(self.runs) / (self.seeds * len(self.locks) * len(self.learners))

    def curves(self, learner: str, lock: Lock | None = None) -> Floats:
        """(finished seeds, edges), on the first lock unless one is given."""
        first = self.locks.index(lock or self.locks[0]) * len(self.learners) + self.learners.index(learner)
        return np.array(self.runs[first :: len(self.locks) * len(self.learners)]).reshape(-1, len(self.edges))


def study(
    locks: Sequence[Lock], learners: Sequence[str], *, episodes: int, seeds: int, seed: int = 0
) -> Iterator[Study]:
    """Run each learner on each lock. The runs are those of `regret` with the same arguments."""
    names = tuple(dict.fromkeys(check_choice("learner", name, LEARNERS) for name in learners))
    if not names or not locks:
        raise Refusal("Choose at least one learner and one lock.")
    result = Study(
        tuple(dict.fromkeys(locks)), names, check_integer("seeds", seeds, 1), frozen(schedule(episodes))
    )
    counts = np.diff(result.edges)
    for run in range(seeds):
        for lock in result.locks:
            for name in names:
                by_round = []
                for value in play_lock(lock, name, episodes, seed, run):
                    by_round.append(value)
                    if len(by_round) % ROUNDS_BETWEEN_YIELDS == 0:
                        yield result
                curve = np.append(0, (counts * by_round).cumsum())
                result = replace(result, runs=(*result.runs, frozen(curve)))
                yield result


def study_cost(locks: Sequence[Lock], learners: Sequence[str], *, episodes: int, seeds: int) -> Cost:
    costs = [run_cost(lock, episodes) for lock in set(locks)]
    seconds = seeds * len(learners) * sum(cost.seconds for cost in costs)
    lower = "the runs, the learners, the observations or the episodes"
    return Cost(seconds, sum(cost.megabytes for cost in costs), lower)


def band(curves: Floats) -> tuple[Floats, Floats, Floats]:
    """The 10th percentile, the mean and the 90th percentile over seeds."""
    low, high = np.percentile(curves, [10, 90], axis=0)
    return low, curves.mean(axis=0), high


def across_ranks(lock: Lock) -> tuple[Lock, ...]:
    """The lock at those of RANKS that its horizon and observations allow."""
    ranks = [d for d in RANKS if shortest_horizon(d) <= lock.horizon and d <= lock.observations]
    return tuple(replace(lock, rank=rank) for rank in ranks)


def across_observations(lock: Lock) -> tuple[Lock, ...]:
    """The lock with each of SIZES observations that covers its lanes."""
    return tuple(replace(lock, observations=size) for size in SIZES if size >= lock.rank)


def across_gaps(lock: Lock) -> tuple[Lock, ...]:
    """The lock with gaps that fall from ¼ to 1/64, by a factor of √2 at a time."""
    return tuple(replace(lock, gap=MAX_GAP * 2 ** (-halvings / 2)) for halvings in range(9))


def worst_case(result: Study, learner: str) -> Floats:
    """(edges,): the largest mean regret over the locks, among those that have a finished run."""
    curves = [result.curves(learner, lock) for lock in result.locks]
    means = [runs.mean(axis=0) for runs in curves if len(runs)]
    return np.asarray(np.max([np.zeros(len(result.edges)), *means], axis=0))


def growth_exponent(edges: Integers, curve: Floats) -> float:
    """The slope of log regret against log episodes, fitted over the last tenfold range of episodes."""
    late = (edges >= edges[-1] / 10) & (curve > 0)
    if late.sum() < 2:
        return math.nan
    return float(np.polyfit(np.log(edges[late]), np.log(curve[late]), 1)[0])
