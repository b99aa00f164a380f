"""Scenes as frames: the tables and texts that a browser swaps in as a slider moves. frames.js reads them."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pages.ui.charts.figure import Figure
from pages.ui.scene import Caption, Link, Scene

if TYPE_CHECKING:
    from pandas import Series

DIGITS = 6
"""The significant digits that a frame keeps of a number, which is far finer than a pixel."""
FORMULA = re.compile(r"(?<!\\)\$")
Texts = Mapping[str, Sequence[str]]
"""Pieces of Markdown in order, by the name of the box that holds them."""


class Frame(NamedTuple):
    """What differs between one scene and the next."""

    specs: list[str]
    """A digest of each figure's spec. A figure's tables fit only a chart with the same one."""
    tables: list[dict[str, dict[str, str]]]
    """For each figure, its tables by name, and each table's columns as JSON."""
    texts: dict[str, list[str] | None]
    """As `Texts`, in HTML. None stands for a box with a formula in it, which only Streamlit can draw."""
    blocks: str | None
    """A digest of the scene's other blocks, which a frame does not hold."""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def specs(figures: Mapping[str, Figure]) -> list[str]:
    """Return a digest of each figure's spec."""
    return [_digest(figure.spec) for figure in figures.values()]


def blocks(scene: Scene) -> str | None:
    """Return a digest of the blocks around the scene's figures, or None if they are more than text."""
    around = [*scene.above, *scene.aside, *scene.below]
    return _digest(repr(around)) if all(isinstance(one, str | Caption | Link) for one in around) else None


def _column(column: "Series") -> str:
    if column.dtype.kind != "f":
        return column.to_json(orient="records")
    numbers = column.to_numpy(float)
    digits = DIGITS if len(numbers) > 1 else 17  # A lone number may end an axis, which Vega rounds outwards.
    cells = zip(numbers.tolist(), np.isfinite(numbers), strict=True)
    return "[" + ",".join(f"{number:.{digits}g}" if finite else "null" for number, finite in cells) + "]"


def _html(texts: Texts) -> dict[str, list[str] | None]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default").disable(["image", "link", "autolink", "reference"])
    return {
        box: None if any(map(FORMULA.search, pieces)) else [parser.render(piece) for piece in pieces]
        for box, pieces in texts.items()
    }


def tables(figures: Mapping[str, Figure]) -> list[dict[str, dict[str, str]]]:
    """Return the figures' tables, as a frame holds them."""
    return [
        {name: {str(key): _column(table[key]) for key in table} for name, table in figure.tables.items()}
        for figure in figures.values()
    ]


def frame(scene: Scene, texts: Texts) -> Frame:
    """Return the scene's figures, takeaway and readings as a frame, with these other `texts`."""
    readings = [f"{name} **{reading}**" for name, reading in scene.readings.items()]
    html = _html({"takeaway": [scene.takeaway], "readings": readings, **texts})
    return Frame(specs(scene.figures), tables(scene.figures), html, blocks(scene))


def compressed(text: str) -> str:
    """Return `text` gzipped, in base 64."""
    return base64.b64encode(gzip.compress(text.encode(), 5, mtime=0)).decode()


def packed(frames: Sequence[Frame | None]) -> str:
    """Return `frames` as compressed JSON. A column that several of them share is written once."""
    places: dict[str, int] = {}

    def indexed(tables: Mapping[str, Mapping[str, str]]) -> dict[str, dict[str, int]]:
        return {
            name: {key: places.setdefault(column, len(places)) for key, column in table.items()}
            for name, table in tables.items()
        }

    listed = json.dumps([one and one._asdict() | {"tables": [*map(indexed, one.tables)]} for one in frames])
    return compressed(f'{{"frames":{listed},"columns":[{",".join(places)}]}}')
