import itertools

import numpy as np
import pytest
from hypothesis import given

from tests.strategies import seeds
from core import continuous as ct


def random_weights(seed, d=3, skip=4, widths=(2, 3)):
    normal = np.random.default_rng(seed).normal
    return {
        "V": normal(size=(skip, d)),
        "W": [normal(size=(m, skip)) for m in widths],
        "U": [normal(size=(skip, m)) for m in widths],
        "u": normal(size=skip),
    }


@given(seeds)
def test_forward_pass_is_equation_2(seed):
    weights, x = random_weights(seed), np.random.default_rng(seed).random(3)
    h = weights["V"] @ x
    for W, U in zip(weights["W"], weights["U"], strict=True):
        h = h + U @ np.maximum(W @ h, 0)
    assert np.asarray(ct.ResNet(**weights)(x[None])) == pytest.approx([weights["u"] @ h])


@given(seeds)
def test_path_norm_sums_every_route_with_three_for_each_relu(seed):
    weights, total = random_weights(seed), 0
    for route in itertools.product((False, True), repeat=2):
        paths = abs(weights["V"])
        for through, W, U in zip(route, weights["W"], weights["U"], strict=True):
            paths = 3 * abs(U) @ abs(W) @ paths if through else paths
        total += (abs(weights["u"]) @ paths).sum()
    assert ct.path_norm(ct.ResNet(**weights)) == pytest.approx(total)


@given(seeds)
def test_a_q_network_stacks_values_and_sums_path_norms(seed):
    networks = [ct.ResNet(**random_weights(seed + action)) for action in range(3)]
    q, states = ct.QNetwork(networks), np.random.default_rng(seed).random((5, 2))
    assert q(states)[:, 1] == pytest.approx(np.asarray(networks[1](np.c_[states, np.ones(5)])))
    assert ct.path_norm(q) == pytest.approx(sum(map(ct.path_norm, networks)))
    assert abs(q(states)).max() <= ct.path_norm(q)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"u": np.ones(3)}, "V and u"), ({"W": []}, "each block"), ({"U": [np.ones((4, 2))] * 2}, r"U\[1\]")],
)
def test_mismatched_shapes_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        ct.ResNet(**random_weights(0) | change)
