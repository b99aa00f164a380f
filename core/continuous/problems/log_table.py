"""Transitions from a log. A mistake raises a Refusal that gives its row, its column's name and the cure."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from ...checks import Refusal
from ...tables import (
    INDEX_NAME,
    Row,
    TableSource,
    check_widths,
    clean_name,
    quoted,
    read_rows,
    to_number,
    without_thousands,
)
from .states import Array
from .transitions import Transitions

MAX_ROWS, MAX_MEGABYTES = 200_000, 50
ACTION, REWARD, EPISODE, TRUNCATED = "action", "reward", "episode", "truncated"
ENDS = ("terminated", "terminal", "done")
COUNTERS = ("step", "timestep", "time_step", "frame")
CLOCKS = ("t", "time")
"""These are counters too, unless they have a partner or fail to rise."""
TRUTHS = dict.fromkeys(("true", "t", "yes", "1"), True) | dict.fromkeys(("false", "f", "no", "0", ""), False)


def _key(name: str) -> str:
    """Next X, next.x and x_next are all next_x, and actions is action."""
    key = re.sub(r"^(.+)_next$", r"next_\1", re.sub(r"[\s.\-]+", "_", name.lower()))
    singular = re.sub(r"(s|_id|_index)$", "", key)
    return singular if singular in (ACTION, REWARD, EPISODE, *ENDS, *COUNTERS) else key


class _Log:
    """The rows, with their columns by key."""

    def __init__(self, header: Row, body: Sequence[Row]) -> None:
        self.rows = body
        self.names: dict[str, str] = {}
        self.places: dict[str, int] = {}
        for place, name in enumerate(map(clean_name, header.cells)):
            if INDEX_NAME.fullmatch(name) and (not self.places or not any(row.cell(place) for row in body)):
                continue
            if not name or _key(name) in self.places:
                raise Refusal(
                    f"Column {place + 1} has no name of its own. Name it in the header, or delete it."
                )
            self.names[_key(name)], self.places[_key(name)] = name, place
        for key in (ACTION, REWARD):
            if key not in self.places:
                raise Refusal(
                    f'The log needs a column named "{key}"; its header is {quoted(", ".join(header.cells))}.'
                )

    def cells(self, key: str, rows: Sequence[Row]) -> list[str]:
        return [row.cell(self.places[key]) for row in rows]

    def refusal(self, row: Row, key: str, wanted: str) -> Refusal:
        cell = row.cell(self.places[key])
        fault = f"{quoted(cell)} is not {wanted}" if cell else "the cell is empty"
        return Refusal(
            f"Row {row.number}, column {quoted(self.names[key])}: {fault}. Enter {wanted}, or delete the row."
        )

    def numbers(self, key: str, rows: Sequence[Row]) -> Array:
        values = np.array(list(map(to_number, self.cells(key, rows))), dtype=np.float64)
        if not np.isfinite(values).all():
            raise self.refusal(rows[int(np.isfinite(values).argmin())], key, "a finite number")
        return values

    def truths(self, key: str, rows: Sequence[Row]) -> list[bool]:
        found = [TRUTHS.get(re.sub(r"[.,]0*(e\+00)?$", "", cell.lower())) for cell in self.cells(key, rows)]
        if None in found:
            raise self.refusal(rows[found.index(None)], key, "true or false")
        return list(map(bool, found))

    def ends(self, rows: Sequence[Row]) -> list[bool]:
        """Older environments call an episode done at its time limit too, which is no end."""
        key = next((key for key in ENDS if key in self.places), None)
        ends = self.truths(key, rows) if key else [False] * len(rows)
        if key == "done" and TRUNCATED in self.places:
            return [done and not cut for done, cut in zip(ends, self.truths(TRUNCATED, rows), strict=True)]
        return ends

    def actions(self, rows: Sequence[Row]) -> tuple[list[int], list[str]]:
        """Numbers in rising order, or else words in alphabetical order."""
        cells = self.cells(ACTION, rows)
        if "" in cells:
            raise self.refusal(rows[cells.index("")], ACTION, "an action")
        numbers = {cell: to_number(cell) for cell in dict.fromkeys(cells)}
        spellings: dict[object, str] = {}
        keys: dict[str, tuple[bool, float, str]] = {}
        for cell, value in numbers.items():
            keys[cell] = (True, 0.0, clean_name(cell).casefold()) if value is None else (False, value, "")
            spellings.setdefault(keys[cell], clean_name(cell) if value is None else f"{value:.15g}")
        order = {key: count for count, key in enumerate(sorted(set(keys.values())))}
        return [order[keys[cell]] for cell in cells], [spellings[key] for key in order]

    def states(self, keys: Sequence[str], rows: Sequence[Row]) -> Array:
        return np.column_stack([self.numbers(key, rows) for key in keys])


def _partners(log: _Log, keys: list[str]) -> list[str]:
    """The state's columns, each of which must have its partner."""
    keys = [key for key in keys if key not in CLOCKS or f"next_{key}" in keys]
    for key in keys:
        partner = key.removeprefix("next_") if key.startswith("next_") else f"next_{key}"
        if partner not in keys:
            raise Refusal(
                f"The column {quoted(log.names[key])} has no partner {quoted(partner)}. Add that, or delete "
                f"the column."
            )
    return [key for key in keys if not key.startswith("next_")]


