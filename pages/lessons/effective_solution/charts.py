"""The gap between Q* and f* against Δt, and the flow."""

import altair as alt

from pages.kit.charts.encodings import BLUE, RED, action_colour, action_marker, log_axis, source
from pages.kit.charts.figure import INK, template

HOLDS = ("γ held", "horizon held")
KINDS = ("measured", "proved bound")


@template
def gap_chart() -> alt.TopLevelMixin:
    """Tables: gaps (dt, gap, hold, kind) and here (dt)."""
    x = alt.X("dt:Q", title="step size Δt", scale=alt.Scale(type="log"), axis=log_axis())
    legend = alt.Legend(title=None, orient="top", columns=1)
    gaps = source("gaps").encode(
        x=x,
        y=alt.Y("gap:Q", title="(1 − γ) · largest |Q* − f*|", scale=alt.Scale(type="log"), axis=log_axis()),
        color=alt.Color("hold:N", scale=alt.Scale(domain=list(HOLDS), range=[BLUE, RED]), legend=legend),
    )
    dash = alt.StrokeDash(
        "kind:N",
        scale=alt.Scale(domain=list(KINDS), range=[[1, 0], [6, 4]]),
        legend=alt.Legend(title=None, orient="top", columns=1, symbolStrokeColor=INK, symbolSize=400),
    )
    return alt.layer(
        gaps.mark_line().encode(strokeDash=dash),
        gaps.transform_filter(alt.datum.kind == KINDS[0]).mark_point(filled=True, opacity=1),
        source("here").mark_rule(opacity=0.5).encode(x=x),
    )


@template
def flow_chart(names: tuple[str, ...], coordinate: str) -> alt.TopLevelMixin:
    """Tables: paths and steps (time, state, action), and halves, the same after each half step."""
    position = {
        "x": alt.X("time:Q", title="time t", axis=alt.Axis(tickCount=5)),
        "y": alt.Y("state:Q", title=coordinate, scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=5)),
    }
    return alt.layer(
        source("paths").mark_line().encode(**position, color=action_colour(names)),
        source("halves").mark_point(size=300, color=INK, strokeWidth=1.2, opacity=0.7).encode(**position),
        source("steps")
        .mark_point(filled=True, opacity=1, size=90)
        .encode(**position, color=action_colour(names), shape=action_marker(names)),
        title="Markers: whole steps. Rings: half steps.",
    )
