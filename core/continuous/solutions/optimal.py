"""Q* by value and policy iteration on a grid, in one and two dimensions.

Interpolation is linear: nearest-neighbour lookup would stop small steps from moving at all.

Where the agent looks only a few cells ahead, V* has the kinks of max f*, and interpolating them
would swamp the gap between the two. The grid then holds only their difference, and max f* is added
back exactly. Where it looks further, V* is the smoother, and the grid holds V* itself.
"""

import itertools
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, eye_array

from ...cache import remember
from ...checks import Refusal
from ...cost import Cost
from ..problems.problem import Problem, check_problem
from ..problems.states import Array, QFunction, as_states, product_grid

GRID_SIDES = {1: 2049, 2: 101}
TOLERANCE = 1e-7
FEW_CELLS = 10
SLOW_DISCOUNT = 0.95
POLICY_STEPS = range(100, 1000, 10)
"""Above that discount, these sweeps also solve for their greedy policy's value, which is policy iteration."""


def has_optimal_q(problem: Problem) -> bool:
    return problem.state_dim in GRID_SIDES


def interpolation(points: Array, side: int) -> csr_array:
    """The matrix that takes values on the grid to their multilinear interpolant at `points`."""
    count, state_dim = points.shape
    cells = np.clip((points * (side - 1)).astype(np.intp), 0, side - 2)
    within = points * (side - 1) - cells
    corners = np.array(list(itertools.product((0, 1), repeat=state_dim)))
    weights = np.where(corners, within[:, None], 1 - within[:, None]).prod(axis=2)
    columns = (cells[:, None] + corners) @ side ** np.arange(state_dim - 1, -1, -1)
    starts = np.arange(count + 1) * len(corners)
    return csr_array((weights.ravel(), columns.ravel(), starts), shape=(count, side**state_dim))


def _exact_part(problem: Problem, states: Array) -> Array:
    """The part of V* that is not on the grid: max f*, or nothing. Shape: (n,)."""
    if problem.dt / (1 - problem.gamma) > FEW_CELLS / GRID_SIDES[problem.state_dim]:
        return np.zeros(len(states))
    return np.asarray(problem.rewards(states).max(axis=1) / (1 - problem.gamma))


def _backup_terms(problem: Problem, states: ArrayLike) -> tuple[Array, csr_array]:
    """r + γ·exact part(s′), of shape (actions, n), and the matrix that looks up the grid at each s′."""
    following = problem.next_states(states).transpose(1, 0, 2).reshape(-1, problem.state_dim)
    following = as_states(following, problem.state_dim)  # Interpolation would go on past the cube.
    later = problem.gamma * _exact_part(problem, following).reshape(problem.actions, -1)
    return problem.rewards(states).T + later, interpolation(following, GRID_SIDES[problem.state_dim])


def _policy_value(rewards: Array, discounted_moves: csr_array) -> Array:
    from scipy.sparse.linalg import spsolve

    return np.asarray(spsolve((eye_array(len(rewards)) - discounted_moves).tocsc(), rewards))


@remember
def _value_difference(problem: Problem) -> Array:
    """V* less its exact part, on the grid, to within TOLERANCE of the size of its first backup, times κ."""
    grid = product_grid(np.linspace(0.0, 1.0, GRID_SIDES[problem.state_dim]), problem.state_dim)
    known, lookup = _backup_terms(problem, grid)
    known = known - _exact_part(problem, grid)
    difference = known.max(axis=0)
    enough = TOLERANCE * np.abs(difference).max() + np.finfo(float).eps
    for sweep in itertools.count():
        values = known + (lookup @ (problem.gamma * difference)).reshape(known.shape)
        backup = values.max(axis=0)
        change, difference = backup - difference, backup
        if np.ptp(change) <= enough:
            break
        if problem.gamma > SLOW_DISCOUNT and sweep in POLICY_STEPS:
            greedy = values.argmax(axis=0) * len(grid) + np.arange(len(grid))
            difference = _policy_value(known.ravel()[greedy], problem.gamma * lookup[greedy])
    # The rest of the series lies between κ·min and κ·max of the last change.
    return np.asarray(difference + problem.kappa * (change.max() + change.min()) / 2)


def optimal_q(problem: Problem) -> QFunction:
    """The solution of the Bellman optimal equation (Eq. 1)."""
    check_problem("optimal_q", problem)
    if not has_optimal_q(problem):
        raise Refusal(f"state_dim must be 1 or 2 to solve for Q* on a grid; got {problem.state_dim}")
    difference = _value_difference(problem)

    def q(states: ArrayLike) -> Array:
        known, lookup = _backup_terms(problem, states)
        return np.asarray(known + problem.gamma * (lookup @ difference).reshape(known.shape)).T

    return q


def optimal_q_cost(problem: Problem) -> Cost:
    """Solving, and reading the solution off for a picture."""
    sweeps = min(16 / (1 - problem.gamma), 400)
    seconds = (sweeps + 100) * problem.actions * (1.2e-4 if problem.state_dim == 2 else 1e-5)
    return Cost(seconds, 5 + 3 * problem.actions, "γ or the action count")


def diagonal_problem(problem: Problem) -> Problem:
    """The one-dimensional problem that this one is along its diagonal."""
    if problem.state_dim > 1 and not problem.known_dynamics.keeps_diagonal:
        raise Refusal(
            f"This flow leaves the diagonal, so Q* is unknown with state_dim {problem.state_dim}. Use 1 or 2."
        )
    return replace(problem, state_dim=1)


def optimal_on_diagonal(problem: Problem, z: Array) -> Array:
    """Q* at the states (z, …, z), in any dimension. Shape: (len(z), actions)."""
    if problem.state_dim == 2 and not problem.known_dynamics.keeps_diagonal:
        return optimal_q(problem)(np.column_stack([z, z]))
    return optimal_q(diagonal_problem(problem))(z[:, None])
