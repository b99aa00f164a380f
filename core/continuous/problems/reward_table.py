"""Rewards from a table: a state column on [0, 1], then a column for each action.

A mistake raises a Refusal that gives its row, its column's name and the cure.
"""

import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np
import pandas as pd

from ...checks import Refusal
from ...tables import STATE, Row, read_rows, to_number
from .rewards import MAX_NAME, Curves
from .states import Array

TableSource: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str] | pd.DataFrame

MAX_ROWS = 5000
# Ten steps of 0.1 add up to 0.9999999999999999, which is meant as 1.
SAME_NUMBER = 1e-12
INDEX_NAME = re.compile(r"|index|level_0|Unnamed: [\d.]+")
INFINITY = re.compile(r"[-+−]?(inf|infinity|∞)", re.IGNORECASE)


def read_table(source: TableSource) -> Curves:
    """Read a CSV file, given by its path or open, or a DataFrame."""
    if isinstance(source, pd.DataFrame):
        return from_rows(_frame_rows(source))
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return read_table(file)
    return from_rows(read_rows(source, limit=MAX_ROWS))


def _frame_rows(frame: pd.DataFrame) -> list[Row]:
    """Rows count from 1, below the header. The index holds the states if it is named so or is of floats."""
    frame = frame.dropna(how="all").head(MAX_ROWS + 1) if len(frame) > MAX_ROWS else frame
    if str(frame.index.name).lower() == STATE or frame.index.dtype.kind == "f":
        frame = frame.reset_index(allow_duplicates=True)
    cells = frame.astype(str).where(frame.notna(), "").to_numpy().tolist()
    return [Row.of(number, row) for number, row in enumerate([list(map(str, frame.columns)), *cells])]


def _quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= MAX_NAME else f'"{text[:MAX_NAME]}…"'


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _columns(header: Row, body: Sequence[Row]) -> list[tuple[int, str]]:
    """The position and the name of the state column, then of each action's."""
    names = [unicodedata.normalize("NFC", re.sub(r"[\s\0-\37]+", " ", cell).strip()) for cell in header.cells]
    columns = [
        (column, name) for column, name in enumerate(names) if name or any(_cell(row, column) for row in body)
    ]
    # pandas writes its index first. If that has fractions, it is the states.
    while columns and INDEX_NAME.fullmatch(columns[0][1]):
        if any((to_number(_cell(row, columns[0][0])) or 0) % 1 for row in body):
            break
        del columns[0]
    if len(columns) < 3:
        raise Refusal(
            "The table needs a state column and at least 2 actions, separated by commas, semicolons or tabs; "
            f"its header is {_quoted(', '.join(names))}."
        )
    state = next((column for column in columns if column[1].lower() == STATE), columns[0])
    columns.remove(state)
    seen = set()
    for column, name in columns:
        if not name:
            raise Refusal(f"Column {column + 1} has no name. Name its action in the header, or delete it.")
        if len(name) > MAX_NAME:
            raise Refusal(f"The name {_quoted(name)} is too long. Shorten it to {MAX_NAME} characters.")
        if name in seen:
            raise Refusal(f"Two columns are named {_quoted(name)}. Give each action its own name.")
        seen.add(name)
    return [(state[0], state[1] or STATE), *columns]


def _read_number(row: Row, column: int, name: str, low: int) -> float:
    """A state if `low` is 0, and a reward if it is −1."""
    cell = _cell(row, column)
    value = to_number(cell)
    if value is not None and low - SAME_NUMBER <= value <= 1 + SAME_NUMBER:
        return 1.0 if value > 1 else max(value, float(low)) + 0.0  # The sum turns −0.0 into 0.0.
    wanted = f"a number from {low} to 1"
    if not cell:
        fault = f"the cell is empty. Enter {wanted}, or delete the row"
    elif INFINITY.fullmatch(cell):
        fault = f"{_quoted(cell)} is not finite. Enter {wanted}"
    elif value is None:
        other_cure = "the column if it is no action" if low else "the row"
        fault = f"{_quoted(cell)} is not a number. Enter {wanted}, or delete {other_cure}"
    elif low:
        fault = f"the reward {value:.15g} is outside -1 to 1. Divide all rewards by the largest in size"
    else:
        fault = f"the state {value:.15g} is outside 0 to 1. Rescale the states, or put their column first"
    raise Refusal(f"Row {row.number}, column {_quoted(name)}: {fault}.")


def _one_row_a_state(numbers: Array, lines: list[int], names: list[str]) -> tuple[Array, list[int]]:
    """Sort by state, and keep one of the rows that repeat each other."""
    first, *others = np.argsort(numbers[:, 0], kind="stable").tolist()
    kept = [first]
    for row in others:
        differs = np.abs(numbers[row] - numbers[kept[-1]]) > SAME_NUMBER
        if differs[0]:
            kept.append(row)
        elif differs.any():
            raise Refusal(
                f"Row {lines[row]}, column {_quoted(names[differs.argmax()])}: the state {numbers[row, 0]:g} "
                f"has another reward in row {lines[kept[-1]]}. Delete one of the two rows, or move its state."
            )
    return numbers[kept], [lines[row] for row in kept]


def from_rows(rows: Sequence[Row]) -> Curves:
    """Read a header and the rows below it."""
    filled = [row for row in rows if row.cells]
    if not filled:
        raise Refusal(
            f"The table is empty. It needs a header such as: {STATE}, left, right; then a row for each state."
        )
    header, *body = filled
    if len(body) > MAX_ROWS:
        raise Refusal(f"The table has more than {MAX_ROWS:,} rows. Keep fewer: straight lines join them.")
    if not body:
        raise Refusal("The table has no rows of numbers. Add them below the header, for states from 0 to 1.")
    columns = _columns(header, body)
    for row in body:
        if len(row.cells) > len(header.cells):
            raise Refusal(
                f"Row {row.number} has a cell beyond the last column, {_quoted(header.cells[-1])}. Name that "
                "column or delete the cell. With decimal commas, separate the columns by semicolons."
            )
    names, lows = [name for _, name in columns], [0] + [-1] * (len(columns) - 1)
    numbers = [
        [_read_number(row, *place, low) for place, low in zip(columns, lows, strict=True)] for row in body
    ]
    table, lines = _one_row_a_state(np.array(numbers), [row.number for row in body], names)
    for position, end, word in ((0, 0, "lowest"), (-1, 1, "highest")):
        if abs(table[position, 0] - end) > SAME_NUMBER:
            raise Refusal(
                f"Row {lines[position]}, column {_quoted(names[0])}: the {word} state is "
                f"{table[position, 0]:.15g}, but the states must span 0 to 1. Add a row for the state {end}."
            )
        table[position, 0] = end
    knots, *rewards = map(tuple, table.T.tolist())
    try:
        return Curves(tuple(names[1:]), knots, tuple(rewards))
    except Refusal:  # All else is checked above, so a norm is too large to compute with.
        slopes = np.abs(np.diff(rewards)) / np.diff(knots)
        action, step = np.unravel_index(slopes.argmax(), slopes.shape)
        raise Refusal(
            f"Row {lines[step + 1]}, column {_quoted(names[action + 1])}: the reward all but jumps from row "
            f"{lines[step]}, and a jump has no finite Barron norm. Move the two states further apart."
        ) from None


def to_frame(table: Curves) -> pd.DataFrame:
    """The table that `read_table` reads back as the same rewards."""
    return pd.DataFrame(np.array([table.knots, *table.columns]).T, columns=[STATE, *table.names])
