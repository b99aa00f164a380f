"""The Basics page's charts. Every number that moves is in a table."""

from typing import Any

import altair as alt

from pages.topics.continuous.maps import BOAT
from pages.ui.charts.encodings import action_colour, action_marker, label, source
from pages.ui.charts.figure import INK, template

HARBOUR, SPOT = "harbour", "spot"
"""The selections that a click makes."""
WATER = alt.ViewBackground(fill="#1f84c41c", cornerRadius=8)
DASHES = [6, 4]
HALF_CELL = 0.025
ACROSS, UP = alt.Scale(domain=[-0.06, 1.06], nice=False), alt.Scale(domain=[-0.16, 1.16], nice=False)
X, Y = alt.X("s1:Q", scale=ACROSS, axis=None), alt.Y("s2:Q", scale=UP, axis=None)


def _title(text: str, subtitle: str) -> alt.Title:
    return alt.Title(text, subtitle=subtitle, anchor="start", frame="group")


def _by_action(names: tuple[str, ...]) -> dict[str, Any]:
    return {"color": action_colour(names, legend=False), "shape": action_marker(names, legend=False)}


def _harbours(names: tuple[str, ...]) -> list[alt.Chart]:
    harbours = source("harbours").encode(x=X, y=Y)
    return [
        harbours.mark_point(
            filled=True, opacity=1, size=420, stroke=INK, strokeWidth=1, tooltip=False
        ).encode(**_by_action(names)),
        harbours.transform_calculate(text="datum.action + ' pays ' + format(datum.pays, '.2~f')")
        .mark_text(
            align=alt.ExprRef("datum.s1 < 0.5 ? 'left' : 'right'"),
            dx=alt.ExprRef("datum.s1 < 0.5 ? -8 : 8"),
            dy=alt.ExprRef("datum.s2 < 0.5 ? 23 : -22"),
            limit=alt.ExprRef("width * 0.48"),
            tooltip=False,
        )
        .encode(text="text:N"),
    ]


def _boat(at: alt.Chart) -> alt.Chart:
    boat: alt.Chart = at.mark_point(
        shape=BOAT, size=900, fill="white", stroke="#222", strokeWidth=1.5, opacity=1, tooltip=False
    ).encode(x=X, y=Y)
    return boat


@template
def voyages(names: tuple[str, ...]) -> alt.TopLevelMixin:
    """Tables: harbours (s1, s2, action, pays, voyage), best (step, s1, s2), and sailed, with an action too.

    A harbour's voyage is the one that a click on it makes. The boat stands at the row without an action.
    """
    sailed = source("sailed").encode(x=X, y=Y)
    return alt.layer(
        source("best").mark_line(color=INK, strokeDash=DASHES, opacity=0.6).encode(x=X, y=Y, order="step:Q"),
        sailed.mark_line(color=INK, strokeWidth=1.5).encode(order="step:Q"),
        sailed.transform_filter("datum.action != ''")
        .mark_point(filled=True, opacity=1, size=60, tooltip=False)
        .encode(**_by_action(names)),
        *_harbours(names),
        _boat(sailed.transform_filter("datum.action == ''")),
        source("harbours")
        .mark_circle(size=6000, opacity=0, cursor="pointer", tooltip=False, clip=True)
        .encode(x=X, y=Y)
        .add_params(alt.selection_point(name=HARBOUR, fields=["voyage"], toggle=False, clear=False)),
        view=WATER,
        title=_title("Your voyage", "Dashed: the best voyage"),
    )


@template
def sums(names: tuple[str, ...], steps: int) -> alt.TopLevelMixin:
    """Tables: rewards (step, action, reward, before, after), best (step, total) and totals.

    The totals (whose, total, text, above) are the best return and the one earned so far. `above` says on
    which side of its line the text stands.
    """
    x = alt.X(
        "step:Q", title="steps", scale=alt.Scale(domain=[0, steps]), axis=alt.Axis(tickCount=4, grid=False)
    )

    def up(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title="return so far", axis=alt.Axis(tickCount=4, grid=False))

    bars = (
        source("rewards")
        .transform_calculate(end="datum.step + 0.9", full="datum.before + datum.reward")
        .encode(x=x, x2="end:Q", y=up("before"), color=action_colour(names, legend=False))
    )
    totals = source("totals").encode(y=up("total"))
    best = totals.transform_filter("datum.whose == 'best'")
    return alt.layer(
        bars.mark_rect(opacity=0.22, tooltip=False).encode(y2="full:Q"),
        bars.mark_rect(tooltip=False).encode(y2="after:Q"),
        source("best").mark_line(color=INK, strokeDash=DASHES, opacity=0.6).encode(x=x, y=up("total")),
        totals.mark_rule(opacity=0.3, strokeWidth=1, tooltip=False),
        # Room above the best return for its label.
        best.transform_calculate(total="1.12 * datum.total").mark_rule(opacity=0, tooltip=False),
        *label(
            totals.encode(text="text:N"),
            x="width",
            align="right",
            dy=alt.ExprRef("datum.above ? -10 : 12"),
            fontWeight=alt.ExprRef("datum.whose == 'own' ? 'bold' : 'normal'"),
            tooltip=False,
        ),
        title=_title("The rewards add up", "Pale: a reward. Solid: the part that counts"),
    )


