"""Several learners in several worlds, run ten seeds at a time so that a picture can be drawn as they go."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..checks import Refusal, check_choice, check_integer
from ..cost import Cost
from .arrays import Floats, Integers, frozen
from .defaults import REPLAN
from .learners import LEARNERS
from .mdp import StationaryMDP
from .simulation import count_rounds, play_runs, runs_that_fit, schedule, team_size
from .worlds.lock import MAX_GAP, Lock, shortest_horizon
from .worlds.world import World

RANKS = (2, 4, 8, 16)
SIZES = (10, 100, 1000)
HEAT = 10
"""A learner plays this many seeds side by side, and then the next learner has its turn."""
W = TypeVar("W", bound=World)


class Entrant(NamedTuple):
    """The name of a learner in a study, with its `constant` and `replan` as `regret` takes them."""

    name: str
    constant: float | None = None
    replan: int | None = REPLAN


@dataclass(frozen=True, eq=False)
class Study(Generic[W]):
    """The runs that have finished so far."""

    worlds: tuple[W, ...]
    learners: tuple[str, ...]
    seeds: int
    edges: Integers
    """The episode counts, from 0, at which regret is recorded."""
    runs: tuple[Floats, ...] = ()
    """Cumulative regret at the edges, ordered by heat, then world, then learner, then seed."""

    @property
    def progress(self) -> float:
        """The share of the runs that have finished, from 0 to 1."""
        return len(self.runs) / (self.seeds * len(self.worlds) * len(self.learners))

    def curves(self, learner: str, world: W | None = None) -> Floats:
        """Return the cumulative regret of `learner`, with shape (finished runs, edges).

        `world` defaults to the first.
        """
        turn = self.worlds.index(world or self.worlds[0]) * len(self.learners) + self.learners.index(learner)
        finished: list[Floats] = []
        for heat in _heats(self.seeds):
            first = heat.start * len(self.worlds) * len(self.learners) + turn * len(heat)
            finished += self.runs[first : first + len(heat)]
        return np.array(finished).reshape(-1, len(self.edges))


def _heats(seeds: int) -> list[range]:
    return [range(first, min(first + HEAT, seeds)) for first in range(0, seeds, HEAT)]


def study(
    worlds: Sequence[W], entrants: Sequence[Entrant], episodes: int, seeds: int, seed: int = 0
) -> Iterator[Study[W]]:
    """Run each entrant in each world `seeds` times, and yield the study so far every few rounds.

    The runs are those of `regret` with the same `episodes`, `seeds` and `seed`.
    """
    names = tuple(check_choice("learner", entrant.name, LEARNERS) for entrant in entrants)
    if not names or not worlds:
        raise Refusal("Choose at least one learner and one world.")
    result = Study(
        tuple(dict.fromkeys(worlds)), names, check_integer("seeds", seeds, 1), frozen(schedule(episodes))
    )
    for heat, world, (name, constant, replan) in product(_heats(seeds), result.worlds, entrants):
        edges = schedule(episodes, replan)
        for by_round in play_runs(
            world, name, heat, episodes=episodes, seed=seed, replan=replan, constant=constant
        ):
            if by_round is not None:
                curve = np.interp(result.edges, edges, np.append(0, (np.diff(edges) * by_round).cumsum()))
                result = replace(result, runs=(*result.runs, frozen(curve)))
            yield result


def _count_teams(seeds: int, size: int) -> int:
    return sum(math.ceil(len(heat) / size) for heat in _heats(seeds))


def study_cost(locks: Sequence[Lock], entrants: Sequence[Entrant], *, episodes: int, seeds: int) -> Cost:
    """Estimate the cost of `study` on `locks`, without building them."""
    seconds = kept = playing = 0.0  # The megabytes of all the locks, and of the one team that plays at a time
    for lock in set(locks):
        cells = lock.horizon * lock.observations * lock.actions
        kept += 2 + 6e-5 * cells
        for name, _, replan in entrants:
            entry, rounds = LEARNERS[name], count_rounds(episodes, replan)
            longest = max(len(lock.payouts), min(episodes // 25, replan or episodes))
            size = runs_that_fit(max(cells, lock.horizon * lock.class_size * longest))
            cost = lock.run_cost(episodes, rounds, seeds, _count_teams(seeds, size) if entry.team else seeds)
            seconds += entry.effort * cost.seconds + seeds * rounds * entry.draws * cells
            playing = max(playing, cost.megabytes * (2 if entry.draws else 1))
    return Cost(seconds, kept + playing, "the runs, the learners, the observations or the episodes")


def world_cost(worlds: Sequence[World], entrants: Sequence[Entrant], *, episodes: int, seeds: int) -> Cost:
    """Estimate the cost of `study` on any `worlds`. It builds them, so they must be small."""
    seconds = megabytes = 0.0
    for world in worlds:
        mdp, size = world.mdp, team_size(world, 1)
        counted = mdp.allowed.size if isinstance(mdp, StationaryMDP) else mdp.rewards.size
        table = mdp.distributions
        outcomes = int(np.count_nonzero(table)) if isinstance(table, np.ndarray) else table.size
        each_step = 3e-6 + 3e-8 * mdp.allowed.size + 2e-10 * outcomes
        for name, _, replan in entrants:
            entry = LEARNERS[name]
            teams = _count_teams(seeds, size) if entry.team else seeds
            per_round = entry.effort * mdp.horizon * (teams * 3e-5 + seeds * each_step)
            seconds += count_rounds(episodes, replan) * (per_round + seeds * entry.draws * counted)
            seconds += 5e-7 * seeds * mdp.horizon * episodes
        one_run = 1e-4 * mdp.rewards.size + 4e-6 * mdp.horizon * episodes
        megabytes += 5 + 6e-5 * table.size + min(seeds, size, HEAT) * one_run
    return Cost(seconds, megabytes, "the runs, the episodes or the horizon")


def band(curves: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the 10th percentile, the mean and the 90th percentile of `curves` over their first axis."""
    low, high = np.percentile(curves, [10, 90], axis=0)
    return low, curves.mean(axis=0), high


