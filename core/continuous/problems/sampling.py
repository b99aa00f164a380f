"""Draw a problem's transitions, from states that are uniform, in an interval, or carried by the flow."""

from collections.abc import Sequence

import numpy as np

from ...checks import Refusal, check_real
from ...cost import Cost
from .noise import step
from .problem import Problem
from .states import Array
from .transitions import Transitions

Sampling = str | tuple[float, float]


def check_sampling(sampling: object) -> Sampling:
    if isinstance(sampling, str):
        if sampling in ("uniform", "flow"):
            return sampling
    elif isinstance(sampling, Sequence | np.ndarray) and np.shape(sampling) == (2,):
        low, high = (check_real("each end of sampling", end, 0, 1) for end in sampling)
        if low <= high:
            return low, high
    raise Refusal(f'sampling must be "uniform", "flow" or an interval such as (0, 0.5); got {sampling!r}')


def _carried(problem: Problem, states: Array, rng: np.random.Generator) -> Array:
    """Hold one random action for a geometric number of steps, with mean γ/(1 − γ)."""
    actions = rng.integers(problem.actions, size=len(states))
    lengths = rng.geometric(1 - problem.gamma, size=len(states)) - 1
    for done in range(lengths.max()):
        moving = lengths > done
        states[moving] = step(problem, states[moving], actions[moving], rng)
    return states


def sample_transitions(
    problem: Problem, count: int, rng: np.random.Generator, sampling: Sampling = "uniform"
) -> Transitions:
    """Draw i.i.d. transitions with uniform actions. An interval holds for every coordinate."""
    states = rng.random((count, problem.state_dim))
    if isinstance(sampling, tuple):
        states = sampling[0] + (sampling[1] - sampling[0]) * states
    elif sampling == "flow":
        states = _carried(problem, states, rng)
    actions = rng.integers(problem.actions, size=count)
    rewards = problem.rewards(states)[np.arange(count), actions]
    return Transitions(
        states, actions, rewards, step(problem, states, actions, rng), action_names=problem.names
    )


def sample_cost(problem: Problem, count: int) -> Cost:
    """Drawing briefly holds every action's next state."""
    cells = count * problem.actions * problem.state_dim
    return Cost(0.01 + 2e-6 * count + 2e-8 * cells, 5 + 1e-3 * count + 1.6e-5 * cells, "the samples")
