"""What is measured inside a residual network."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.continuous.experiments.blocks import composition, kinks, shares
from core.continuous.networks.resnet import ResNet
from core.continuous.problems.states import diagonal

LINE = diagonal(1, 200)


def network(first, second, weights):
    """Two blocks of one neuron, each of which reads (s, 1, the sum so far)."""
    out = [[[0], [0], [weight]] for weight in weights]
    return ResNet(V=[[1, 0], [0, 1], [0, 0]], W=[[first], [second]], U=out, u=[0, 0, 1])


SIDE_BY_SIDE = network([1, -0.5, 0], [-1, 0.5, 0], (3, 1))
NESTED = network([1, -0.5, 0], [-1, 0.25, 1], (3, 1))
"""Its second neuron's input is 0.25 − s + 3 relu(s − 0.5), which is zero at 0.25 and at 0.625."""


def test_a_kink_is_where_a_neuron_switches_and_as_sharp_as_its_change_of_slope():
    first, second = kinks(NESTED, LINE)
    assert_allclose([first.place, first.bend], [[0.5], [3]])
    assert_allclose([second.place, second.bend], [[0.25, 0.625], [1, 2]])
    assert_allclose(second.places_in(kinks(SIDE_BY_SIDE, LINE)[1]), [0.5, 0.5])
    always_on = kinks(network([1, 1, 0], [1, 1, 0], (1, 1)), LINE)[1]
    assert np.isnan(second.places_in(always_on)).tolist() == [True, True]


def test_shares_follow_the_parts_sizes_and_the_zero_network_has_none():
    assert_allclose(shares(SIDE_BY_SIDE, LINE), [0, 0.75, 0.25])
    assert not shares(network([1, -0.5, 0], [-1, 0.5, 0], (0, 0)), LINE).any()


def test_one_layer_copies_a_network_exactly_unless_a_block_reads_another():
    flat, nested = (composition(net, LINE, net.values(LINE)) for net in (SIDE_BY_SIDE, NESTED))
    assert (flat.composed, flat.one_layer_error) == (False, pytest.approx(0, abs=1e-9))
    assert nested.composed and nested.error == 0 and nested.one_layer_error > 0.01
