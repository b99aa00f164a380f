"""A figure as a file: its data for a spreadsheet, or its picture for slides."""

import json

import pandas as pd

from pages.kit.charts.figure import INK, Figure, styled

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
SLIDE = {"width": 1100, "height": 560, "padding": 16, "background": "white"}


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
    stacked = pd.concat({name: table.astype(object) for name, table in figure.tables.items()})
    stacked.insert(0, "chart_part", stacked.index.get_level_values(0))
    return csv_bytes(stacked)


def figure_svg(figure: Figure) -> bytes:
    """Black on white, with lecture mode's text size."""
    import vl_convert  # It holds a JavaScript engine, which few visitors need.

    spec = json.loads(json.dumps(styled(figure.spec, projector=True)).replace(json.dumps(INK), '"#222"'))
    tables = {
        name: table.astype(object).where(table.notna(), None).to_dict("records")
        for name, table in figure.tables.items()
    }
    spec |= SLIDE | {"datasets": spec.get("datasets", {}) | tables, "autosize": "fit"}
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()


def figure_png(figure: Figure) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(figure_svg(figure).decode(), scale=2)
