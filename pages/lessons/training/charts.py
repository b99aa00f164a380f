"""The network as a diagram, with each part's curve inside its box.

The skip path runs from left to right, or from top to bottom in a narrow chart. So the marks are placed in
pixels, by expressions in the chart's width and height.
"""

from typing import Any

import altair as alt

from pages.ui.charts.encodings import GREY, source
from pages.ui.charts.figure import INK, template

KEY = ("Curves: what each part adds, state by state.", "Dots: the neurons' kinks. Tails: their moves.")
CURVE_SHARE = 0.68
"""Of a box's height. The kinks have the rest, with a lane for each neuron."""


def _either(wide: str | float, narrow: str | float) -> str:
    return f"(width > 600 ? {wide} : {narrow})"


PATH_X, PATH_Y = 11, "(height - 38)"


def _in_boxes(table: str, boxes: int) -> alt.Chart:
    """Return a chart of `table`, with the edges of the box that each row's `box` counts from 0."""
    column, row = f"width / {boxes}", f"(height - 24) / {boxes}"
    chart: alt.Chart = source(table).transform_calculate(
        left=_either(f"datum.box * {column} + 5", 40),
        right=_either(f"(datum.box + 1) * {column} - 5", "width - 92"),
        top=_either(48, f"24 + datum.box * {row} + 2"),
        bottom=_either("height - 78", f"24 + (datum.box + 1) * {row} - 2"),
    )
    return chart


def _across(share: str | float) -> str:
    return f"datum.left + (datum.right - datum.left) * ({share})"


def _down(share: str | float) -> str:
    return f"datum.top + (datum.bottom - datum.top) * ({share})"


def _at(chart: alt.Chart, x: str, y: str, x2: str = "", y2: str = "") -> alt.Chart:
    """Place the marks at these expressions, in pixels."""
    chart = chart.transform_calculate(x=x, y=y).encode(x=alt.X("x:Q", scale=None), y=alt.Y("y:Q", scale=None))
    return chart.transform_calculate(x2=x2, y2=y2).encode(x2="x2:Q", y2="y2:Q") if x2 else chart


def _on_path(share: float) -> tuple[str, str]:
    """Return the point of the skip path that is level with this share of a box's side."""
    return _either(_across(share), PATH_X), _either(PATH_Y, _down(share))


def _on_box(share: float) -> tuple[str, str]:
    """Return the point at this share of the side of a box that faces the skip path."""
    return _either(_across(share), "datum.left"), _either("datum.bottom", _down(share))


def _wiring(parts: alt.Chart, boxes: int) -> list[alt.Chart]:
    """Every box reads from the skip path, and all but the last add to it."""
    adding, last = (parts.transform_filter(f"datum.box {sign} {boxes - 1}") for sign in ("<", "=="))
    start, reads, adds = (_either(8, PATH_X), _either(PATH_Y, 9)), 0.25, 0.75
    tip_x, tip_y = _on_box(reads)
    arrow: dict[str, Any] = {"shape": "triangle-up", "angle": alt.ExprRef(_either(0, 90)), "opacity": 1}
    return [
        _at(last, *start, *_on_path(reads)).mark_rule(color=GREY, strokeWidth=7, strokeCap="round"),
        _at(parts, *_on_path(reads), *_on_box(reads)).mark_rule(color=GREY, strokeWidth=2),
        _at(adding, *_on_path(adds), *_on_box(adds)).mark_rule(color=GREY, strokeWidth=2),
        _at(parts, f"{tip_x} - {_either(0, 5)}", f"{tip_y} + {_either(5, 0)}").mark_point(
            filled=True, color=GREY, size=110, **arrow
        ),
        _at(adding, *_on_path(adds)).mark_circle(size=400, color=INK, opacity=1),
        _at(adding, *_on_path(adds)).mark_text(text="+", color=alt.ExprRef("background"), fontWeight="bold"),
        _at(last, *start).mark_circle(size=200, color=INK, opacity=1),
        _at(last, _either(0, 26), _either("height - 12", 9))
        .mark_text(align="left")
        .encode(text=alt.value("The skip path carries the state and the sum so far.")),
    ]


def _labels(parts: alt.Chart) -> list[alt.Chart]:
    x, align = _either(_across(0.5), "datum.right + 6"), alt.ExprRef(_either("'center'", "'left'"))
    return [
        _at(parts, x, _either(12, f"{_down(0.5)} - 9"))
        .mark_text(align=align, fontWeight="bold")
        .encode(text="part:N"),
        _at(parts, x, _either(34, f"{_down(0.5)} + 9")).mark_text(align=align).encode(text="detail:N"),
        _at(parts, _across(0.5), "datum.bottom - 10")
        .mark_text(fontStyle="italic", limit=alt.ExprRef("datum.right - datum.left"))
        .encode(text="axis:N"),
    ]


@template
def network_chart(blocks: int, colour: str) -> alt.TopLevelMixin:
    """A box for the linear part, one for each block, and one for their sum, along the skip path.

    Tables: parts (box, part, detail, axis), curves (box, state, level, true_level), and kinks (box, state,
    began, lane, weight). A level, a lane and a weight each run from 0 to 1.
    """
    boxes = blocks + 2
    parts, curves, kinks = (_in_boxes(table, boxes) for table in ("parts", "curves", "kinks"))
    state, lane = _across("datum.state"), _down(f"{CURVE_SHARE} + {0.95 - CURVE_SHARE} * datum.lane")

    def curve(level: str) -> alt.Chart:
        height = _down(f"0.05 + {CURVE_SHARE - 0.1} * (1 - datum.{level})")
        known = curves.transform_filter(f"isValid(datum.{level}) && isFinite(datum.{level})")
        return _at(known, state, height).encode(detail="box:N")

    moved = kinks.transform_filter("isValid(datum.began) && isFinite(datum.began)")
    dots = _at(kinks, state, lane).transform_calculate(area=f"{_either(1, 0.5)} * (10 + 70 * datum.weight)")
    chart: alt.LayerChart = alt.layer(
        *_wiring(parts, boxes),
        _at(parts, "datum.left", "datum.top", "datum.right", "datum.bottom").mark_rect(
            cornerRadius=6, fill=GREY, fillOpacity=0.1, stroke=GREY
        ),
        curve("true_level").mark_line(color=colour, strokeWidth=8, opacity=0.3, strokeJoin="round"),
        curve("level").mark_line(color=colour, strokeJoin="round"),
        _at(moved, _across("datum.began"), lane, state, lane).mark_rule(color=INK, opacity=0.6),
        dots.mark_circle(color=INK, opacity=0.75).encode(size=alt.Size("area:Q", scale=None)),
        *_labels(parts),
        title=alt.Title(alt.ExprRef(_either(repr(" ".join(KEY)), repr(list(KEY))))),
    ).configure_mark(tooltip=None, aria=False)
    return chart
