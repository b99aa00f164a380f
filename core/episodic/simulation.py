"""A learner playing an MDP. Only its data are sampled: each episode's regret is exact."""

import math
from collections.abc import Iterator

import numpy as np

from ..checks import check_choice, check_integer
from ..cost import Cost
from .arrays import Floats, Integers
from .learners import LEARNERS
from .learners.interface import Factory, Learner
from .planning import optimal_value, policy_value
from .worlds.lock import Lock
from .worlds.mdp import MDP

ROUNDS_BETWEEN_YIELDS = 8
"""Few enough that a generator yields every half second on the app's largest lock."""


def schedule(episodes: int) -> Integers:
    """The episode counts at which a learner replans, every max(1, t // 25), and then `episodes`."""
    episodes = check_integer("episodes", episodes, 1)
    edges = [0]
    while edges[-1] < episodes:
        edges.append(min(episodes, edges[-1] + max(1, edges[-1] // 25)))
    return np.array(edges)


def generators(seed: int, run: int) -> tuple[np.random.Generator, np.random.Generator]:
    """Independent streams for one run's learner and its environment."""
    learner, world = np.random.default_rng([check_integer("seed", seed, 0), run]).spawn(2)
    return learner, world


def play(mdp: MDP, learner: Learner, episodes: int, rng: np.random.Generator) -> Iterator[float]:
    """Yield J* − J(π) for each round of the schedule, after the learner plans and before it plays."""
    best = optimal_value(mdp)
    policy, shortfall = np.empty(0), 0.0
    for count in np.diff(schedule(episodes)).tolist():
        plan = learner.plan()
        if not (policy.size and np.array_equal(plan, policy)):
            policy = _checked(plan, mdp)
            shortfall = max(0.0, best - policy_value(mdp, policy))
        yield shortfall
        learner.observe(mdp.sample(policy, count, rng))


def play_lock(lock: Lock, learner: str | Factory, episodes: int, seed: int, run: int) -> Iterator[float]:
    """`play` one run of a learner, given by its name or its class."""
    hypotheses = lock.hypotheses
    if not callable(learner):
        entry = LEARNERS[check_choice("learner", learner, LEARNERS)]
        learner = entry.build
        if entry.told_codebook:
            hypotheses = hypotheses.with_codebook(lock.true_codebook)
    own, world = generators(seed, run)
    return play(lock.mdp, learner(hypotheses, own), episodes, world)


def regret(
    lock: Lock, learner: str | Factory, *, episodes: int = 2000, seeds: int = 10, seed: int = 0
) -> Floats:
    """Cumulative regret in `seeds` independent runs, which `seed` draws. Shape: (seeds, episodes).

    `learner` is a name, or a class that is built as `learner(hypotheses, rng)` and has `plan` and `observe`.
    """
    counts = np.diff(schedule(episodes))
    runs = range(check_integer("seeds", seeds, 1))
    by_round = np.array([list(play_lock(lock, learner, episodes, seed, run)) for run in runs])
    return np.repeat(by_round, counts, axis=1).cumsum(axis=1)


def run_cost(lock: Lock, episodes: int) -> Cost:
    """One run of one of the named learners, with the lock that it needs."""
    rounds = 60 + 25 * math.log(1 + episodes / 50)
    cells = lock.horizon * lock.observations * lock.actions
    look_ups = lock.horizon * lock.class_size * episodes
    seconds = rounds * (5e-5 * lock.horizon + 1.5e-8 * cells) + 5e-9 * look_ups
    return Cost(seconds, 2 + 1.3e-4 * cells + 2e-6 * look_ups, "the observations or the episodes")


def _checked(plan: object, mdp: MDP) -> Floats:
    policy = np.array(plan, dtype=float)  # A copy, since the learner may go on to change its own.
    if policy.shape != mdp.rewards.shape:
        raise ValueError(f"plan() must return shape (H, S + 1, A) = {mdp.rewards.shape}; got {policy.shape}")
    totals = policy.reshape(-1, policy.shape[-1]) @ np.ones(policy.shape[-1])
    if not (policy.min() >= 0 and np.abs(totals - 1).max() < 1e-6):
        raise ValueError("plan() must return probabilities: none negative, and summing to 1 over the actions")
    return policy
