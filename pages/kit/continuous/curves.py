"""Action values along a line of states, with policies as strips beneath."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.continuous.problems.problem import Problem
from core.continuous.problems.rewards import spaced_homes
from core.continuous.problems.states import Array, Indices, diagonal
from pages.kit.charts.encodings import action_colour, action_marker, source
from pages.kit.charts.figure import Figure, template

STRIP = 26
"""Pixels from one policy strip to the next."""


def state_axis(state_dim: int, **options: Any) -> alt.X:
    title = "state s" if state_dim == 1 else "z, along the diagonal s = (z, …, z)"
    axis = alt.Axis(grid=False, tickCount=5, **options)
    return alt.X("state:Q", title=title, scale=alt.Scale(domain=[0, 1]), axis=axis)


def _strip_layers(names: tuple[str, ...], labels: tuple[str, ...]) -> list[alt.Chart]:
    layers = []
    for row, label in enumerate(labels):
        top = f"height + {6 + row * STRIP}"
        middle = alt.ExprRef(f"{top} + {STRIP / 2 - 1}")
        band = source("policies").transform_filter(alt.datum.policy == label)
        layers += [
            band.mark_rect(y=alt.ExprRef(top), y2=alt.ExprRef(f"{top} + {STRIP - 3}"), opacity=0.45).encode(
                x="state:Q", x2="until:Q", color=action_colour(names)
            ),
            band.transform_filter("datum.until - datum.state > 0.025")
            .transform_calculate(state="(datum.state + datum.until) / 2")
            .mark_point(y=middle, filled=True, opacity=1)
            .encode(x="state:Q", color=action_colour(names), shape=action_marker(names)),
            band.transform_filter("datum.state == 0")
            .mark_text(x=-6, y=middle, align="right", baseline="middle")
            .encode(text="policy:N"),
        ]
    return layers


@template
def action_curves(
    names: tuple[str, ...],
    state_dim: int,
    *,
    title: str,
    value: str,
    policies: tuple[str, ...] = (),
    notes: bool = False,
) -> alt.TopLevelMixin:
    """Each action's `line` as a thin line, over its `band` as a wide pale one.

    Tables: curves (state, action, line, band, marked), and policies (policy, state, until, action)
    with one strip for each label in `policies`. With `notes`, a `note` column labels the markers.
    """
    x = state_axis(state_dim, offset=len(policies) * STRIP + 4 if policies else 0)
    curves = source("curves").encode(x=x, color=action_colour(names))
    y = alt.Y("line:Q", title=value, scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=5))
    return alt.layer(
        curves.mark_line(strokeWidth=8 if len(names) <= 8 else 4, opacity=0.3).encode(y="band:Q"),
        curves.mark_line().encode(y=y),
        curves.transform_filter("datum.marked")
        .mark_point(filled=True, opacity=1, size=110)
        .encode(y=y, shape=action_marker(names)),
        *(
            [
                curves.transform_filter("datum.note")
                .mark_text(dy=-15, fontWeight="bold")
                .encode(y=y, text="note:N")
            ]
            if notes
            else []
        ),
        *_strip_layers(names, policies),
        title=alt.Title(title, limit=alt.ExprRef("width + 100")),
    )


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
