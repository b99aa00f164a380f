"""A figure as a file: its data for a spreadsheet, or its picture for slides."""

import base64
import json
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from pages.ui.charts.figure import INK, Figure, styled
from core.cache import remember

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
SLIDE = {"width": 1100, "height": 560, "autosize": "fit"}
SQUARE = {"width": 560, "height": 560, "autosize": "pad"}
PRINTED_HEIGHT = 330
RENDERER = (sys.executable, "-P", str(Path(__file__).with_name("render.py")))
RENDER_SECONDS = 120
_ONE_AT_A_TIME = threading.Lock()


def _as_text(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip("'").startswith(FORMULA_STARTS) else cell


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a byte order mark, without which Excel garbles accents."""
    safe = frame.astype(object).map(_as_text).rename(columns=_as_text)
    return safe.to_csv(index=False).encode("utf-8-sig")


def figure_csv(figure: Figure) -> bytes:
    """All the figure's tables in one, with a first column that says which each row is from."""
    if figure.numbers:
        return csv_bytes(figure.numbers())
    stacked = pd.concat(
        {
            name: table.astype(object)
            for name, table in figure.tables.items()
            if figure.headings.get(name, name)
        }
    )
    stacked = stacked.drop(
        columns=[name for name, heading in figure.headings.items() if not heading], errors="ignore"
    )
    stacked = stacked.rename(columns=lambda name: figure.headings.get(name, name))
    stacked.insert(0, "chart_part", stacked.index.get_level_values(0))
    return csv_bytes(stacked)


@remember
def _render(request: bytes) -> bytes:
    with _ONE_AT_A_TIME:
        done = subprocess.run(
            RENDERER, input=request, stdout=subprocess.PIPE, timeout=RENDER_SECONDS, check=True
        )
    return done.stdout


def _request(
    figure: Figure, caption: str, ending: str, size: Mapping[str, object], *, projector: bool
) -> dict[str, Any]:
    """Black on white."""
    spec = json.loads(json.dumps(styled(figure.spec, projector=projector)).replace(json.dumps(INK), '"#222"'))
    for parameter in spec.get("params", ()):
        parameter.pop("on", None)  # A picture gets no events.
    spec["config"]["legend"]["columnPadding"] = 28  # The reader's font may be wider than the one measured.
    tables = {
        name: table.astype(object).where(table.notna(), None).to_dict("records")
        for name, table in figure.tables.items()
    }
    spec |= {**size, "datasets": spec.get("datasets", {}) | tables}
    return {"spec": spec, "caption": caption, "format": ending}


def _files(requests: list[dict[str, Any]]) -> list[bytes]:
    return [base64.b64decode(line) for line in _render(json.dumps(requests).encode()).split()]


def _picture(figure: Figure, caption: str, ending: str) -> bytes:
    return _files([_request(figure, caption, ending, SQUARE if figure.square else SLIDE, projector=True)])[0]


def figure_svg(figure: Figure, caption: str = "") -> bytes:
    """Return the figure as an SVG file for a slide, with `caption` under it."""
    return _picture(figure, caption, "svg")


def figure_png(figure: Figure, caption: str = "") -> bytes:
    """Return the figure as a PNG file for a slide, with `caption` under it."""
    return _picture(figure, caption, "png")


def printed_svgs(figures: Sequence[tuple[Figure, float]]) -> list[bytes]:
    """Each figure at its width in pixels, with the page's own text size."""
    sizes = [{"width": width, "height": PRINTED_HEIGHT, "autosize": "fit"} for _, width in figures]
    return _files(
        [
            _request(figure, "", "svg", size, projector=False)
            for (figure, _), size in zip(figures, sizes, strict=True)
        ]
    )
