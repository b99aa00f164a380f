"""The lock, one guess at it, its error matrix as a product, and the matrix's singular values."""

import base64
import io

import altair as alt
import numpy as np
from PIL import Image, ImageColor

from pages.ui.charts.encodings import BLUE, GREEN, GREY, ORANGE, RED, log_axis, source
from pages.ui.charts.figure import INK, template
from pages.ui.charts.series import top_legend
from core.episodic.arrays import Floats
from core.episodic.worlds.lock_errors import RANK_TOLERANCE

TITLE_IN_TABLE = alt.ExprRef("length(data('cells')) ? split(data('cells')[0].title, '|') : ''")
"""A title that changes with no change to the spec, so that the browser updates the chart in place."""
MOVES = ("stay or jump", "best route", "fall")
OUTCOMES = ("stay", "jump", "fall")
ZERO_LEVEL = RANK_TOLERANCE / 100
"""Where singular values that are only rounding are drawn."""


def picture(matrix: Floats, positive: str = RED) -> str:
    """Return a PNG's address, with a pixel for each entry: a browser takes seconds over as many marks.

    Opacity is the cube root of an entry's relative size, so that the policies that mostly fall still show.
    """
    pixels = np.where(matrix[..., None] > 0, *(ImageColor.getcolor(hue, "RGBA") for hue in (positive, BLUE)))
    pixels[..., 3] = 255 * np.cbrt(np.abs(matrix) / max(np.abs(matrix).max(), RANK_TOLERANCE))
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, "PNG", compress_level=3)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


@template
def product_chart() -> alt.TopLevelMixin:
    """Tables: blocks (left, right, top, bottom, picture, halves) and labels (x, y, text), on the unit square.

    With `halves`, the upper rows are named as those that steer and the lower as those that fall.
    """

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", scale=alt.Scale(domain=[0, 1]), axis=None)

    def y(field: str) -> alt.Y:
        axis = alt.Axis(
            values=alt.ExprRef("length(data('blocks')) && data('blocks')[0].halves ? [0.275, 0.625] : []"),
            labelExpr="datum.value < 0.5 ? 'gets through' : 'falls'",
            labelAngle=-90,
            labelAlign="center",
            labelBaseline="bottom",
            ticks=False,
            grid=False,
            title="one row for each policy",
        )
        return alt.Y(f"{field}:Q", scale=alt.Scale(domain=[1, 0]), axis=axis)

    blocks = source("blocks").encode(x=x("left"), x2="right:Q", y=y("top"), y2="bottom:Q")
    return alt.layer(
        blocks.mark_image(aspect=False, smooth=False, aria=False).encode(url="picture:N"),
        blocks.mark_rect(filled=False, stroke=GREY, strokeWidth=1),
        source("labels")
        .mark_text(lineBreak="\n", baseline="middle")
        .encode(x=x("x"), y=y("y"), text="text:N"),
        title="Orange: the guess is too high. Blue: too low.",
    )


@template
def spectrum_chart() -> alt.TopLevelMixin:
    """Tables: spectrum (index, singular_value) and rank (rank, text)."""
    x = alt.X("index:Q", title="in order of size", axis=alt.Axis(tickCount=4, tickMinStep=1, grid=False))
    axis = log_axis(values=[ZERO_LEVEL, 1e-8, 1e-4, 1])
    axis["labelExpr"] = f"datum.value < {RANK_TOLERANCE} ? '0' : {axis['labelExpr']}"
    y = alt.Y("shown:Q", title=None, scale=alt.Scale(type="log", domain=[ZERO_LEVEL / 5, 300]), axis=axis)
    edge = source("rank").transform_calculate(index="datum.rank + 0.5").encode(x=x)
    return alt.layer(
        source("spectrum")
        .transform_calculate(
            shown=f"datum.singular_value > {RANK_TOLERANCE} ? datum.singular_value : {ZERO_LEVEL}"
        )
        .mark_point(filled=True, opacity=1)
        .encode(
            x=x,
            y=y,
            color=alt.when(alt.datum.shown > RANK_TOLERANCE)
            .then(alt.value(GREEN))
            .otherwise(alt.value(GREY)),
            tooltip=["index:Q", alt.Tooltip("singular_value:Q", format=".2e")],
        ),
        edge.mark_rule(strokeDash=[5, 4]),
        edge.mark_text(align="left", dx=6, y=12, fontWeight="bold").encode(text="text:N"),
        title="Singular values",
    )


