"""A combination lock whose Bellman rank and number of observations are set separately."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...cache import remember
from ...checks import Refusal, check_choice, check_integer, check_real
from ...cost import Cost
from ..arrays import Floats, Integers
from ..defaults import ON_THE_LOCK, Constants
from ..features import OneHotFeatures
from ..function_class import KINDS
from ..mdp import MDP, Episodes
from ..planning import occupancy
from . import lock_errors
from .lock_class import LockClass
from .world import RankClass, World

CODEBOOKS = 8
MAX_GAP = 0.25
GOOD_SLOTS = 2
"""Slot 0 stays in the lane and slot 1 jumps ahead. The others fall into the pit."""


def shortest_horizon(rank: int) -> int:
    """Return ⌈log₂ rank⌉ + 1: enough jumps to reach every lane, and a last step to be paid."""
    return (rank - 1).bit_length() + 1


@dataclass(frozen=True, kw_only=True)
class Lock(World):
    """An episode moves among `rank` lanes, and a wrong action drops it into a pit.

    The learner sees one of `observations` observations, each of which belongs to a lane. A *codebook* gives
    each action a *slot*, which differs by step and observation, and the slot decides what the action does.
    One lane, the prize lane, pays `gap` more than the others at the last step. The lock's class knows each
    observation's lane, but not which codebook is true or which lane has the prize.

    With probability `leak`, the previous action narrows down which of a lane's observations comes next.
    `seed` draws the codebooks, the true one among them and the prize lane. The pit is lane number `rank` and
    observation number `observations`.
    """

    rank: int = 4
    observations: int = 100
    horizon: int = 6
    actions: int = 4
    gap: float = 0.2
    leak: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        checked = {
            "rank": check_integer("rank", self.rank, 2),
            "observations": check_integer("observations", self.observations, 2),
            "horizon": check_integer("horizon", self.horizon, 2),
            "actions": check_integer("actions", self.actions, GOOD_SLOTS + 1),
            "gap": check_real("gap", self.gap, 0, MAX_GAP, ends="(]"),
            "leak": check_real("leak", self.leak, 0, 1),
            "seed": check_integer("seed", self.seed, 0),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if self.observations < self.rank:
            raise Refusal(
                f"Each of the {self.rank} lanes needs an observation of its own: raise observations "
                f"to at least {self.rank}, or lower rank to {self.observations}."
            )
        if self.horizon < shortest_horizon(self.rank):
            raise Refusal(
                f"A horizon of {self.horizon} is too short to reach all {self.rank} lanes: raise horizon "
                f"to at least {shortest_horizon(self.rank)}, or lower rank to {2 ** (self.horizon - 1)}."
            )

    @property
    def mdp(self) -> MDP:
        """The true MDP. Equal locks share one."""
        return _build(self).mdp

    @property
    def hypotheses(self) -> LockClass:
        """The function class: every codebook with every table."""
        return _build(self).hypotheses

    @property
    def features(self) -> OneHotFeatures:
        """A coordinate for each lane and slot.

        They give away the true codebook, since it decides an action's slot. They hide what each slot pays
        and where it leads, and so the prize lane.
        """
        return OneHotFeatures(self.hypotheses.lanes, self.hypotheses.cells[self.true_codebook])

    @property
    def defaults(self) -> Constants:
        """The learners' default constants on the lock."""
        return ON_THE_LOCK

    @property
    def rank_class(self) -> RankClass:
        """The lock's own class. Without a leak its V-type rank is at most d, as the pit adds no error."""
        return RankClass(
            self.hypotheses,
            lambda step, kind: self.error_factors(step=step, kind=kind).matrix,
            tolerance=lock_errors.RANK_TOLERANCE,
            largest_v_rank=None if self.leak else self.rank,
        )

    @property
    def place_count(self) -> int:
        """A map of the lock has a place for each lane and the pit, at each step."""
        return self.horizon * (self.rank + 1)

    def places(self, episodes: Episodes) -> Integers:
        """Return the place h·(d + 1) + lane at each step h of n `episodes`, with shape (H, n)."""
        steps = np.arange(self.horizon)[:, None]
        return np.asarray(steps * (self.rank + 1) + self.hypotheses.lanes[episodes.observations])

    @property
    def class_size(self) -> int:
        """K, known without building the class."""
        return CODEBOOKS * (2 * self.rank + 2)

    @property
    def true_codebook(self) -> int:
        """The number of the codebook that the MDP follows."""
        return int(np.random.default_rng([self.seed, 0]).integers(CODEBOOKS))

    @property
    def prize_lane(self) -> int:
        """The lane that pays most at the last step."""
        return int(np.random.default_rng([self.seed, 1]).integers(self.rank))

    @property
    def optimal_index(self) -> int:
        """Which hypothesis is Q*."""
        return self.true_codebook * len(self.payouts) + self.rank + self.prize_lane

    @property
    def best_return(self) -> float:
        """J*, the best expected return."""
        return 0.5 + self.gap

    @property
    def jumps(self) -> Integers:
        """(H − 1,): how many lanes ahead slot 1 lands."""
        return np.asarray(2 ** (np.arange(self.horizon - 1)[::-1] % (self.rank - 1).bit_length()))

    @property
    def decoys(self) -> Floats:
        """(H − 1,): the reward for falling into the pit."""
        return 0.1 * (self.horizon - np.arange(self.horizon - 1, dtype=float)) / self.horizon

    @property
    def payouts(self) -> Floats:
        """(2d + 2, d): what each lane pays according to each table, with the most optimistic tables first."""
        prize, flat = self.gap * np.eye(self.rank), np.ones((1, self.rank))
        return np.concatenate([0.5 + 2 * prize, 0.5 + prize, 0.5 * flat, 0 * flat])

    def error_factors(self, *, step: int, kind: str = "V") -> lock_errors.Factors:
        """Return the two exact factors of the Bellman error matrix at `step`, of the type "V" or "Q"."""
        step, kind = check_integer("step", step, 0, self.horizon - 1), check_choice("kind", kind, KINDS)
        return lock_errors.error_factors(self.mdp, self.hypotheses, step, kind)

    def factors_cost(self) -> Cost:
        """Estimate the cost of `error_factors` without building the lock, by a fit to measured runs."""
        sources = self.rank * (1 + self.actions) if self.leak else self.rank
        cells = self.observations * (self.horizon * self.actions + sources)
        seconds = 0.03 + 3e-7 * cells + 2e-8 * self.horizon * self.class_size * sources**2
        megabytes = 10 + 5e-5 * cells + 1e-4 * self.class_size * sources * self.actions
        return Cost(seconds, megabytes, "the observations or the lanes")

    def run_cost(self, episodes: int, rounds: float, runs: int = 1, teams: int = 1) -> Cost:
        """Estimate the cost of building the lock and playing `runs` of `episodes`, in `rounds` rounds each.

        The runs play side by side in `teams` groups, and a group shares the fixed cost of a round.
        """
        cells = self.horizon * self.observations * self.actions
        losses = self.horizon * self.class_size * len(self.payouts)
        look_ups = self.horizon * self.class_size * episodes
        each = rounds * (6e-9 * cells + 2e-9 * losses) + 2e-9 * look_ups
        megabytes = 5 + runs / teams * (1.3e-4 * cells + 2e-5 * losses + 2e-6 * look_ups)
        return Cost(
            teams * rounds * 5e-5 * self.horizon + runs * each, megabytes, "the observations or the episodes"
        )


