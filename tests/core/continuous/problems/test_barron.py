import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from core import continuous as ct
from core.continuous.problems.barron import optimal_neurons

FINE = np.linspace(0, 1, 4001)


@pytest.mark.parametrize(
    ("curve", "norm"),
    [
        (np.ones_like(FINE), 1),
        (FINE, 1),
        (1 - FINE, 2),
        (FINE - 0.5, 1.5),
        (abs(FINE - 0.5), 3),
        (1 - abs(2 * FINE - 1), 7),
        (FINE**2, 3),
        (np.sin(2 * np.pi * FINE), 12 * np.pi),
    ],
)
def test_known_norms(curve, norm):
    assert ct.barron_norm(FINE, curve) == pytest.approx(norm, rel=1e-3)


def random_curve(seed):
    rng = np.random.default_rng(seed)
    inner = rng.choice(np.arange(1, 50), rng.integers(0, 9), replace=False) / 50
    knots = np.concatenate([[0], np.sort(inner), [1]])
    return knots, rng.uniform(-1, 1, len(knots))


@given(st.integers(0, 10**6))
def test_norm_is_the_cheapest_mix_from_a_dictionary_of_neurons(seed):
    knots, values = random_curve(seed)
    kinks, points = np.arange(-50, 101) / 50, np.arange(51) / 50
    right = (points[:, None] - kinks) / (1 + abs(kinks))
    atoms = np.maximum(np.hstack([right, -right, np.ones((51, 1))]), 0)
    cheapest = linprog(
        np.ones(2 * atoms.shape[1]), A_eq=np.hstack([atoms, -atoms]), b_eq=np.interp(points, knots, values)
    )
    assert ct.barron_norm(knots, values) == pytest.approx(cheapest.fun, rel=1e-6)


@given(st.integers(0, 10**6))
@pytest.mark.slow
def test_optimal_neurons_equal_the_curve_at_the_cost_of_its_norm(seed):
    knots, values = random_curve(seed)
    neurons = optimal_neurons(knots, values)
    assert neurons(FINE[:, None]) == pytest.approx(np.interp(FINE, knots, values), abs=1e-9)
    assert neurons.norm == pytest.approx(ct.barron_norm(knots, values))


def test_a_bounded_continuous_curve_need_not_be_barron():
    grids = [np.linspace(0, 1, segments + 1) for segments in (100, 10_000)]
    assert [ct.barron_norm(grid, np.sqrt(grid)) for grid in grids] == pytest.approx([11, 101], rel=0.05)


@pytest.mark.parametrize(
    ("knots", "values", "cause"),
    [([0, 1], [0], "equally long"), ([0, 0.5], [0, 1], "from 0 to 1"), ([0, 1], [0, np.nan], "finite")],
)
def test_a_bad_curve_is_named(knots, values, cause):
    with pytest.raises(ValueError, match=cause):
        ct.barron_norm(knots, values)