@template
def lock_chart(horizon: int) -> alt.TopLevelMixin:
    """Tables: moves (step, lane, next_step, next_lane, move), states (step, lane, random_play_chance),
    payouts (step, lane, text) and you (step, lane, left). The last of the payouts is the pit's."""
    pit = "(length(data('payouts')) ? peek(data('payouts')).lane : 1)"
    steps = alt.Axis(values=list(range(horizon)), format="d", grid=False)
    x = alt.X(
        "step:Q", title="step", scale=alt.Scale(domain=[0, horizon - 1], nice=False, padding=18), axis=steps
    )
    crowded = f"{pit} > 8 && (datum.value % 2 || datum.value == {pit} - 1)"
    lanes = alt.Axis(
        values=alt.ExprRef(f"sequence({pit} + 1)"),
        labelExpr=f"datum.value == {pit} ? 'pit' : {crowded} ? '' : 'lane ' + datum.value",
        labelOverlap=False,
        grid=False,
    )
    downwards = alt.Scale(domain=[alt.ExprRef(f"{pit} + 0.5"), -0.5], nice=False, zero=False)
    y = alt.Y("lane:Q", title=None, scale=downwards, axis=lanes)
    colours = alt.Scale(domain=list(MOVES), range=[BLUE, ORANGE, GREY])
    legend = top_legend(3, symbolType="stroke", symbolSize=500, symbolOpacity=1, symbolStrokeWidth=3)
    moves = source("moves").encode(
        x=x,
        y=y,
        x2="next_step:Q",
        y2="next_lane:Q",
        stroke=alt.Stroke("move:N", scale=colours, legend=legend),
    )
    sizes = alt.Scale(domain=[0, 1], range=[12, alt.ExprRef(f"{pit} <= 8 ? 900 : 300")])
    return alt.layer(
        moves.transform_filter(alt.datum.move == MOVES[2]).mark_rule(opacity=0.4, strokeWidth=0.8),
        moves.transform_filter(alt.datum.move == MOVES[0]).mark_rule(opacity=0.8),
        moves.transform_filter(alt.datum.move == MOVES[1]).mark_rule(strokeWidth=4),
        source("states")
        .mark_circle(color=INK, opacity=0.9)
        .encode(
            x=x,
            y=y,
            size=alt.Size("random_play_chance:Q", scale=sizes, legend=None),
            tooltip=[alt.Tooltip("random_play_chance:Q", title="random play is here", format=".2%")],
        ),
        source("payouts").mark_text(align="left", dx=22, baseline="middle").encode(x=x, y=y, text="text:N"),
        source("you").mark_line(color=GREEN, strokeWidth=4).encode(x=x, y=y, order="left:Q"),
        source("you")
        .transform_filter("datum.left == 0")
        .mark_point(color=GREEN, size=1300, strokeWidth=4, opacity=1, tooltip=False)
        .encode(x=x, y=y),
        title="Ring: you. Dots: where random play goes.",
    )


@template
def guess_chart() -> alt.TopLevelMixin:
    """Table: lanes (lane, predicted, paid, error, text)."""
    names = ["the lane pays", "the guess predicts"]

    def x(field: str) -> alt.X:
        axis = alt.Axis(values=[0, 0.25, 0.5, 0.75, 1], format=".2~f")
        return alt.X(f"{field}:Q", title="pay at the last step", scale=alt.Scale(domain=[0, 1]), axis=axis)

    named = alt.Axis(
        labelExpr="'lane ' + datum.value", labelOverlap=True, labelSeparation=0, labelFlush=False
    )
    lanes = source("lanes").encode(y=alt.Y("lane:O", title=None, axis=named))
    side = (
        alt.when("datum.error > 0")
        .then(alt.value(RED))
        .when("datum.error < 0")
        .then(alt.value(BLUE))
        .otherwise(alt.value(INK))
    )
    legend = top_legend(2, symbolSize=150)
    points = lanes.transform_fold(["paid", "predicted"]).transform_calculate(
        mark=f"datum.key == 'paid' ? '{names[0]}' : '{names[1]}'"
    )
    return alt.layer(
        lanes.mark_rule(strokeWidth=7).encode(x=x("paid"), x2="predicted:Q", color=side),
        points.mark_point(filled=False, stroke=INK, strokeWidth=2, opacity=1).encode(
            x=x("value"),
            shape=alt.Shape(
                "mark:N", scale=alt.Scale(domain=names, range=["circle", "diamond"]), legend=legend
            ),
            fill=alt.Fill("mark:N", scale=alt.Scale(domain=names, range=[INK, "transparent"]), legend=legend),
            size=alt.when("datum.key == 'paid'").then(alt.value(70)).otherwise(alt.value(380)),
            tooltip=["lane:O", "predicted:Q", "paid:Q", "error:Q"],
        ),
        lanes.mark_text(align="left", baseline="middle", x=6, fontWeight="bold").encode(
            text="text:N", color=side
        ),
    )


@template
def observation_chart() -> alt.TopLevelMixin:
    """Table: cells (column, row, observation, seen, title)."""
    return alt.layer(
        source("cells")
        .mark_rect(stroke=alt.ExprRef("background"), strokeWidth=2)
        .encode(
            x=alt.X("column:O", axis=None),
            y=alt.Y("row:O", axis=None),
            color=alt.when("datum.seen").then(alt.value(GREEN)).otherwise(alt.value(f"{GREY}55")),
            tooltip=["observation:Q"],
        ),
        title=alt.Title(TITLE_IN_TABLE),
    )


@template
def codebook_chart() -> alt.TopLevelMixin:
    """Table: cells (codebook, action, says, possible, title). A codebook that has been ruled out is faint."""
    cells = source("cells").encode(
        x=alt.X("action:O", title="action", axis=alt.Axis(labelAngle=0)),
        y=alt.Y("codebook:O", title="codebook"),
        opacity=alt.when("datum.possible").then(alt.value(1)).otherwise(alt.value(0.15)),
    )
    hues = alt.Scale(domain=list(OUTCOMES), range=[f"{BLUE}40", f"{BLUE}90", f"{GREY}20"])
    return alt.layer(
        cells.mark_rect(stroke=alt.ExprRef("background")).encode(
            color=alt.Color("says:N", scale=hues, legend=None)
        ),
        cells.mark_text(limit=alt.ExprRef("bandwidth('x')")).encode(text="says:N"),
        title=alt.Title(TITLE_IN_TABLE),
    )
