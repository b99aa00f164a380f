"""Action values on the diagonal of the cube, as the figure that most of the paper's pages open on."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from core.continuous.problem import Problem
from core.continuous.rewards import spaced_homes
from core.continuous.states import Array, Indices, diagonal
from pages.charts.curves import action_curves
from pages.charts.figure import Figure

POINTS = 161


def line_states(problem: Problem) -> Array:
    """Where `curves_figure` expects its values."""
    return diagonal(problem.state_dim, POINTS)


def runs(actions: Indices) -> tuple[Indices, Indices]:
    """Where each stretch of one action starts and stops."""
    starts = np.flatnonzero(np.diff(actions, prepend=-1))
    return starts, np.append(starts[1:], len(actions))


def _strips(names: Array, z: Array, policies: Mapping[str, Array]) -> pd.DataFrame:
    edges = np.concatenate([[0.0], (z[1:] + z[:-1]) / 2, [1.0]])
    rows = []
    for label, values in policies.items():
        best = values.argmax(axis=1)
        rows += [(label, edges[i], edges[j], names[best[i]]) for i, j in zip(*runs(best), strict=True)]
    return pd.DataFrame(rows, columns=["policy", "state", "until", "action"])


def curves_figure(
    problem: Problem,
    *,
    line: Array,
    band: Array | None,
    title: str,
    value: str,
    policies: Mapping[str, Array] | None = None,
    notes: Sequence[str] = (),
) -> Figure:
    """`line` over `band`, with a greedy policy's strip for each of `policies`.

    All are (states, actions), at `line_states`. The title should say what the lines and the bands are.
    `notes` label the actions' markers.
    """
    z = np.linspace(0.0, 1.0, POINTS)
    names = np.array(problem.names)
    homes = spaced_homes(problem.actions)
    marked = np.arange(len(z)) == np.searchsorted(z, homes)[:, None]
    tables = {
        "curves": pd.DataFrame(
            {
                "action": np.repeat(names, len(z)),
                "state": np.tile(z, len(names)),
                "line": line.T.ravel(),
                "band": np.nan if band is None else band.T.ravel(),
                "marked": marked.ravel(),
            }
        )
    }
    if notes:
        tables["curves"]["note"] = np.where(marked, np.array(notes)[:, None], "").ravel()
    if policies:
        tables["policies"] = _strips(names, z, policies)
    chart = action_curves(
        problem.names,
        problem.state_dim,
        title=title,
        value=value,
        policies=tuple(policies or ()),
        notes=bool(notes),
    )
    return chart.fill(**tables)
