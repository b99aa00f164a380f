"""Below the fold: how the error falls with the number of neurons, and how the neurons add up."""

import numpy as np
import pandas as pd

from pages.jobs.run_task import Results, Tasks
from pages.lessons import Tab
from pages.lessons.rewards import charts
from pages.lessons.rewards.scene import (
    NEGLIGIBLE_ERROR,
    error_of_zero,
    error_reading,
    expected_error,
    in_focus,
    leaves_task,
    measured_error,
)
from pages.settings import Values
from pages.topics.continuous.curves import line_states
from pages.topics.continuous.settings import LEAF_WIDTH, SEED
from pages.ui.charts.encodings import COLOURS, GREY
from pages.ui.charts.figure import Figure
from pages.ui.scene import Scene
from pages.ui.text import number, plain
from core.continuous.problems.barron import kink_groups
from core.continuous.problems.problem import Problem
from core.continuous.proof.bounds import leaf_bound

RAMPS = 10


def _error_figure(problem: Problem, action: int, width: int, seed: int) -> Figure:
    def errors(m: int) -> tuple[float, ...]:
        return (
            leaf_bound(problem.norms[action], m),
            expected_error(problem, action) / m,
            measured_error(problem, action, m, seed),
            error_of_zero(problem, action),
        )

    rows = [
        (m, error, kind)
        for m in LEAF_WIDTH.stops
        for kind, error in zip(charts.ERROR_KINDS, errors(m), strict=True)
        if error > NEGLIGIBLE_ERROR
    ]
    table = pd.DataFrame(rows, columns=["width", "error", "kind"])
    return charts.error_chart().fill(errors=table, here=pd.DataFrame({"width": [width]}))


def _error_table(problem: Problem, width: int, seed: int) -> str:
    rows = ["| action | norm B, exact | error, measured | bound, proved |", "|---|---|---|---|"]
    for action, (name, norm) in enumerate(zip(problem.names, problem.norms, strict=True)):
        error = error_reading(measured_error(problem, action, width, seed))
        rows.append(
            f"| {plain(name)} | {number(norm, 4)} | {error} | {error_reading(leaf_bound(norm, width))} |"
        )
    return "\n".join(rows)


def _error_finding(problem: Problem, action: int, width: int) -> str:
    average = error_reading(expected_error(problem, action) / width)
    bound, zero = error_reading(leaf_bound(problem.norms[action], width)), error_of_zero(problem, action)
    said = f"An average draw of these neurons errs by {average}. The proved bound is 16B²/m = {bound}"
    if bound.value > zero:
        return f"{said}, which is vacuous: answering 0 errs by {error_reading(zero)}."
    return f"{said}."


@leaves_task
def _error_scene(problem: Problem, action: int, width: int, seed: int) -> Scene:
    return Scene(
        {"the error against m": _error_figure(problem, action, width, seed)},
        _error_finding(problem, action, width),
        height=340,
        aside=[_error_table(problem, width, seed)],
    )


def _error_tasks(values: Values) -> Tasks:
    return {"errors": _error_scene(*in_focus(values), values[LEAF_WIDTH], values[SEED])}


@leaves_task
def _ramps_figure(problem: Problem, action: int) -> Figure:
    states = line_states(problem)
    ramps = np.array([group(states) for group in kink_groups(problem.neurons(action), RAMPS)])
    groups = np.repeat(np.arange(RAMPS + 1), len(states))
    return charts.neuron_ramps(problem.state_dim).fill(
        ramps=pd.DataFrame(
            {
                "state": np.tile(states[:, 0], RAMPS + 1),
                "value": ramps.ravel(),
                "group": groups,
                "colour": np.where(groups < RAMPS, COLOURS[action], GREY),
            }
        ),
        total=pd.DataFrame({"state": states[:, 0], "value": ramps.sum(axis=0)}),
    )


def _neurons(values: Values, results: Results) -> Scene:
    return Scene(
        {"the neurons, added up": results["ramps"]},
        "Drawing $m$ neurons, each in proportion to its size, is a Monte Carlo estimate of this sum: "
        "its squared error falls as $1/m$ in any dimension. These draws are the max tree's leaves.",
    )


def tabs(values: Values) -> dict[str, Tab]:
    """Return the page's tabs."""
    return {
        "error": Tab(lambda values, results: results["errors"], _error_tasks),
        "neurons": Tab(_neurons, lambda values: {"ramps": _ramps_figure(*in_focus(values))}),
    }