@template
def value_map(names: tuple[str, ...]) -> alt.TopLevelMixin:
    """Tables: cells (s1, s2, action, value), harbours, spot (s1, s2), and scale (value), the shades' ends."""
    cells = source("cells")
    shade = alt.Opacity("value:Q", scale=alt.Scale(type="sqrt", range=[0, 0.7]), legend=None)
    edges = {
        "west": f"datum.s1 - {HALF_CELL}",
        "east": f"datum.s1 + {HALF_CELL}",
        "south": f"datum.s2 - {HALF_CELL}",
        "north": f"datum.s2 + {HALF_CELL}",
    }
    squares = cells.transform_calculate(**edges).encode(
        x=alt.X("west:Q", scale=ACROSS, axis=None),
        x2="east:Q",
        y=alt.Y("south:Q", scale=UP, axis=None),
        y2="north:Q",
    )
    return alt.layer(
        source("scale").mark_point(size=0, tooltip=False).encode(opacity=shade),
        squares.mark_rect(cursor="pointer", tooltip=False)
        .encode(color=action_colour(names, legend=False), opacity=shade)
        .add_params(alt.selection_point(name=SPOT, fields=["s1", "s2"], toggle=False, clear=False)),
        cells.transform_filter("round(datum.s1 * 20) % 4 == 2 && round(datum.s2 * 20) % 4 == 2")
        .mark_text(tooltip=False)
        .encode(x=X, y=Y, text=alt.Text("value:Q", format=".2f")),
        *_harbours(names),
        _boat(source("spot")),
        view=WATER,
        title=_title("The best value at each spot", "Colour: the action that has it"),
    )


@template
def equation(names: tuple[str, ...]) -> alt.TopLevelMixin:
    """Table: sums (action, reward, value, settled, text, best)."""
    rows = source("sums").encode(y=alt.Y("action:N", sort=list(names), axis=None))
    colour = action_colour(names, legend=False)

    def across(field: str) -> alt.X:
        title = "value (upright mark: Q*, where it settles)"
        return alt.X(f"{field}:Q", title=title, axis=alt.Axis(tickCount=4, grid=False))

    bar: dict[str, Any] = {"size": 18, "yOffset": 10, "tooltip": False}
    return alt.layer(
        rows.mark_bar(opacity=0.4, **bar).encode(x=across("value"), color=colour),
        rows.mark_bar(**bar).encode(x=across("reward"), color=colour),
        rows.mark_tick(color=INK, opacity=1, thickness=2, **bar).encode(x=across("settled")),
        rows.mark_text(
            x=0, align="left", dy=-11, fontWeight=alt.ExprRef("datum.best ? 'bold' : 'normal'"), tooltip=False
        ).encode(text="text:N"),
        title=_title("Each action's value at the boat", "reward (solid) + γ × best next value (pale)"),
    )


@template
def dots(names: tuple[str, ...], squares: int) -> alt.TopLevelMixin:
    """Tables: dots and latest (s1, s2, action, reward, next_s1, next_s2). The grid has `squares` a side."""
    scale = alt.Scale(domain=[-0.03, 1.03], nice=False)
    grid = alt.Axis(
        values=[line / squares for line in range(squares + 1)],
        labelExpr="datum.value % 0.5 ? '' : datum.value",
        labelOverlap=False,
        grid=True,
        gridColor=INK,
        gridOpacity=0.12,
    )
    place: dict[str, Any] = {
        "x": alt.X("s1:Q", title="west to east", scale=scale, axis=grid),
        "y": alt.Y("s2:Q", title="south to north", scale=scale, axis=grid),
    }
    seen = source("dots").encode(**place)
    size = alt.Size("reward:Q", scale=alt.Scale(domain=[0, 1], range=[14, 220]), legend=None)
    return alt.layer(
        seen.mark_rule(opacity=0.7, tooltip=False).encode(
            x2="next_s1:Q", y2="next_s2:Q", color=action_colour(names, legend=False)
        ),
        seen.mark_point(filled=True, opacity=0.9).encode(
            size=size, tooltip=["action:N", alt.Tooltip("reward:Q", format=".2f")], **_by_action(names)
        ),
        source("latest").mark_point(size=600, color=INK, opacity=1, tooltip=False).encode(**place),
        title=_title("One dot for each transition", "Size: reward. Tail: where the boat went"),
    )


@template
def log(names: tuple[str, ...], length: int) -> alt.TopLevelMixin:
    """Table: latest (row, s1, s2, action, reward, next_s1, next_s2), with at most `length` rows."""
    y = alt.Y("row:Q", scale=alt.Scale(domain=[length - 0.4, -0.5], nice=False), axis=None)
    rows = (
        source("latest")
        .transform_calculate(
            chosen="'At (' + format(datum.s1, '.2f') + ', ' + format(datum.s2, '.2f') + '), steered ' "
            "+ datum.action + ':'",
            seen="'reward ' + format(datum.reward, '.2f') + ', moved to (' + format(datum.next_s1, '.2f') "
            "+ ', ' + format(datum.next_s2, '.2f') + ')'",
        )
        .encode(y=y)
    )
    text: dict[str, Any] = {
        "x": 30,
        "align": "left",
        "fontWeight": alt.ExprRef("datum.row ? 'normal' : 'bold'"),
        "tooltip": False,
    }
    return alt.layer(
        rows.mark_point(x=10, filled=True, opacity=1, size=160, tooltip=False).encode(**_by_action(names)),
        rows.mark_text(baseline="bottom", **text).encode(text="chosen:N"),
        rows.mark_text(baseline="top", dy=2, **text).encode(text="seen:N"),
        title=_title("What the learner is told", "The latest is on top, and its dot is ringed"),
    )
