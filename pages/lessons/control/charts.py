"""The system in motion beside its policy, and any quantity over a plane of states.

The browser plays the episode by itself: each beat moves the signal `tick`, which picks the row to show.
"""

from typing import Any, NamedTuple

import altair as alt

from pages.ui.charts.clock import BEAT, animated
from pages.ui.charts.encodings import GREY, action_colour, action_marker, source
from pages.ui.charts.figure import INK, template

SPOTS = 25
"""A click picks one of this many starts along each side."""
WORLD = "(0.4 * width)"
PLANE_LEFT = "(0.4 * width + (width > 900 ? 85 : 55))"
NOW = "datum.step == min(tick, datum.last)"
CAR = (
    "M-1,-0.25V-0.7H-0.6L-0.35,-1.1H0.35L0.6,-0.7H1V-0.25ZM-0.8,-0.25a0.25,0.25 0 1 0 "
    "0.5,0ZM0.3,-0.25a0.25,0.25 0 1 0 0.5,0Z"
)
PAUSE_STEPS = 25


class Side(NamedTuple):
    """One axis of a plane of states."""

    name: str
    low: float
    high: float


def _axes(across: Side, up: Side, left: str = "0") -> dict[str, Any]:
    span: list[Any] = [alt.ExprRef(left), alt.ExprRef("width")]
    look: dict[str, Any] = {"grid": False, "tickCount": 4, "titleLimit": 240}
    return {
        "x": alt.X(
            "x:Q",
            title=across.name,
            scale=alt.Scale(domain=across[1:], nice=False, range=span),
            axis=alt.Axis(**look),
        ),
        "y": alt.Y(
            "y:Q",
            title=up.name,
            scale=alt.Scale(domain=up[1:], nice=False),
            axis=alt.Axis(offset=alt.ExprRef(f"-{left}"), **look),
        ),
    }


def _regions(names: tuple[str, ...], axes: dict[str, Any]) -> list[alt.Chart]:
    """Tables: regions (x, x_end, y, y_end, action) and keys (x, y, action), a marker inside each region."""
    legend = alt.Legend(title=None, orient="top", columns=4, symbolOpacity=1, offset=4, labelLimit=140)
    colour = action_colour(names).legend(legend)
    return [
        source("regions")
        .mark_rect(opacity=0.5, aria=False)
        .encode(**axes, x2="x_end:Q", y2="y_end:Q", color=colour),
        source("keys")
        .mark_point(filled=True, opacity=1, size=60, tooltip=False)
        .encode(**axes, color=colour, shape=action_marker(names).legend(legend)),
    ]


def _trace(axes: dict[str, Any], colour: str) -> list[alt.Chart]:
    episode = source("episode").encode(**axes)
    start = episode.transform_filter("datum.step == 0")
    return [
        episode.mark_line(color=colour, clip=True).encode(order="step:Q", detail="turn:N"),
        start.mark_point(color=colour, size=160, opacity=1, strokeWidth=2.5, tooltip=False),
    ]


def _world(names: tuple[str, ...], car: bool) -> list[alt.Chart]:
    """Placed in pixels, from coordinates between −1 and 1."""
    radius = f"(0.45 * {WORLD})" if car else f"(0.45 * min({WORLD}, height - 50))"
    centre = {"x": alt.ExprRef(f"{WORLD} / 2"), "y": alt.ExprRef("height / 2 + 20")}
    x, y = (
        alt.ExprRef(f"{WORLD} / 2 + {radius} * datum.world_x"),
        alt.ExprRef(f"height / 2 + 20 - {radius} * datum.world_y"),
    )
    now = source("episode").transform_filter(NOW).encode(tooltip=alt.value(None))
    colour = alt.Fill("action:N", scale=action_colour(names)["scale"], legend=None)
    size = alt.ExprRef(f"pow({radius}, 2) / {9 if car else 14}")
    scenery = source("scenery")
    layers = [
        scenery.mark_line(
            color=GREY, strokeWidth=3 if car else 1.5, strokeDash=[1, 0] if car else [4, 5]
        ).encode(x=alt.value(x), y=alt.value(y), order="order:Q"),
        scenery.transform_filter("datum.goal").mark_text(x=x, y=y, dy=-30, text="goal", fontWeight="bold"),
        scenery.transform_filter("datum.goal").mark_point(
            x=x, y=y, shape="stroke", angle=90, size=1200, color=INK, opacity=1
        ),
    ]
    if car:
        body = now.mark_point(
            x=x,
            y=y,
            shape=CAR,
            angle=alt.ExprRef("datum.tilt"),
            size=size,
            stroke=INK,
            opacity=1,
            strokeWidth=1,
        )
    else:
        ends = {"x": centre["x"], "y": centre["y"], "x2": x, "y2": y}
        layers.append(
            now.mark_rule(strokeWidth=7, strokeCap="round").encode(
                **{end: alt.value(at) for end, at in ends.items()}
            )
        )
        body = now.mark_point(x=x, y=y, size=size, stroke=INK, opacity=1, strokeWidth=1)
    action_name = now.mark_text(x=centre["x"], y=alt.ExprRef("height + 20"), baseline="top").encode(
        text="action:N"
    )
    return [*layers, body.encode(fill=colour), action_name]


