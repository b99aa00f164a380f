"""First ideas, on a problem without noise: a voyage's return, Bellman backups, and what a sample covers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ...cache import remember
from ..problems.problem import Problem
from ..problems.states import Array, Indices
from ..solutions.optimal import grid_side, grid_states, interpolation, optimal_q
from ..solutions.policies import rollouts

NEGLIGIBLE = 1e-6
"""An endless voyage is followed until its discount γᵗ falls below this."""


@dataclass(frozen=True, eq=False)
class Voyage:
    """The states that some actions lead through, and what they pay."""

    states: Array  # (steps + 1, state_dim)
    actions: Indices  # (steps,)
    rewards: Array  # (steps,)
    returns: Array  # (steps + 1,). Entry t is r₀ + γr₁ + … over the first t steps.


def sail(problem: Problem, start: Sequence[float], actions: Sequence[int]) -> Voyage:
    """Take `actions` in turn from the state `start`."""
    taken, states = np.array(actions, dtype=np.intp), np.empty((len(actions) + 1, problem.state_dim))
    states[0] = start
    for step, action in enumerate(taken):
        states[step + 1] = problem.next_states(states[step : step + 1])[0, action]
    steps = np.arange(len(taken))
    rewards = problem.rewards(states)[steps, taken]
    return Voyage(states, taken, rewards, np.append(0.0, np.cumsum(problem.gamma**steps * rewards)))


def _endless_steps(problem: Problem) -> int:
    return math.ceil(math.log(NEGLIGIBLE) / math.log(problem.gamma))


def held_return(problem: Problem, start: tuple[float, ...], actions: tuple[int, ...]) -> float:
    """Return what `actions` earn from `start` if the last of them is then held for ever."""
    return float(sail(problem, start, actions + actions[-1:] * _endless_steps(problem)).returns[-1])


@remember
def best_voyage(problem: Problem, start: tuple[float, ...], least_steps: int) -> Voyage:
    """Follow Q*'s best actions from `start`, for `least_steps` and until the rest is negligible."""
    steps = max(least_steps, _endless_steps(problem))
    actions = rollouts(problem, optimal_q(problem), np.array([start]), steps=steps).actions[:, 0]
    return sail(problem, start, actions.tolist())


@dataclass(frozen=True, eq=False)
class Backup:
    """The terms of Bellman's equation at some states. Each has shape (n, actions)."""

    rewards: Array
    later: Array
    """The best value at the next state, before this backup."""
    q: Array
    """rewards + γ·later."""


def _look_ahead(problem: Problem, states: Array) -> csr_array:
    """The matrix that takes values on the grid to values at the next states, action by action."""
    following = problem.next_states(states).transpose(1, 0, 2).reshape(-1, problem.state_dim)
    return interpolation(following, grid_side(problem))


@remember
def _grid_model(problem: Problem) -> tuple[Array, csr_array]:
    grid = grid_states(problem)
    return np.ascontiguousarray(problem.rewards(grid).T), _look_ahead(problem, grid)


@remember
def _best_values(problem: Problem, backups: int) -> Array:
    """The best action's value at each grid point, after this many backups from zero."""
    rewards, look_ahead = _grid_model(problem)
    values = np.zeros(rewards.shape[1])
    for _ in range(backups):
        values = (rewards + problem.gamma * (look_ahead @ values).reshape(rewards.shape)).max(axis=0)
    return values


def backup(problem: Problem, states: Array, count: int) -> Backup:
    """Return backup number `count`, from 1, at `states` (n, state_dim). Before the first, all values are 0.

    Its `q` is the best return of `count` steps that begin with each action. Values between the points of
    the grid are interpolated, as they are for Q*.
    """
    rewards = problem.rewards(states)
    later = (_look_ahead(problem, states) @ _best_values(problem, count - 1)).reshape(problem.actions, -1).T
    return Backup(rewards, later, rewards + problem.gamma * later)


def share_tried(states: Array, actions: Indices, action_count: int, side: int) -> float:
    """Cut the cube into `side` cells along each axis. Return the share of (cell, action) pairs that occur."""
    cells = np.minimum((states * side).astype(np.intp), side - 1)
    tried = np.unique(np.column_stack([cells, actions]), axis=0)
    return float(len(tried) / (action_count * side ** states.shape[1]))
