"""Learners' regret as pictures and words. A learner has one colour and one dash on every page."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any, TypeVar

import numpy as np

from pages.kit.charts.encodings import COLOURS
from pages.kit.charts.figure import Figure
from pages.kit.charts.series import DASHES, Line, Scale, Series, series_figure
from pages.kit.scene import Scene, reading
from pages.kit.settings import log_stops
from pages.kit.text import plain
from core.episodic.arrays import Floats
from core.episodic.learners import LEARNERS
from core.episodic.studies import Study, band
from core.episodic.worlds.world import World

W = TypeVar("W", bound=World)

SERIES = {
    name: Series(entry.label, colour, dash)
    for (name, entry), colour, dash in zip(LEARNERS.items(), cycle(COLOURS), cycle(DASHES))
}
SMALLEST_SHOWN = 0.1
"""A regret of zero is drawn here on a log axis."""
SETTLED = 0.95
"""A learner has all but stopped paying if this share of its regret came before its last fifth of episodes."""
WAITING = "Not every learner has finished a run yet."
BANDS = "Lines are means; bands run from the 10th to the 90th percentile of the runs."


def runs(count: int) -> str:
    return f"measured, mean of {count} runs" if count > 1 else "measured, 1 run"


def over_time(study: Study[Any], series: Mapping[str, Series], columns: int) -> Scene:
    """The curves in the first world. The learners are not ranked: a constant could undo that."""
    curves = {name: study.curves(name) for name in study.learners}
    lines: dict[Series, Line] = {series[name]: ([],) * 4 for name in curves}
    totals, settled = {}, 0
    for name, finished in curves.items():
        if len(finished):
            low, mean, high = band(finished)
            lines[series[name]], totals[name] = (study.edges, mean, low, high), reading(mean[-1])
            settled += bool(np.interp(0.8 * study.edges[-1], study.edges, mean) >= SETTLED * mean[-1])
    x, y = Scale("episodes", "episodes played"), Scale("regret", "regret: return lost so far")
    verdict = "Some stop paying, and some go on."
    if settled in (0, len(curves)):
        verdict = "The cost is mostly paid early." if settled else "The cost is still mounting."
    paid = ", ".join(f"{plain(series[name].name)} **{total}**" for name, total in totals.items())
    takeaway = f"**{verdict}** Regret at these constants ({runs(min(map(len, curves.values())))}): {paid}."
    figures = {"regret over time": series_figure(lines, x, y, columns=columns)}
    return Scene(figures, takeaway if len(totals) == len(curves) else WAITING, study.progress, numbers=totals)


def regret_axis(values: Floats) -> Scale:
    """A log axis around `values`, with ticks at 1, 3, 10, 30 and so on."""
    ticks = np.array(log_stops(SMALLEST_SHOWN, 1e5, (1, 3)))
    first = max(ticks.searchsorted(values.min(initial=10), "right") - 1, 0)
    last = ticks.searchsorted(values.max(initial=30))
    return Scale("regret", "total regret", log=True, ticks=tuple(ticks[first : last + 1].tolist()))


def sweep(
    study: Study[W], worlds: Sequence[W], x: Scale, series: Mapping[str, Series], **options: Any
) -> Figure:
    """Total regret against the worlds' attribute `x.field`."""
    lines: dict[Series, Line] = {}
    for name in study.learners:
        ends = {getattr(world, x.field): study.curves(name, world)[:, -1] for world in worlds}
        bands = {size: band(finished) for size, finished in ends.items() if len(finished)}
        low, mean, high = np.maximum(np.reshape(list(bands.values()), (-1, 3)).T, SMALLEST_SHOWN)
        lines[series[name]] = list(bands), mean, low, high
    y = regret_axis(np.array([run[-1] for run in study.runs]))
    return series_figure(lines, x, y, points=True, **options)