@template
def motion_chart(names: tuple[str, ...], across: Side, up: Side, *, car: bool, steps: int) -> dict[str, Any]:
    """Tables: those of the regions, scenery (order, world_x, world_y, goal), and episode (step, last, x, y,
    turn, action, world_x, world_y, tilt)."""
    axes = _axes(across, up, PLANE_LEFT)
    rounds = f"(data('episode')[0].last + {PAUSE_STEPS})"
    spots = (
        alt.Chart(alt.sequence(0, SPOTS**2, as_="spot"))
        .transform_calculate(
            across=f"(datum.spot % {SPOTS} + 0.5) / {SPOTS}",
            up=f"(floor(datum.spot / {SPOTS}) + 0.5) / {SPOTS}",
            x=f"{across.low} + {across.high - across.low} * (datum.across - 0.5 / {SPOTS})",
            y=f"{up.low} + {up.high - up.low} * (datum.up - 0.5 / {SPOTS})",
            x_end=f"datum.x + {(across.high - across.low) / SPOTS}",
            y_end=f"datum.y + {(up.high - up.low) / SPOTS}",
        )
        .mark_rect(opacity=0, cursor="pointer", tooltip=False, aria=False)
        .encode(**axes, x2="x_end:Q", y2="y_end:Q")
        .add_params(alt.selection_point(name="pick", fields=["across", "up"], toggle=False))
    )
    here = (
        source("episode")
        .transform_filter(NOW)
        .mark_circle(color=INK, size=130, opacity=1, tooltip=False)
        .encode(**axes)
    )
    chart = alt.layer(*_regions(names, axes), *_trace(axes, INK), here, *_world(names, car), spots)
    advance = {
        "events": BEAT,
        "update": f"playing && length(data('episode')) ? (toNumber(tick) + 1) % {rounds} : tick",
    }
    # Vega-Lite hands `on` to Vega as it is. A click plays its episode from the first step.
    rewind, play = ({"events": "click", "update": update} for update in ("0", "true"))
    slider = {"input": "range", "min": 0, "max": steps, "step": 1, "name": "Episode step "}
    params = [
        {"name": "playing", "value": True, "bind": {"input": "checkbox", "name": "Play "}, "on": [play]},
        {"name": "tick", "value": 0, "bind": slider, "on": [advance, rewind]},
    ]
    return animated(chart.to_dict(validate=False), params, playing="playing")


@template
def policy_chart(names: tuple[str, ...], across: Side, up: Side) -> alt.TopLevelMixin:
    """Tables: those of the regions, and rows (x, y), some of the log's."""
    axes = _axes(across, up)
    rows = (
        source("rows").mark_circle(color=INK, size=8, opacity=0.35, tooltip=False, aria=False).encode(**axes)
    )
    return alt.layer(*_regions(names, axes), rows)


@template
def value_chart(across: Side, up: Side) -> alt.TopLevelMixin:
    """Tables: cells (x, x_end, y, y_end, value), and episode."""
    axes = _axes(across, up)
    legend = alt.Legend(
        title="value",
        titleOrient="left",
        orient="top",
        titlePadding=10,
        gradientLength=150,
        tickCount=2,
        labelSeparation=8,
        offset=8,
    )
    shade = alt.Color("value:Q", scale=alt.Scale(scheme="viridis"), legend=legend)
    cells = source("cells").mark_rect(aria=False).encode(**axes, x2="x_end:Q", y2="y_end:Q", color=shade)
    return alt.layer(cells, *_trace(axes, "#E8352B"))
