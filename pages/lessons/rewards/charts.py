"""One reward: its neurons, its map, and the error of its approximation."""

import altair as alt

from pages.topics.continuous.curves import state_axis
from pages.topics.continuous.maps import square_axes
from pages.ui.charts.encodings import BLUE, GREY, RED, log_axis, source
from pages.ui.charts.figure import INK, template

ERROR_KINDS = ("bound, proved", "mean of all draws", "one draw, measured", "answering 0")


def _colour() -> alt.Color:
    return alt.Color("colour:N", scale=None)


@template
def neuron_bars(state_dim: int) -> alt.TopLevelMixin:
    """Table: bars (state, until, size, colour). Left of 0 stand the neurons that never bend."""
    axis = alt.Axis(
        grid=False, values=[-0.12, 0.25, 0.5, 0.75, 1], labelExpr="datum.value < 0 ? 'never' : datum.value"
    )
    title = "where the neurons bend" if state_dim == 1 else "where the neurons bend, on the diagonal"
    bars = (
        source("bars")
        .mark_rect()
        .encode(
            x=alt.X("state:Q", title=title, scale=alt.Scale(domain=[-0.2, 1], nice=False), axis=axis),
            x2="until:Q",
            y=alt.Y("size:Q", title="signed size", axis=alt.Axis(tickCount=5)),
            y2=alt.datum(0),
            color=_colour(),
        )
    )
    return alt.layer(bars, title="Its neurons: sizes add up to B")


@template
def neuron_ramps(state_dim: int) -> alt.TopLevelMixin:
    """Tables: ramps (state, value, group, colour) and total (state, value)."""
    x, y = state_axis(state_dim), alt.Y("value:Q", title="value")
    return alt.layer(
        source("ramps").mark_line(strokeWidth=1.5).encode(x=x, y=y, detail="group:N", color=_colour()),
        source("total").mark_line(color=INK, strokeWidth=4).encode(x=x, y=y),
        title="Thin: neurons that bend close together. Thick: their sum.",
    )


@template
def reward_map() -> alt.TopLevelMixin:
    """Table: cells (s1, s1_end, s2, s2_end, reward)."""
    x, y = square_axes()
    legend = alt.Legend(title=None, gradientLength=180, tickCount=4)
    shade = alt.Color("reward:Q", scale=alt.Scale(scheme="viridis"), legend=legend)
    cells = source("cells").mark_rect(aria=False).encode(x=x, x2="s1_end:Q", y=y, y2="s2_end:Q", color=shade)
    return alt.layer(cells, title="Its reward over the square")


@template
def error_chart() -> alt.TopLevelMixin:
    """Tables: errors (width, error, kind) and here (width)."""
    x = alt.X("width:Q", title="leaf width m", scale=alt.Scale(type="log", base=2), axis=alt.Axis(grid=False))
    legend = alt.Legend(title=None, orient="top", columns=2, symbolSize=400)
    kinds = list(ERROR_KINDS)
    return alt.layer(
        source("errors")
        .mark_line()
        .encode(
            x=x,
            y=alt.Y("error:Q", title="mean square error", scale=alt.Scale(type="log"), axis=log_axis()),
            color=alt.Color(
                "kind:N", scale=alt.Scale(domain=kinds, range=[RED, BLUE, BLUE, GREY]), legend=legend
            ),
            strokeDash=alt.StrokeDash(
                "kind:N", scale=alt.Scale(domain=kinds, range=[[8, 4], [2, 3], [1, 0], [1, 0]]), legend=legend
            ),
        ),
        source("here").mark_rule(opacity=0.5).encode(x=x),
    )
