"""A chart as a constant spec plus named tables.

Building an Altair chart takes far longer than a rerun should, and the browser redraws quickly only
if the spec is unchanged. So each spec is built once, without data, and kept as JSON.
"""

import json
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec

from pages.settings import Setting
from core.cache import remember

if TYPE_CHECKING:
    from altair import TopLevelMixin
    from pandas import DataFrame
    from pyarrow import Table

P = ParamSpec("P")

INK = "currentColor"
"""The colour of the page's text, in the light and the dark theme alike."""
FONT_SIZE = 14
PROJECTOR_SCALE = 1.5
TABLE_OVERHEAD = 10_000

_TEXT = {"labelFontSize": FONT_SIZE, "titleFontSize": FONT_SIZE, "labelColor": INK, "titleColor": INK}
CONFIG = {
    "axis": _TEXT | {"labelPadding": 6, "titlePadding": 6, "labelLimit": 260, "labelSeparation": 8},
    "legend": _TEXT
    | {"padding": 0, "offset": 10, "labelLimit": 200, "symbolStrokeWidth": 2, "symbolSize": 90},
    "header": _TEXT,
    "title": {
        "fontSize": FONT_SIZE,
        "subtitleFontSize": FONT_SIZE,
        "offset": 6,
        "color": INK,
        "subtitleColor": INK,
    },
    "text": {"fontSize": FONT_SIZE, "color": INK},
    # A screen reader gets the chart's text alternative, its axes and its legend, and not thousands of marks.
    "mark": {"aria": False},
    # A line shows only its first point's tooltip, yet Vega would write one for every point.
    "line": {"strokeWidth": 2, "tooltip": None},
    "area": {"tooltip": None},
    "rule": {"strokeWidth": 1.5, "color": INK},
    "point": {"size": 70},
}


class Pick(NamedTuple):
    """A click or a drag in a chart sets `setting` to `field` of the point in the selection `parameter`."""

    parameter: str
    field: str
    setting: Setting[Any]


@dataclass(frozen=True, eq=False)
class Figure:
    """A Vega-Lite spec, as JSON, and the rows of each table that it names."""

    spec: str
    tables: Mapping[str, "DataFrame"]
    numbers: Callable[[], "DataFrame"] | None = None
    """What to download as the figure's data, where its tables hold pictures."""
    headings: Mapping[str, str | None] = field(default_factory=dict)
    """For that download, what a column holds. None leaves out a column or a table."""
    square: bool = False
    """Whether both axes have one scale, which a saved picture keeps."""
    alt: str = ""
    """What it shows, for those who cannot see it. If this is empty, its titles say so."""
    picks: tuple[Pick, ...] = ()
    shape: Hashable = None
    """For a spec that holds the picked values themselves: all else that it depends on. While that stays the
    same, the chart's own picks do not replace its spec, which would redraw it under the visitor's hand."""

    def headed(self, **headings: str | None) -> "Figure":
        """Return a copy with these `headings` added."""
        return replace(self, headings={**self.headings, **headings})

    def description(self, name: str) -> str:
        """Return what the figure of this name shows, for those who cannot see it."""
        return self.alt or f"A chart of {name}. {described(self.spec)}".strip()

    @property
    def nbytes(self) -> int:
        """The tables, and their copy in `datasets`."""
        return len(self.spec) + sum(2 * table.nbytes + TABLE_OVERHEAD for table in self.datasets.values())

    @cached_property
    def datasets(self) -> dict[str, "Table"]:
        """The tables in the form that Streamlit sends, so that a cached figure is converted once."""
        from pyarrow import Table

        return {
            name: Table.from_pandas(table, preserve_index=False, nthreads=1)
            for name, table in self.tables.items()
        }


@dataclass(frozen=True)
class Template:
    """A Vega-Lite spec, as JSON, that has no data yet."""

    spec: str

    def fill(self, **tables: "DataFrame") -> Figure:
        """Give each `source(name)` of the spec its rows."""
        return Figure(self.spec, tables)


def template(build: Callable[P, "TopLevelMixin | dict[str, Any]"]) -> Callable[P, Template]:
    """Turn a function that builds a chart into one that returns its cached spec."""

    @wraps(build)
    def frozen(*args: P.args, **kwargs: P.kwargs) -> Template:
        chart = build(*args, **kwargs)
        spec = chart if isinstance(chart, dict) else chart.to_dict(validate=False)
        spec.get("config", {}).pop("view", None)  # Altair's default size.
        return Template(json.dumps(spec))

    return remember(frozen)


def _enlarged(part: dict[str, Any]) -> dict[str, Any]:
    for key, value in part.items():
        if isinstance(value, int | float) and key.lower().endswith(("fontsize", "strokewidth", "labellimit")):
            part[key] = value * PROJECTOR_SCALE
    return part


@remember
def styled(spec: str, *, projector: bool) -> Mapping[str, Any]:
    """The spec with the app's look; for a projector, with larger text and thicker lines."""
    chart = json.loads(spec)
    chart["config"] = CONFIG | chart.get("config", {})
    result: dict[str, Any] = json.loads(json.dumps(chart), object_hook=_enlarged if projector else None)
    return result


@remember
def described(spec: str) -> str:
    """What a chart plots, from its own titles, for those who cannot see it."""
    said: list[str] = []

    def note(part: dict[str, Any]) -> dict[str, Any]:
        if part.keys() & {"mark", "layer"} and (title := part.get("title")):
            said.insert(0, str(title["text"] if isinstance(title, dict) else title))
        up, across = (
            axis.get("title") if isinstance(axis := part.get(side), dict) else None for side in "yx"
        )
        if up or across:
            said.append(
                f"It plots {up} against {across}" if up and across else f"An axis shows {up or across}"
            )
        return part

    json.loads(spec, object_hook=note)
    return " ".join(f"{sentence.rstrip('.')}." for sentence in dict.fromkeys(said))
