"""Another flow gets right answers or a refusal, and never those of the usual one."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given

from tests.definitions import bellman_residuals
from tests.strategies import problems, seeds
from core import Refusal
from core import continuous as ct
from core.continuous.proof.certificate import _margins, certificate_steps
from core.continuous.solutions.gap import measure_gap
from core.continuous.solutions.optimal import optimal_on_diagonal
from core.continuous.solutions.policies import rollouts

RATE = 6.0


@dataclass(frozen=True)
class Logistic:
    """s′ = ±RATE·s(1 − s), which pulls states apart. Further coordinates go the other way."""

    speed = RATE / 4
    keeps_diagonal = False

    def __call__(self, states, time):
        signs = np.outer([1, -1], (-1) ** np.arange(states.shape[1]))
        grown = states[:, None] * np.exp(signs * RATE * time)
        return grown / (1 - states[:, None] + grown)

    def stretch(self, time):
        return math.exp(RATE * time)


class Declared(ct.Problem):
    dynamics = Logistic()


class OwnFlow(ct.Problem):
    def flow(self, states, time):
        return Logistic()(np.asarray(states), time)


class OwnSteps(ct.Problem):
    def next_states(self, states):
        return Logistic()(np.asarray(states), self.dt)


@given(problems(max_actions=4), seeds)
def test_the_usual_flow_is_as_it_says(problem, seed):
    first, second = np.random.default_rng(seed).random((2, 50, problem.state_dim))
    apart = np.abs(problem.next_states(first) - problem.next_states(second)).max(axis=(1, 2))
    assert (apart <= problem.dynamics.stretch(problem.dt) * np.abs(first - second).max(axis=1) + 1e-12).all()
    assert problem.dynamics.keeps_diagonal
    assert not ct.Problem.harbours().dynamics.keeps_diagonal


@pytest.mark.parametrize("kind", [Declared, OwnFlow, OwnSteps])
def test_q_star_follows_any_flow(kind):
    problem, starts = kind((5, 9)), np.linspace(0.05, 0.95, 7)[:, None]
    q = ct.optimal_q(problem)
    assert rollouts(problem, q, starts, steps=150).returns == pytest.approx(q(starts).max(axis=1), abs=0.01)
    assert abs(q(starts) - ct.optimal_q(ct.Problem((5, 9)))(starts)).max() > 0.5


def test_the_bounds_and_the_certificate_use_a_declared_flows_own_constants():
    problem, usual = Declared((5, 9), dt=0.5), ct.Problem((5, 9), dt=0.5)
    ratio = ct.a_priori_bound(problem).dt_term / ct.a_priori_bound(usual).dt_term
    assert ratio == pytest.approx((RATE / 4 / 0.75) ** 2)
    q = ct.construct(problem, width=8)
    own, plain = (_margins(q, one, 100, one.known_dynamics.stretch(one.dt)) for one in (problem, usual))
    assert (own > 3 * plain).all()
    *_, certificate = certificate_steps(q, problem)
    largest = np.abs(bellman_residuals(q, problem, np.linspace(0, 1, 30_001)[:, None])).max()
    assert largest**2 / 2 <= certificate.ceiling


@pytest.mark.parametrize("kind", [OwnFlow, OwnSteps])
def test_what_rests_on_a_flows_constants_refuses_one_that_gives_none(kind):
    problem = kind((5, 9))
    for result in (
        ct.a_priori_bound,
        measure_gap,
        lambda _: list(certificate_steps(ct.construct(problem), problem)),
    ):
        with pytest.raises(Refusal, match="Override dynamics"):
            result(problem)


def test_the_diagonal_is_not_used_for_a_flow_that_leaves_it():
    z, square = np.linspace(0, 1, 5), Declared((5, 9), state_dim=2)
    assert optimal_on_diagonal(square, z) == pytest.approx(ct.optimal_q(square)(np.column_stack([z, z])))
    with pytest.raises(Refusal, match=r"Declared.*state_dim must be 1 or 2"):
        optimal_on_diagonal(Declared((5, 9), state_dim=3), z)
