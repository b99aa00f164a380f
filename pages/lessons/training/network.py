"""The view of one action's network: its blocks, their kinks, and what composing them adds."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pages.lessons.training.charts import network_chart
from pages.topics.continuous.curves import line_states
from pages.ui.charts.encodings import COLOURS
from pages.ui.charts.figure import Figure
from pages.ui.scene import Numbers, Reading, share, whole
from pages.ui.text import number, percent, plain
from core.cache import remember
from core.continuous.experiments import blocks
from core.continuous.experiments.assessment import block_outputs, truth_on_cube
from core.continuous.problems.problem import Problem
from core.continuous.problems.states import Array
from core.continuous.solutions.optimal import optimal_on_diagonal
from core.continuous.training import Checkpoint, Run
from core.continuous.training.schedule import depth
from core.evidence import TWOFOLD, compare

KINK_COLUMNS = ["box", "state", "began", "lane", "weight"]
EXPLANATION = (
    "Each action has a network like this one. A *neuron* is a ramp: flat on one side of its *kink*, and "
    "sloping on the other. A *block* adds up its neurons into a curve, and adds that to the sum on the *skip "
    "path*. A larger dot is a sharper kink. A part's *share* is how much its curve varies over all states, "
    "out of the total for all parts. The curves have one scale, and each is centred in its box."
)


@remember
def truth_on_line(problem: Problem) -> Array:
    """Return Q* at `line_states`. Shape: (states, actions)."""
    return optimal_on_diagonal(problem, line_states(problem)[:, 0])


def error_reading(error: float) -> Reading:
    """Return a relative error as a percentage, which is enormous once a run has diverged."""
    return share(error) if error < 100 else Reading(100 * error, f"{number(100 * error, 2)}%")


@remember
def _shares(problem: Problem, point: Checkpoint, action: int) -> Array:
    return blocks.shares(point.q.networks[action], truth_on_cube(problem)[0])


@remember
def _composition(problem: Problem, point: Checkpoint, action: int) -> blocks.Composition:
    states, truth = truth_on_cube(problem)
    return blocks.composition(point.q.networks[action], states, truth[:, action])


def _curves(names: list[str], outputs: Array, truth: Array) -> pd.DataFrame:
    """Return the parts' `outputs`, and their sum beside `truth`. Each is centred, and all have one scale."""
    values = np.vstack([outputs, outputs.sum(axis=0)])
    truths = np.vstack([np.full_like(outputs, np.nan), truth])
    drawn = np.hstack([values, truths])
    low, high = np.nanmin(drawn, axis=1, keepdims=True), np.nanmax(drawn, axis=1, keepdims=True)
    middle, span = (low + high) / 2, float((high - low).max()) or 1.0
    box = np.repeat(np.arange(len(values), dtype=np.int8), len(truth))
    return pd.DataFrame(
        {
            "box": box,
            "part": pd.Categorical.from_codes(box.tolist(), pd.Index(names)),
            "state": np.tile(np.linspace(0, 1, len(truth)), len(values)),
            "value": values.ravel(),
            "level": (0.5 + (values - middle) / span).ravel().astype(np.float32),
            "true_level": (0.5 + (truths - middle) / span).ravel().astype(np.float32),
        }
    )


def _kinks(line: Array, first: Checkpoint, point: Checkpoint, action: int) -> pd.DataFrame:
    net = point.q.networks[action]
    pairs = zip(blocks.kinks(net, line), blocks.kinks(first.q.networks[action], line), strict=True)
    rows = [
        (box, *kink)
        for box, (now, then) in enumerate(pairs, start=1)
        for kink in zip(
            now.place, now.places_in(then), (now.neuron + 0.5) / net.size.m, now.bend, strict=True
        )
    ]
    table = pd.DataFrame(rows, columns=KINK_COLUMNS, dtype=float)
    return table.assign(weight=table["weight"] / (table["weight"].max() or 1.0))


@remember
def figure(problem: Problem, action: int, first: Checkpoint | None, point: Checkpoint | None) -> Figure:
    """Return the network of `action` (from 0) at `point`, with its kinks' moves since the checkpoint `first`.

    Without checkpoints it shows the zero function, where every run starts.
    """
    line, count = line_states(problem), depth(problem.actions)
    if first and point:
        outputs, shares = block_outputs(point.q.networks[action], line), _shares(problem, point, action)
        kinks = _kinks(line, first, point, action)
    else:
        outputs, shares = np.zeros((count + 1, len(line))), np.zeros(count + 1)
        kinks = pd.DataFrame(columns=KINK_COLUMNS, dtype=float)
    names = ["straight line", *(f"block {block + 1}" for block in range(count)), "their sum"]
    parts = pd.DataFrame(
        {
            "box": range(len(names)),
            "part": names,
            "detail": [*(f"share {percent(round(one, 2))}" for one in shares), "band: true Q*"],
            "axis": ["state, 0 to 1" if problem.state_dim == 1 else "corner to corner", *[""] * (count + 1)],
        }
    )
    curves = _curves(names, outputs, truth_on_line(problem)[:, action])
    drawn = network_chart(count, COLOURS[action]).fill(parts=parts, curves=curves, kinks=kinks)
    return replace(
        drawn.headed(began="state at step 0", **dict.fromkeys(("level", "true_level", "lane", "parts"))),
        alt=f"One action's network: a straight line and {count} blocks of neurons add up along a skip path.",
    )


def numbers(run: Run, action: int) -> Numbers:
    """Return the size of the last network of `action`, and what was measured of it over the whole cube."""
    point, size = run.history[-1], run.q.networks[action].size
    found = _composition(run.problem, point, action)
    return {
        "blocks": whole(size.L),
        "neurons": whole(size.L * size.m),
        "largest_share": share(_shares(run.problem, point, action)[1:].max()),
        "action_error": error_reading(found.error),
        "one_layer_error": error_reading(found.one_layer_error),
    }


def _gain(found: blocks.Composition) -> str:
    if compare(found.error, found.one_layer_error, margin=TWOFOLD) == "lower":
        return "matters here"
    return {"lower": "helps somewhat", "no clear difference": "adds little here", "higher": "does not help"}[
        compare(found.error, found.one_layer_error)
    ]


def finding(run: Run, action: int) -> str:
    """Say what the last network of `action` gains from blocks that read each other."""
    found, said = _composition(run.problem, run.history[-1], action), numbers(run, action)
    error = (
        f"The value of {plain(run.problem.names[action])} is **{said['action_error']}** from the true Q\\*"
    )
    if not found.composed:
        return (
            f"**No block builds on another.** {error} (measured), and the {said['neurons']} neurons act as "
            "one layer."
        )
    return (
        f"**Letting each block build on the last {_gain(found)}.** {error}. With the same {said['neurons']} "
        f"neurons side by side in one layer, it is **{said['one_layer_error']}** (both measured)."
    )


def explanation(problem: Problem) -> str:
    """Return a paragraph on how to read the figure."""
    if problem.state_dim == 1:
        return EXPLANATION
    return f"{EXPLANATION} They follow the diagonal from corner to corner, so only kinks that cross it show."
