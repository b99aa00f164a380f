"""Bounds and measurements on one log scale."""

import json
from collections.abc import Mapping
from typing import Any

import altair as alt

from pages.ui.charts.encodings import BLUE, GREY, RED, label, log_axis, source
from pages.ui.charts.figure import template

PROVED, MEASURED = "proved", "measured"
ROW_LABELS = {
    "Theorem 3.2": "theorem's bound",
    "zero network": "answering 0",
    "constructed": "proof's network",
    "trained": "trained network",
}
"""Plain words for some of the ruler's rows."""


def _along(field: str, title: str) -> alt.X:
    """The axis leaves a margin on the right for the last point's label."""
    span: list[Any] = [14, alt.ExprRef("width - (width > 900 ? 260 : width > 400 ? 175 : 72)")]
    scale = alt.Scale(type="log", nice=False, range=span)
    return alt.X(f"{field}:Q", title=title, scale=scale, axis=log_axis(grid=False, tickCount=8))


def _rows(labels: Mapping[str, str]) -> alt.Y:
    text = f"{json.dumps(labels)}[datum.value] || datum.value"
    axis = alt.Axis(title=None, grid=True, ticks=False, domain=False, labelLimit=400, labelExpr=text)
    return alt.Y("row:N", sort=None, axis=axis, scale=alt.Scale(type="point", padding=0.55))


def _points() -> alt.Chart:
    legend = alt.Legend(title=None, orient="top", direction="horizontal", offset=4)
    kinds = [PROVED, MEASURED]
    points: alt.Chart = (
        source("rows")
        .transform_filter("datum.value > 0")
        .mark_point(filled=True, opacity=1, size=260)
        .encode(
            color=alt.Color("kind:N", scale=alt.Scale(domain=kinds, range=[RED, BLUE]), legend=legend),
            shape=alt.Shape(
                "kind:N", scale=alt.Scale(domain=kinds, range=["diamond", "circle"]), legend=legend
            ),
            tooltip=["row:N", "kind:N", alt.Tooltip("value:Q", format=".3~g")],
        )
    )
    return points


def _labels(x: alt.X, y: alt.Y) -> list[alt.Chart]:
    """A narrow chart leaves out the notes."""
    rows = source("rows").transform_calculate(text="datum.label + (width > 400 ? datum.note : '')")
    return label(rows.encode(x=x, y=y, text="text:N"), align="left", dx=14)


@template
def ruler_chart() -> alt.TopLevelMixin:
    """Tables: rows (row, kind, value, label, note, label_at), and frame (zero, low, high)."""
    x, y = _along("label_at", "Bellman loss (less is better)"), _rows(ROW_LABELS)
    frame = source("frame").transform_fold(["low", "high"], as_=["end", "label_at"])
    zero = source("frame").transform_filter("datum.zero > 0").encode(x="zero:Q")
    return alt.layer(
        frame.mark_point(opacity=0, tooltip=False, aria=False).encode(x=x),
        zero.mark_rect(x2=alt.ExprRef("width"), color=GREY, opacity=0.14, tooltip=False),
        zero.mark_rule(color=GREY, opacity=0.6),
        zero.mark_text(y=0, dy=-6, align="right", baseline="bottom", fontStyle="italic").encode(
            x=alt.value(alt.ExprRef("width")),
            text=alt.value(alt.ExprRef("width > 520 ? 'shaded: worse than answering 0' : ''")),
        ),
        *_labels(x, y),
        _points().encode(x="value:Q", y=y),
    )


@template
def ladder_chart() -> alt.TopLevelMixin:
    """Table: rows, as for the ruler, with a measured and a proved row for each step."""
    x, y = _along("label_at", "size of the quantity"), _rows({})
    spans = source("rows").transform_filter("datum.value > 0")
    return alt.layer(
        spans.mark_line(color=GREY, strokeWidth=3, tooltip=False).encode(x="value:Q", y=y, detail="row:N"),
        *_labels(x, y),
        _points().encode(x="value:Q", y=y),
    )
