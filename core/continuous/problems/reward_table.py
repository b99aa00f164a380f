"""Rewards from a table: a state column and a column for each action, or rows of state, action and reward.

A mistake raises a Refusal that gives its row, its column's name and the cure.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...checks import Refusal
from ...tables import (
    Row,
    TableSource,
    check_widths,
    clean_name,
    is_index,
    quoted,
    read_rows,
    to_number,
    without_thousands,
)
from .rewards import MAX_NAME, Curves
from .states import Array

STATE = "state"
MAX_ROWS = 5000
# Ten steps of 0.1 add up to 0.9999999999999999, which is meant as 1.
SAME_NUMBER = 1e-12
REWARD_NAMES = ("reward", "rewards", "r", "value")
INFINITY = re.compile(r"[-+−]?(inf|infinity|∞)", re.IGNORECASE)

Column = tuple[int, str]
"""A position and a name."""


def table_rows(source: TableSource) -> list[Row]:
    def unnamed(count: int) -> list[str]:
        return [STATE, *(f"a{action}" for action in range(1, count))]

    return read_rows(source, known={STATE}, limit=MAX_ROWS, megabytes=1, unnamed=unnamed)


def read_table(source: TableSource, *, rescale: bool = False) -> Curves:
    return from_rows(table_rows(source), rescale=rescale)


def _columns(header: Row, body: Sequence[Row]) -> list[Column]:
    """The state column, then the others."""
    names = list(map(clean_name, header.cells))
    columns = [(at, name) for at, name in enumerate(names) if name or any(row.cell(at) for row in body)]
    labels = [] if STATE in map(str.lower, names) else body  # Without a state column, the index may be it.
    while columns and is_index(columns[0][1], [row.cell(columns[0][0]) for row in labels]):
        del columns[0]
    if len(columns) < 2:
        raise Refusal(
            "The table needs a state column and a column of rewards, separated by commas, semicolons or "
            f"tabs; its header is {quoted(', '.join(names))}."
        )
    state = next((column for column in columns if column[1].lower() == STATE), columns[0])
    columns.remove(state)
    return [(state[0], state[1] or STATE), *columns]


def _check_names(actions: Sequence[Column]) -> None:
    seen = set()
    for column, name in actions:
        if not name:
            raise Refusal(f"Column {column + 1} has no name. Name its action in the header, or delete it.")
        if len(name) > MAX_NAME:
            raise Refusal(f"The name {quoted(name)} is too long. Shorten it to {MAX_NAME} characters.")
        if name in seen:
            raise Refusal(f"Two columns are named {quoted(name)}. Give each action its own name.")
        seen.add(name)


def _read_number(row: Row, column: Column, low: int, *, any_size: bool) -> float:
    """A state if `low` is 0, and a reward if it is −1."""
    cell = row.cell(column[0])
    value = to_number(cell)
    if value is not None and low - SAME_NUMBER <= value <= 1 + SAME_NUMBER:
        return 1.0 if value > 1 else max(value, float(low)) + 0.0  # The sum turns −0.0 into 0.0.
    if value is not None and any_size and abs(value) < 1e300:
        return value
    wanted = "a number" if any_size else f"a number from {low} to 1"
    if not cell:
        fault = f"the cell is empty. Enter {wanted}, or delete the row"
    elif INFINITY.fullmatch(cell) or (any_size and value is not None):
        fault = f"{quoted(cell)} is not finite. Enter {wanted}"
    elif value is None:
        other_cure = "the column if it is no action" if low else "the row"
        fault = f"{quoted(cell)} is not a number. Enter {wanted}, or delete {other_cure}"
    elif low:
        fault = f"the reward {value:.15g} is outside -1 to 1. Divide all rewards by the largest in size"
    else:
        fault = f"the state {value:.15g} is outside 0 to 1. Rescale the states, or put their column first"
    raise Refusal(f"Row {row.number}, column {quoted(column[1])}: {fault}.")


def _long_form(columns: Sequence[Column], body: Sequence[Row]) -> tuple[Column, Column, Column] | None:
    """The state, action and reward columns, if each row holds one reward.

    Two actions may happen to be called "action" and "reward", but their table gives a state only one row.
    """
    if len(columns) != 3:
        return None
    for action in columns:
        state, reward = (column for column in columns if column is not action)
        words = all(to_number(row.cell(action[0])) is None for row in body)
        named = action[1].lower() in ("action", "actions", "a")
        states, pairs = (
            {tuple(row.cell(at) for at, _ in key) for row in body} for key in ([state], [state, action])
        )
        if (words and named) or (
            (words or (named and reward[1].lower() in REWARD_NAMES)) and len(pairs) > len(states)
        ):
            return state, action, reward
    return None


def _widened(
    columns: tuple[Column, Column, Column], body: Sequence[Row], *, any_size: bool
) -> tuple[Array, list[int], list[str]]:
    """The wide table of a long one: its numbers, the row at which each state first appears, and its names."""
    state, action, reward = columns
    found: dict[float, dict[str, tuple[float, int]]] = {}
    for row in body:
        at, name = _read_number(row, state, 0, any_size=any_size), clean_name(row.cell(action[0]))
        if not name:
            raise Refusal(
                f"Row {row.number}, column {quoted(action[1])}: the cell is empty. Name the action."
            )
        value = _read_number(row, reward, -1, any_size=any_size)
        before, line = found.setdefault(at, {}).setdefault(name, (value, row.number))
        if abs(before - value) > SAME_NUMBER:
            raise Refusal(
                f"Row {row.number}: action {quoted(name)} at the state {at:g} has another reward in row "
                f"{line}. "
                "Delete one of the two rows."
            )
    names = list(dict.fromkeys(clean_name(row.cell(action[0])) for row in body))
    _check_names([(action[0], name) for name in names])
    lines = [next(iter(rewards.values()))[1] for rewards in found.values()]
    for line, (at, rewards) in zip(lines, found.items(), strict=True):
        if missing := [name for name in names if name not in rewards]:
            raise Refusal(
                f"Row {line}: the state {at:g} has no reward for action {quoted(missing[0])}. Add a row for "
                f"it."
            )
    numbers = [[at, *(rewards[name][0] for name in names)] for at, rewards in found.items()]
    return np.array(numbers), lines, [state[1], *names]


def _rescale(numbers: Array) -> str:
    """Move the states onto 0 to 1 and shrink the rewards into ±1, in place, and say how."""
    low, high, largest = numbers[:, 0].min(), numbers[:, 0].max(), np.abs(numbers[:, 1:]).max()
    done = []
    if low < high and (low, high) != (0, 1):
        numbers[:, 0] = (numbers[:, 0] - low) / (high - low)
        done.append(f"The states from {low:g} to {high:g} were moved onto 0 to 1.")
    if largest > 1:
        numbers[:, 1:] /= largest
        done.append(f"Every reward was divided by {largest:g}, which changes no policy.")
    return " ".join(done)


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
                f"Row {lines[row]}, column {quoted(names[differs.argmax()])}: the state {numbers[row, 0]:g} "
                f"has another reward in row {lines[kept[-1]]}. Delete one of the two rows, or move its state."
            )
    return numbers[kept], [lines[row] for row in kept]


def from_rows(rows: Sequence[Row], *, rescale: bool = False) -> Curves:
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
    check_widths(header, body)
    body = without_thousands(body) if rescale else body
    if long := _long_form(columns, body):
        numbers, lines, names = _widened(long, body, any_size=rescale)
    else:
        _check_names(columns[1:])
        lines, names = [row.number for row in body], [name for _, name in columns]
        numbers = np.array(
            [
                [
                    _read_number(row, column, -(column is not columns[0]), any_size=rescale)
                    for column in columns
                ]
                for row in body
            ]
        )
    rescaling = _rescale(numbers) if rescale else ""
    table, lines = _one_row_a_state(numbers, lines, names)
    for position, end, word in ((0, 0, "lowest"), (-1, 1, "highest")):
        if abs(table[position, 0] - end) > SAME_NUMBER:
            raise Refusal(
                f"Row {lines[position]}, column {quoted(names[0])}: the {word} state is "
                f"{table[position, 0]:.15g}, but the states must span 0 to 1. Add a row for the state {end}."
            )
        table[position, 0] = end
    knots, *rewards = map(tuple, table.T.tolist())
    try:
        return Curves(tuple(names[1:]), knots, tuple(rewards), rescaling)
    except Refusal:  # All else is checked above, so a norm is too large to compute with.
        slopes = np.abs(np.diff(rewards)) / np.diff(knots)
        action, step = np.unravel_index(slopes.argmax(), slopes.shape)
        raise Refusal(
            f"Row {lines[step + 1]}, column {quoted(names[action + 1])}: the reward all but jumps from row "
            f"{lines[step]}, and a jump has no finite Barron norm. Move the two states further apart."
        ) from None


def to_frame(table: Curves) -> pd.DataFrame:
    """The table that `read_table` reads back as the same rewards."""
    return pd.DataFrame(np.array([table.knots, *table.columns]).T, columns=[STATE, *table.names])
