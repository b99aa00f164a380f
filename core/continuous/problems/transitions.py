"""Sampled steps of a problem."""

from dataclasses import dataclass

import numpy as np

from ...cost import Cost
from .problem import Problem
from .states import Array, Indices


@dataclass(frozen=True, eq=False)
class Transitions:
    """The sample (s_i, a_i, r_i, s′_i): all that a trainer may know of a problem's rewards and flow."""

    states: Array  # (n, state_dim)
    actions: Indices  # (n,)
    rewards: Array  # (n,)
    next_states: Array  # (n, state_dim)


def sample_transitions(problem: Problem, count: int, rng: np.random.Generator) -> Transitions:
    """Draw (s, a) i.i.d. and uniformly."""
    states = rng.random((count, problem.state_dim))
    actions = rng.integers(problem.actions, size=count)
    taken = np.arange(count), actions
    return Transitions(states, actions, problem.rewards(states)[taken], problem.next_states(states)[taken])


def sample_cost(problem: Problem, count: int) -> Cost:
    """Drawing briefly holds every action's next state."""
    cells = count * problem.actions * problem.state_dim
    return Cost(0.01 + 2e-6 * count + 2e-8 * cells, 5 + 1e-3 * count + 1.6e-5 * cells, "the samples")
