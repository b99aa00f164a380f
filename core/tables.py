"""The cells of a CSV file as people and spreadsheets save it, from its header down."""

import csv
import io
import re
from itertools import islice
from typing import IO, NamedTuple

from .checks import Refusal

MAX_BYTES = 1_000_000
STATE = "state"
NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
# An export puts an apostrophe before a name that a spreadsheet would run as a formula.
FORMULA_GUARD = re.compile(r"^'(?='*[-=+@])")


class Row(NamedTuple):
    number: int
    """As a spreadsheet counts, from 1."""
    cells: list[str]

    @classmethod
    def of(cls, number: int, cells: list[str]) -> "Row":
        """Without stray spaces, and without the empty cells at its end."""
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        return cls(number, cells)


def to_number(cell: str) -> float | None:
    """A comma is a decimal mark: no state or reward is large enough to have thousands."""
    text = cell.replace(",", ".").replace("−", "-")
    return float(text) if NUMBER.fullmatch(text) else None


def _count_numbers(cells: list[str]) -> int:
    return sum(to_number(cell) is not None for cell in cells)


def _split(text: str, separator: str, limit: int) -> list[Row]:
    """The first `limit` rows that are not empty."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = (Row.of(number, cells) for number, cells in enumerate(reader, 1))
    try:
        return list(islice((row for row in rows if row.cells), limit))
    except csv.Error:
        raise Refusal(
            f"A cell near row {reader.line_num} never ends. Look above it for a quotation mark left open."
        ) from None


def _separator(text: str) -> str:
    """The one that cuts out the most numbers."""

    def numbers(separator: str) -> int:
        return sum(_count_numbers(row.cells) for row in _split(text, separator, 50) if len(row.cells) > 1)

    return max(",;\t", key=numbers)


def _header_position(rows: list[Row]) -> int:
    """Titles may stand above the header, and a mistyped first row of numbers below it."""
    start = next(
        (
            position
            for position, (_, cells) in enumerate(rows)
            if to_number(cells[0]) is not None and _count_numbers(cells) > 1
        ),
        None,
    )
    if start == 0:
        raise Refusal(
            f"Row {rows[0].number} holds numbers, but the header is missing. "
            f"Add a row above it that names the columns, such as: {STATE}, left, right"
        )
    if start is None:
        return 0
    width = len(rows[start].cells)

    def likeness(position: int) -> tuple[bool, bool, bool, int]:
        cells = rows[position].cells
        named = len(cells) > 2 and STATE in map(str.lower, cells)
        return named, len(cells) >= width, not _count_numbers(cells), position

    return max(range(start), key=likeness)


def read_rows(file: IO[bytes] | IO[str], *, limit: int) -> list[Row]:
    """The header and the filled rows below it. Reading stops some way past `limit` rows."""
    content = file.read(MAX_BYTES + 1)
    data = content.encode() if isinstance(content, str) else content
    if len(data) > MAX_BYTES:
        raise Refusal("The table is larger than 1 MB. Keep fewer rows, or fewer digits.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal('The file is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".') from None
    rows = _split(text, _separator(text), 2 * limit + 2)
    if not rows:
        return []
    header, *body = rows[_header_position(rows[:limit]) :]
    return [Row(header.number, [FORMULA_GUARD.sub("", cell) for cell in header.cells]), *body]
