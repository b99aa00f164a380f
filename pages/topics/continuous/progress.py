"""A training run's numbers, checkpoint by checkpoint."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from pages.ui.charts.encodings import GREY, PINK, log_axis, source
from pages.ui.charts.figure import INK, Figure, template
from pages.ui.charts.series import DASHED, DOTTED, Series, top_legend
from pages.ui.player import END
from core import continuous as ct
from core.continuous.training import Checkpoint, Run
from core.continuous.training.run import Source
from core.continuous.training.schedule import EVERY_ROW_STAGE


@template
def progress_chart(
    series: tuple[Series, ...], *, value: str, log: bool, root: bool, labels: tuple[str, ...]
) -> alt.TopLevelMixin:
    """Tables: lines (series, step, value), and here (step), the checkpoint on show.

    With `root` the step axis is a square-root scale, which spreads out the first few of Adam's thousands.
    """
    names = [one.name for one in series]
    legend = top_legend(2, symbolType="stroke", symbolSize=400, symbolOpacity=1, columnPadding=6)
    if labels:
        legend.labelExpr = f"{json.dumps(labels)}[indexof({json.dumps(names)}, datum.value)]"
    x = alt.X(
        "step:Q",
        title="training step",
        scale=alt.Scale(type="sqrt" if root else "linear", nice=False),
        axis=alt.Axis(tickCount=4, tickMinStep=1, format="d", grid=False, labelOverlap="greedy"),
    )
    y = alt.Y(
        "value:Q",
        title=value,
        scale=alt.Scale(type="log") if log else alt.Scale(domain=[0, 1]),
        axis=log_axis(tickCount=4) if log else alt.Axis(format="%", tickCount=4),
    )
    colour = alt.Color(
        "series:N", scale=alt.Scale(domain=names, range=[one.colour for one in series]), legend=legend
    )
    dash = alt.StrokeDash(
        "series:N", scale=alt.Scale(domain=names, range=[list(one.dash) for one in series]), legend=legend
    )
    return alt.layer(
        source("lines").mark_line(strokeJoin="round").encode(x=x, y=y, color=colour, strokeDash=dash),
        source("here").mark_rule(opacity=0.5).encode(x=x),
    )


TRAINING, HELD_OUT = Series("training", INK), Series("held-out", PINK, DASHED)
ZERO = Series("zero network", GREY, DOTTED)


def progress_figure(
    history: Sequence[Checkpoint],
    lines: Mapping[Series, Sequence[float]],
    *,
    value: str,
    here: Checkpoint | None = None,
    log: bool = True,
    labels: tuple[str, ...] = (),
) -> Figure:
    """Return a chart of `lines` against the training step, each with one height for each checkpoint.

    `value` titles the vertical axis, which is logarithmic and leaves zeros out, or else shows shares. A rule
    marks the checkpoint `here`. Any `labels` stand for the lines' names in the legend.
    """
    rows = [
        (series.name, point.step, height)
        for series, heights in lines.items()
        for point, height in zip(history, heights, strict=True)
        if height > 0 or not log
    ]
    root = any(point.stage == "Adam" for point in history)
    return (
        progress_chart(tuple(lines), value=value, log=log, root=root, labels=labels)
        .fill(
            lines=pd.DataFrame(rows, columns=["series", "step", "value"]),
            here=pd.DataFrame({"step": np.array([here.step] if here else [], int)}),
        )
        .headed(value=value, here=None)
    )


def loss_figure(run: Run[Any] | None, point: Checkpoint | None, *, labels: tuple[str, ...] = ()) -> Figure:
    """Return the run's losses with a rule at `point`, or empty axes if there is no run yet.

    The held-out line ends before a stage that learns from every row, since nothing is then held out.
    Any `labels` stand in the legend for the training loss, the held-out loss and the zero network's.
    """
    history = run.history if run else ()
    lines = {
        TRAINING: [one.train_loss for one in history],
        HELD_OUT: [np.nan if one.stage == EVERY_ROW_STAGE else one.held_out_loss for one in history],
        ZERO: [history[0].held_out_loss for _ in history],
    }
    return progress_figure(history, lines, value="Bellman loss", here=point, labels=labels)


def run_until(run: Run[Source], step: int) -> Run[Source]:
    """Return the run as it stood at the last checkpoint up to `step`, as if it had been cancelled there."""
    history = tuple(point for point in run.history if point.step <= step or step == END)
    whole = len(history) == len(run.history) and run.status != "running"
    return run if whole else replace(run, history=history, status="cancelled", warnings=(), trust=None)


def network_file(run: Run[Any]) -> bytes:
    """Return the run's last network, as the JSON that `ct.load_network` reads."""
    ct.save_network(run.q, file := io.BytesIO())
    return file.getvalue()