def _episodes(log: _Log) -> list[list[Row]]:
    episodes: dict[str, list[Row]] = {}
    for row, name in zip(log.rows, log.cells(EPISODE, log.rows), strict=True):
        if not name:
            raise log.refusal(row, EPISODE, "an episode")
        episodes.setdefault(name, []).append(row)
    return list(episodes.values())


def _successors(log: _Log, counter: str | None) -> list[tuple[Row, Row | None]]:
    """Each row with the next of its episode. A counter orders them, and shows where a row is missing."""
    episodes = _episodes(log)
    if counter is None:
        return [pair for rows in episodes for pair in zip(rows, [*rows[1:], None], strict=True)]
    at = dict(zip((row.number for row in log.rows), log.numbers(counter, log.rows).tolist(), strict=True))
    ordered = [sorted(rows, key=lambda row: at[row.number]) for rows in episodes]
    strides = {
        row.number: at[after.number] - at[row.number] for rows in ordered for row, after in pairwise(rows)
    }
    usual = min(strides.values(), default=1)
    if usual == 0:
        raise Refusal(
            f"Row {min(strides, key=strides.__getitem__)}, column {quoted(log.names[counter])}: its episode "
            "has this step twice. Delete one of the rows, or give each episode its own number."
        )
    return [
        (row, after if after and strides[row.number] < 1.5 * usual else None)
        for rows in ordered
        for row, after in zip(rows, [*rows[1:], None], strict=True)
    ]


def _rises(log: _Log, key: str) -> bool:
    return all((np.diff(log.numbers(key, rows)) > 0).all() for rows in _episodes(log))


def read_log(source: TableSource) -> Transitions:
    header, *body = read_rows(source, known={ACTION, REWARD}, limit=MAX_ROWS, megabytes=MAX_MEGABYTES) or [
        Row(0, [])
    ]
    if not body:
        raise Refusal(
            "The log has no rows. It needs a header such as: x, action, reward, next_x; then a row for each "
            "step."
        )
    if len(body) > MAX_ROWS:
        raise Refusal(f"The log has more than {MAX_ROWS:,} rows. Keep fewer.")
    check_widths(header, body)
    log = _Log(header, without_thousands(body))
    others = (ACTION, REWARD, EPISODE, TRUNCATED, *ENDS, *COUNTERS)
    keys = [key for key in log.places if key.removeprefix("next_") not in others]
    if any(key.startswith("next_") for key in keys):
        keys, rows = _partners(log, keys), log.rows
        later_keys, later_rows = [f"next_{key}" for key in keys], rows
    elif EPISODE in log.places:
        keys = later_keys = [key for key in keys if key not in CLOCKS or not _rises(log, key)]
        pairs = _successors(log, next((key for key in COUNTERS if key in log.places), None))
        # An episode's last row is a transition only if it ended there, and it may hold just the final state.
        kept = [
            (row, after or row)
            for (row, after), ended in zip(pairs, log.ends([row for row, _ in pairs]), strict=True)
            if after or (ended and row.cell(log.places[ACTION]))
        ]
        rows, later_rows = [row for row, _ in kept], [after for _, after in kept]
    else:
        raise Refusal(
            'The log needs a "next_" column for each column of the state, or else a column named "episode".'
        )
    if not keys or not rows:
        raise Refusal(
            "The log has no column for the state."
            if rows
            else "No episode of the log has two rows. Check its episode column."
        )
    actions, names = log.actions(rows)
    return Transitions(
        log.states(keys, rows),
        actions,
        log.numbers(REWARD, rows),
        log.states(later_keys, later_rows),
        log.ends(rows),
        state_names=[log.names[key] for key in keys],
        action_names=names,
    )


def log_frame(data: Transitions) -> pd.DataFrame:
    """The log that `read_log` reads back as these transitions, but for the order of the actions."""
    return pd.DataFrame(
        {
            **dict(zip(data.state_names, data.states.T, strict=True)),
            ACTION: np.array(data.action_names)[data.actions],
            REWARD: data.rewards,
            **{
                f"next_{name}": column
                for name, column in zip(data.state_names, data.next_states.T, strict=True)
            },
            ENDS[0]: data.terminated,
        }
    )
