"""Inside a residual network: what each block adds, where its neurons bend, and what composing them gains."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..problems.states import Array, Indices, with_bias
from ..solutions.policies import relative_error
from .assessment import block_outputs

if TYPE_CHECKING:
    from ..networks.resnet import ResNet

RIDGE = 1e-13
"""As a share of the features' mean square. It only keeps dead and repeated neurons from spoiling a solve."""
ROUNDING = 1e-7
"""Two functions that are nearer than this share of their size count as one."""


def _neuron_inputs(net: "ResNet", states: Array) -> list[Array]:
    """Return what goes into each block's ReLUs at `states` (n, state_dim). Each has shape (n, m)."""
    streams = net.streams(with_bias(states))
    return [(stream @ W.T).numpy() for stream, W in zip(streams, net.W, strict=False)]


def shares(net: "ResNet", states: Array) -> Array:
    """Return the share of the linear part, and then of each block, in shaping `net`. Shape: (L + 1,).

    A share is the part's standard deviation over `states`, divided by the sum of them all. The shares add up
    to 1, unless every part is constant: then they are 0.
    """
    spreads: Array = block_outputs(net, states).std(axis=1)
    return spreads / (float(spreads.sum()) or 1.0)


class Kinks(NamedTuple):
    """Where one block's neurons switch on or off along a line of states. A neuron may have none, or many."""

    neuron: Indices
    place: Array
    """From 0 at the line's start to 1 at its end."""
    bend: Array
    """By how much the slope of the block's output changes there."""

    def places_in(self, earlier: "Kinks") -> Array:
        """Return the nearest place at which each kink's neuron bent `earlier`, or NaN if it did not."""
        found = np.full(len(self.place), np.nan)
        for index, (neuron, place) in enumerate(zip(self.neuron, self.place, strict=True)):
            if len(own := earlier.place[earlier.neuron == neuron]):
                found[index] = own[np.abs(own - place).argmin()]
        return found


def kinks(net: "ResNet", line: Array) -> list[Kinks]:
    """Return each block's kinks along `line` (n, state_dim), whose states are evenly spaced."""
    found, gaps = [], len(line) - 1
    for inputs, U in zip(_neuron_inputs(net, line), net.U, strict=True):
        neuron, gap = np.nonzero(np.diff(inputs.T > 0))
        before, after = inputs[gap, neuron], inputs[gap + 1, neuron]
        bend = np.abs((net.u @ U).numpy()[neuron] * (after - before)) * gaps
        found.append(Kinks(neuron, (gap + before / (before - after)) / gaps, bend))
    return found


def one_layer_copy(net: "ResNet", states: Array) -> Array:
    """Return the values at `states` (n, state_dim) of a copy of `net` in which no block reads another.

    Each neuron's input is replaced by the nearest affine function of the state. The output weights are then
    fitted to `net`'s own values, by least squares. The copy is exact if no block read another. Shape: (n,).
    """
    x = with_bias(states)
    inputs = x @ (np.linalg.pinv(x) @ np.hstack(_neuron_inputs(net, states)))
    features = np.hstack([x, np.maximum(inputs, 0)])
    gram = features.T @ features
    gram += RIDGE * gram.diagonal().mean() * np.eye(len(gram))
    values: Array = features @ np.linalg.solve(gram, features.T @ net.values(states))
    return values


class Composition(NamedTuple):
    """The relative L² errors of a network and of its `one_layer_copy`, and whether the two differ at all."""

    error: float
    one_layer_error: float
    composed: bool


def composition(net: "ResNet", states: Array, truth: Array) -> Composition:
    """Measure what composing its blocks gains `net`, against the values `truth` (n,) at `states`."""
    values, copy = net.values(states), one_layer_copy(net, states)
    return Composition(
        relative_error(values, truth), relative_error(copy, truth), relative_error(copy, values) > ROUNDING
    )
