"""A reward's neurons, and the error of a leaf drawn from them."""

import numpy as np
import pytest
from hypothesis import example, given

from tests.strategies import problems
from core import continuous as ct
from core.continuous.problems.barron import kink_groups
from core.continuous.problems.states import diagonal
from core.continuous.proof.leaf_errors import expected_square_error, leaf_error


@given(problems(max_actions=3))
@example(ct.Problem.harbours())
def test_kink_groups_lose_no_neuron(problem):
    groups, states = kink_groups(problem.neurons(0), 10), diagonal(problem.state_dim, 21)
    assert sum(group(states) for group in groups) == pytest.approx(problem.rewards(states)[:, 0], abs=1e-9)
    assert sum(group.norm for group in groups) == pytest.approx(problem.norms[0])
    assert np.diff(groups[-1](states), 2) == pytest.approx(0, abs=1e-9)


@pytest.mark.slow
def test_the_expected_error_is_the_mean_over_draws_and_under_the_squared_norm():
    problem = ct.Problem(norms=(3, 30))
    drawn = np.mean([[leaf_error(problem, a, 16, seed) for a in (0, 1)] for seed in range(600)], axis=0)
    expected = np.array([expected_square_error(problem, action) for action in range(2)])
    assert drawn == pytest.approx(expected / 16, rel=0.15)
    assert all(expected <= np.square(problem.norms))
