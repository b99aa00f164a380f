"""The leaves of the max tree: each reward as the mean of m neurons drawn from its own (Eq. 16)."""

import numpy as np

from ..checks import check_integer
from .barron import Neurons
from .problem import Problem


def sample_neurons(neurons: Neurons, width: int, rng: np.random.Generator) -> Neurons:
    """Draw `width` neurons i.i.d., each in proportion to its size, and give each ±norm/width.

    The result has the same norm and the same expected value. Repeated draws are merged into one
    neuron, which changes neither the function nor its path norm.
    """
    if neurons.norm == 0:
        return neurons
    counts = rng.multinomial(width, np.abs(neurons.coefficients) / neurons.norm)
    drawn = counts > 0
    coefficients = np.sign(neurons.coefficients) * counts * (neurons.norm / width)
    return Neurons(neurons.weights[drawn], coefficients[drawn])


def sample_leaves(problem: Problem, width: int, seed: int) -> tuple[Neurons, ...]:
    """One leaf for each action. Each has its own generator, so one reward never redraws another."""
    width = check_integer("width", width, 1)
    generators = np.random.default_rng(check_integer("seed", seed, 0)).spawn(problem.actions)
    return tuple(sample_neurons(problem.neurons(action), width, rng) for action, rng in enumerate(generators))