def best_route(lock: Lock) -> list[int]:
    """Return the lane at each of the H steps of one optimal episode."""
    table, moves = lock.hypotheses.tables[lock.hypotheses.table_of[lock.optimal_index]], _moves(lock)
    route = [0]
    for step in range(lock.horizon - 1):
        route.append(int(moves[step, route[-1], table[step, route[-1]].argmax()]))
    return route


def random_reach(lock: Lock) -> Floats:
    """Return the chance that uniformly random play is in each lane or the pit. Shape: (H, d + 1)."""
    seen = occupancy(lock.mdp, np.full(lock.hypotheses.shape, 1 / lock.actions))
    return np.array([np.bincount(lock.hypotheses.lanes, row) for row in seen])


class _Built(NamedTuple):
    mdp: MDP
    hypotheses: LockClass


@remember
def _build(lock: Lock) -> _Built:
    lanes = np.append(np.arange(lock.observations) % lock.rank, lock.rank)
    shape = CODEBOOKS, lock.horizon, len(lanes)
    codes = np.random.default_rng([lock.seed, 2]).integers(lock.actions, size=shape, dtype=np.int32)
    moves = _moves(lock)
    rewards = np.stack([_rewards(lock, payout) for payout in lock.payouts])
    tables = rewards.copy()
    for step in reversed(range(lock.horizon - 1)):
        tables[:, step] += tables[:, step + 1].max(axis=-1)[:, moves[step]]

    emissions = _emissions(lock, lanes)
    hypotheses = LockClass(tables, codes, lanes, emissions[0])
    cells = hypotheses.cells[lock.true_codebook]
    sources = moves.take(cells)
    if lock.leak:  # Outside the pit, the source depends on the action as well as on the next lane.
        sources = np.where(
            sources == lock.rank, sources, sources + lock.rank * (1 + np.arange(lock.actions)) + 1
        )
    noisy = np.zeros(cells.shape, dtype=bool)
    noisy[-1] = True
    true_rewards = rewards[hypotheses.table_of[lock.optimal_index]].take(cells)
    return _Built(MDP(emissions, sources, true_rewards, noisy, largest_return=1.0), hypotheses)


def _moves(lock: Lock) -> Integers:
    """(H, d + 1, A): the next lane, by lane and slot."""
    lanes = np.arange(lock.rank)
    moves = np.full((lock.horizon, lock.rank + 1, lock.actions), lock.rank, dtype=np.int64)
    moves[:-1, :-1, 0] = lanes
    moves[:-1, :-1, 1] = (lanes + lock.jumps[:, None]) % lock.rank
    return moves


def _rewards(lock: Lock, payout: Floats) -> Floats:
    """(H, d + 1, A): the mean reward by lane and slot, if the lanes pay `payout`."""
    rewards = np.zeros((lock.horizon, lock.rank + 1, lock.actions))
    rewards[:-1, :-1, GOOD_SLOTS:] = lock.decoys[:, None, None]
    rewards[-1, :-1, :GOOD_SLOTS] = payout[:, None]
    return rewards


def _emissions(lock: Lock, lanes: Integers) -> Floats:
    """Return each source's distribution over observations, with shape (C, S + 1).

    There is a source for each lane and for the pit. A leak adds one for each previous action and lane.
    """
    in_lane = lanes == np.arange(lock.rank + 1)[:, None]
    uniform = in_lane / in_lane.sum(axis=1, keepdims=True)
    sources = [uniform]
    hinted_action = np.arange(len(lanes)) // lock.rank % lock.actions
    for action in range(lock.actions if lock.leak else 0):
        hinted = in_lane[:-1] & (hinted_action == action)
        # A lane with fewer observations than actions has none for some actions, and is then not tilted.
        hinted = np.where(hinted.any(axis=1, keepdims=True), hinted, in_lane[:-1])
        sources.append(
            (1 - lock.leak) * uniform[:-1] + lock.leak * hinted / hinted.sum(axis=1, keepdims=True)
        )
    return np.concatenate(sources)
