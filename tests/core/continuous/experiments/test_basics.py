"""Voyages and backups, against closed forms, every short voyage, and the solver for Q*."""

import itertools

import numpy as np
import pytest

from core.continuous.experiments.basics import backup, best_voyage, held_return, sail, share_tried
from core.continuous.problems.problem import Problem
from core.continuous.solutions.optimal import optimal_q

SEA = Problem.harbours(gamma=0.9, dt=0.075)
START = (0.2, 0.3)
SPOTS = np.random.default_rng(0).random((200, 2))


def test_a_held_action_earns_two_geometric_series():
    # The north-west harbour is 0.9 away, and step t pays 0.7·(1 − 0.9·exp(−t·Δt)/1.5).
    def total(steps):
        shrinking = SEA.gamma * np.exp(-SEA.dt)
        return 0.7 * (1 - SEA.gamma**steps) / (1 - SEA.gamma) - 0.42 * (1 - shrinking**steps) / (
            1 - shrinking
        )

    assert sail(SEA, START, [2] * 12).returns == pytest.approx(total(np.arange(13)))
    assert held_return(SEA, START, (2,)) == pytest.approx(total(np.inf), abs=1e-4)
    assert held_return(SEA, START, ()) == 0


@pytest.mark.parametrize("count", [1, 2, 4])
def test_backups_give_the_best_return_of_as_many_steps(count):
    """To the two decimals that the page shows: the grid rounds off the kinks of the values."""
    for spot in SPOTS[:3]:
        returns = [sail(SEA, spot, path).returns[-1] for path in itertools.product(range(4), repeat=count)]
        by_first_action = np.reshape(returns, (4, -1)).max(axis=1)
        assert backup(SEA, spot[None], count).q[0] == pytest.approx(by_first_action, abs=5e-3)


@pytest.mark.parametrize("count", [1, 10, 50, 200])
def test_backups_rise_to_the_optimal_q_at_the_rate_gamma(count):
    truth = optimal_q(SEA)(SPOTS)
    gap = truth - backup(SEA, SPOTS, count).q
    assert -1e-4 < gap.min() <= gap.max() < SEA.gamma**count / (1 - SEA.gamma) + 1e-4


@pytest.mark.parametrize("gamma", [0.5, 0.8, 0.94])
def test_no_voyage_of_three_legs_beats_the_best_one(gamma):
    sea = Problem.harbours(gamma=gamma, dt=SEA.dt)
    best = best_voyage(sea, START, 1).returns[-1]
    voyages = (tuple(np.repeat(legs, 5)) for legs in itertools.product(range(4), repeat=3))
    assert best - 0.02 < max(held_return(sea, START, actions) for actions in voyages) <= best + 1e-4
    assert best == pytest.approx(optimal_q(sea)([START]).max(), abs=2e-3)


def test_a_cell_and_an_action_count_once_and_the_far_edge_belongs_to_the_last_cell():
    states = np.array([[0.1, 0.1], [0.4, 0.2], [0.1, 0.1], [1.0, 1.0], [0.6, 0.9]])
    assert share_tried(states, np.array([0, 0, 1, 2, 2]), 3, side=2) == 3 / 12
