"""How well a few of a reward's neurons stand in for it."""

import numpy as np

from ..problems.problem import Problem
from ..problems.states import quadrature, with_bias
from .leaves import leaf_values, sample_leaves


def leaf_error(problem: Problem, action: int, width: int, seed: int) -> float:
    """A leaf's mean square distance from its reward: the left side of Eq. (16)."""
    states = quadrature(problem.state_dim)
    leaf = leaf_values([sample_leaves(problem, width, seed)[action]])
    return float(np.mean((leaf(states)[:, 0] - problem.rewards(states)[:, action]) ** 2))


def expected_square_error(problem: Problem, action: int) -> float:
    """That distance for a leaf of one neuron, averaged exactly over the draw. With m it is 1/m of this."""
    neurons, states = problem.neurons(action), quadrature(problem.state_dim)
    ramps = np.maximum(with_bias(states) @ neurons.weights.T, 0.0)
    second_moment = np.square(ramps, out=ramps) @ np.abs(neurons.norm * neurons.coefficients)
    return max(float(np.mean(second_moment - problem.rewards(states)[:, action] ** 2)), 0.0)