def across_ranks(lock: Lock) -> tuple[Lock, ...]:
    """Return copies of `lock` with each of RANKS that its horizon and observations allow."""
    ranks = [d for d in RANKS if shortest_horizon(d) <= lock.horizon and d <= lock.observations]
    return tuple(replace(lock, rank=rank) for rank in ranks)


def across_observations(lock: Lock) -> tuple[Lock, ...]:
    """Return copies of `lock` with each of SIZES observations that is enough for its lanes."""
    return tuple(replace(lock, observations=size) for size in SIZES if size >= lock.rank)


def across_gaps(lock: Lock) -> tuple[Lock, ...]:
    """Return nine copies of `lock`, with gaps that fall from ¼ to 1/64 by factors of √2."""
    return tuple(replace(lock, gap=MAX_GAP * 2 ** (-halvings / 2)) for halvings in range(9))


def worst_case(result: Study[Lock], learner: str) -> Floats:
    """Return the largest mean regret of `learner` over the locks run so far, with shape (edges,)."""
    curves = [result.curves(learner, lock) for lock in result.worlds]
    means = [runs.mean(axis=0) for runs in curves if len(runs)]
    return np.asarray(np.max([np.zeros(len(result.edges)), *means], axis=0))


def growth_exponent(edges: Integers, curve: Floats) -> float:
    """Return the slope of log `curve` against log `edges`, two arrays of one length.

    The fit covers the last tenfold range of episodes. It is NaN if fewer than two regrets there are positive.
    """
    late = (edges >= edges[-1] / 10) & (curve > 0)
    if late.sum() < 2:
        return math.nan
    return float(np.polyfit(np.log(edges[late]), np.log(curve[late]), 1)[0])
