"""Line charts from arrays, and the scenes that the exploration pages make of their figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pages.charts.figure import Figure
from pages.charts.series import Scale, Series, series_chart

Line = tuple[ArrayLike, ...]
"""x and y, and then the band's low and high if there is one."""

EPISODE_AXIS = Scale("episode", "episode t", log=True)


def series_figure(
    lines: Mapping[Series, Line], x: Scale, y: Scale, *, here: Sequence[float] = (), **options: Any
) -> Figure:
    """One line for each series, and an upright rule at each of `here`. The options are `series_chart`'s."""
    fields = x.field, y.field, "low", "high"
    parts = [np.broadcast_arrays(*(np.asarray(part, float) for part in line)) for line in lines.values()]
    columns = dict(zip(fields, map(np.concatenate, zip(*parts, strict=True)), strict=False))
    names = np.repeat([series.name for series in lines], [len(line[0]) for line in parts])
    chart = series_chart(tuple(lines), x, y, bands="low" in columns, **options)
    return chart.fill(
        lines=pd.DataFrame({"series": names, **columns}), here=pd.DataFrame({x.field: np.array(here, float)})
    )


@dataclass(frozen=True)
class Scene:
    """Main figures side by side, by name; the takeaway; and how much of its run has been computed."""

    figures: Mapping[str, Figure]
    takeaway: str
    progress: float = 1.0
    widths: tuple[float, ...] = ()
