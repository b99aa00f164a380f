"""What a reward is made of, seen along the diagonal, and how well a few of its neurons stand in for it."""

import numpy as np

from .barron import Neurons
from .leaves import leaf_values, sample_leaves
from .problem import Problem
from .states import Array, quadrature, with_bias


def kinks(neurons: Neurons) -> Array:
    """The z at which each neuron bends along the diagonal; NaN if it is straight on [0, 1]."""
    slopes, offsets = neurons.weights[:, :-1].sum(axis=1), neurons.weights[:, -1]
    bends = offsets * (offsets + slopes) < 0
    return np.asarray(np.divide(-offsets, slopes, out=np.full(len(slopes), np.nan), where=bends))


def kink_groups(neurons: Neurons, count: int) -> list[Neurons]:
    """The neurons that bend in each of `count` equal stretches of the diagonal, then the straight ones."""
    stretch = np.nan_to_num(np.floor(kinks(neurons) * count), nan=count)
    return [
        Neurons(neurons.weights[stretch == group], neurons.coefficients[stretch == group])
        for group in range(count + 1)
    ]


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
