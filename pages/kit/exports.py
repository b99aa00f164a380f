"""A figure as a file: its data for a spreadsheet, or its picture for slides."""

import html
import json
import textwrap
from xml.etree import ElementTree

import pandas as pd

from pages.kit.charts.figure import INK, Figure, styled

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
SLIDE = {"width": 1100, "height": 560, "autosize": "fit"}
SQUARE = {"width": 560, "height": 560, "autosize": "pad"}
PADDING, CAPTION_SIZE = 16, 14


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


def _captioned(svg: str, caption: str) -> str:
    size = ElementTree.fromstring(svg).attrib
    width, top = float(size["width"]), float(size["height"])
    lines = textwrap.wrap(caption, int((width - 2 * PADDING) / (0.6 * CAPTION_SIZE)))
    height = top + 1.4 * CAPTION_SIZE * len(lines) + PADDING
    texts = "".join(
        f'<text x="{PADDING}" y="{top + 1.4 * CAPTION_SIZE * row:g}">{html.escape(line)}</text>'
        for row, line in enumerate(lines, 1)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}">'
        f'<rect width="100%" height="100%" fill="white"/>{svg}'
        f'<g font-family="sans-serif" font-size="{CAPTION_SIZE}" fill="#555">{texts}</g></svg>'
    )


def figure_svg(figure: Figure, caption: str = "") -> bytes:
    """Black on white, with lecture mode's text size."""
    import vl_convert  # It holds a JavaScript engine, which few visitors need.

    spec = json.loads(json.dumps(styled(figure.spec, projector=True)).replace(json.dumps(INK), '"#222"'))
    tables = {
        name: table.astype(object).where(table.notna(), None).to_dict("records")
        for name, table in figure.tables.items()
    }
    spec |= (SQUARE if figure.square else SLIDE) | {"padding": PADDING, "background": "white"}
    spec["datasets"] = spec.get("datasets", {}) | tables
    return _captioned(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]), caption).encode()


def figure_png(figure: Figure, caption: str = "") -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(figure_svg(figure, caption).decode(), scale=2)
