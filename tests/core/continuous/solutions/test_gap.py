from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given

from core import continuous as ct
from core.continuous.anatomy import expected_square_error, kink_groups, leaf_error
from core.continuous.effective import horizon
from core.continuous.limit import gap_curves, hold_horizon
from core.continuous.optimal import optimal_on_diagonal
from core.continuous.states import diagonal
from tests.strategies import problems


def test_the_diagonal_of_a_larger_problem_is_the_one_dimensional_problem():
    problem, states = ct.Problem(state_dim=2), diagonal(2, 50)
    on_diagonal = optimal_on_diagonal(replace(problem, state_dim=16), states[:, 0])
    assert on_diagonal == pytest.approx(ct.optimal_q(problem)(states), rel=5e-3)


@pytest.mark.parametrize(("dt", "gamma"), [(1e-4, 0.995), (0.2, 0.81), (0.99, 0.5)])
def test_holding_the_horizon_stops_where_gamma_reaches_a_limit(dt, gamma):
    held = hold_horizon(ct.Problem(), dt, (0.5, 0.995))
    assert (held.gamma, horizon(held.gamma, held.dt)) == pytest.approx((gamma, horizon(0.9, 0.1)))


def test_the_scaled_gap_falls_as_dt_only_when_gamma_is_held():
    *_, curves = gap_curves(ct.Problem(), (1e-4, 0.1), (0.01, 0.995))

    def slope(gaps):
        return np.polyfit(*np.log([(gap.dt, (1 - gap.gamma) * gap.measured) for gap in gaps]).T, 1)[0]

    assert curves.progress == 1
    assert slope(curves.fixed_gamma[:4]) == pytest.approx(1, abs=0.05)
    assert slope(curves.fixed_horizon) == pytest.approx(0, abs=0.05)
    assert all(gap.measured <= gap.bound for gap in curves.fixed_gamma + curves.fixed_horizon)


@given(problems(max_actions=3))
@example(ct.Problem.harbours())
def test_kink_groups_lose_no_neuron(problem):
    groups, states = kink_groups(problem.neurons(0), 10), diagonal(problem.state_dim, 21)
    assert sum(group(states) for group in groups) == pytest.approx(problem.rewards(states)[:, 0], abs=1e-9)
    assert sum(group.norm for group in groups) == pytest.approx(problem.norms[0])
    assert np.diff(groups[-1](states), 2) == pytest.approx(0, abs=1e-9)


def test_the_expected_error_is_the_mean_over_draws_and_under_the_squared_norm():
    problem = ct.Problem(norms=(3, 30))
    drawn = np.mean([[leaf_error(problem, a, 16, seed) for a in (0, 1)] for seed in range(600)], axis=0)
    expected = np.array([expected_square_error(problem, action) for action in range(2)])
    assert drawn == pytest.approx(expected / 16, rel=0.15)
    assert all(expected <= np.square(problem.norms))
