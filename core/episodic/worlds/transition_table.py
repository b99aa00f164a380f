"""A user's MDP as a table with a row for each outcome. docs/worlds.md has the format."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...checks import Refusal
from ...tables import (
    Row,
    TableSource,
    check_widths,
    clean_name,
    quoted,
    read_rows,
    to_number,
    without_thousands,
)
from .mdp import MDP
from .tabular import check_size, from_outcomes

COLUMNS = ("state", "action", "next_state", "probability", "reward")
START, TERMINATED = "start", "terminated"
SYNONYMS = {
    **{"s": "state", "a": "action", "p": "probability", "prob": "probability", "r": "reward"},
    **dict.fromkeys(("nextstate", "next", "s'", "s′", "s_next"), "next_state"),
    **dict.fromkeys(("done", "terminal"), TERMINATED),
}
MARKS = dict.fromkeys(("true", "yes", "x"), 1.0) | dict.fromkeys(("false", "no", ""), 0.0)
MAX_ROWS, MAX_MEGABYTES = 200_000, 20
ROUNDING = 1.001e-3
"""Three times 0.333 passes."""
END = "(ended)"


@dataclass(frozen=True)
class TransitionTable:
    states: tuple[str, ...]
    actions: tuple[str, ...]
    rows: tuple[tuple[float, ...], ...]
    """A state, an action, a next state, a probability, a reward and a landing, with states by position."""
    start: tuple[float, ...]
    acting: frozenset[int]
    """The states that have rows of their own."""
    cells: tuple[tuple[str, ...], ...] = field(compare=False)
    """The header and the rows as they were written, from which `from_rows` makes this table again."""

    def to_mdp(self, horizon: int) -> MDP:
        return from_outcomes(
            np.array(self.rows, float),
            np.array(self.start, float),
            horizon,
            states=[quoted(name) for name in self.states],
            actions=[quoted(name) for name in self.actions],
            rounding=ROUNDING,
        )


def _columns(header: Row) -> dict[str, int]:
    names = [re.sub(r"[\s.-]+", "_", clean_name(cell).lower()) for cell in header.cells]
    names = [SYNONYMS.get(name, name) for name in names]
    for name in COLUMNS:
        if name not in names:
            raise Refusal(
                f"The table has no column {name}. It needs {', '.join(COLUMNS)}, and its header is "
                f"{quoted(', '.join(header.cells))}."
            )
    wanted = [name for name in (*COLUMNS, START, TERMINATED) if name in names]
    for name in wanted:
        if names.count(name) > 1:
            raise Refusal(f"The table has {names.count(name)} columns for {name}. Keep one.")
    return {name: names.index(name) for name in wanted}


class _Names:
    """Names that differ only in letter case, or as 1 and 1.0 do, are one. Numbers keep their own order."""

    def __init__(self, cells: Iterable[str]) -> None:
        keys = {cell: self._key(cell) for cell in dict.fromkeys(cells)}
        shown: dict[str | int, str] = {}
        for cell, key in keys.items():
            shown.setdefault(key, clean_name(cell) if isinstance(key, str) else str(key))
        order = sorted(shown) if all(isinstance(key, int) for key in shown) else list(shown)
        positions = {key: position for position, key in enumerate(order)}
        self.names = tuple(shown[key] for key in order)
        self.position = {cell: positions[key] for cell, key in keys.items()}

    @staticmethod
    def _key(cell: str) -> str | int:
        whole = re.fullmatch(r"(-?\d{1,15})([.,]0+)?", cell)
        return int(whole[1]) if whole else clean_name(cell).casefold()


def _number(cell: str) -> float | None:
    """A number, or a fraction such as 1/3."""
    top, slash, bottom = cell.partition("/")
    value, divisor = to_number(top.strip()), to_number(bottom.strip()) if slash else 1
    return value / divisor if value is not None and divisor else None


def _numbers(body: Sequence[Row], columns: dict[str, int], name: str) -> list[float]:
    if name not in columns:
        return [0.0] * len(body)
    cells = [Row(row.number, [row.cell(columns[name])]) for row in body]
    if name == "reward":
        cells = without_thousands(cells)
    values = []
    for row, (_, [cell]) in zip(body, cells, strict=True):
        value = MARKS[cell.lower()] if name not in COLUMNS and cell.lower() in MARKS else _number(cell)
        if value is None:
            state, action = (quoted(row.cell(columns[part])) for part in COLUMNS[:2])
            found = f"is {quoted(cell)}, which is not a number" if cell else "is empty"
            raise Refusal(f"Row {row.number}, state {state}, action {action}: the {name} {found}.")
        values.append(value)
    return values


def read_table(source: TableSource) -> TransitionTable:
    return from_rows(read_rows(source, known=COLUMNS, limit=MAX_ROWS, megabytes=MAX_MEGABYTES))


def from_rows(rows: Sequence[Row]) -> TransitionTable:
    """The sums of its probabilities are checked when it becomes an MDP."""
    if len(rows) < 2:
        raise Refusal(
            f"The table needs the header {', '.join(COLUMNS)}, and a row for each outcome below it."
        )
    header, *body = rows
    if len(body) > MAX_ROWS:
        raise Refusal(f"The table has more than {MAX_ROWS:,} rows.")
    columns = _columns(header)
    check_widths(header, body)
    for name in COLUMNS[:3]:
        if empty := next((row for row in body if not row.cell(columns[name])), None):
            raise Refusal(f"Row {empty.number}: the {name} is empty.")
    origins, moves, landings = ([row.cell(columns[name]) for row in body] for name in COLUMNS[:3])
    states, actions = _Names(origins + landings), _Names(moves)
    chances, rewards, weights, ends = (
        _numbers(body, columns, name) for name in (*COLUMNS[3:], START, TERMINATED)
    )
    names = states.names + (END,) * any(ends)
    check_size(len(names), len(actions.names))
    state_of, landing_of = ([states.position[cell] for cell in cells] for cells in (origins, landings))
    action_of = [actions.position[cell] for cell in moves]
    next_of = [len(names) - 1 if ended else landing for landing, ended in zip(landing_of, ends, strict=True)]

    listed = np.zeros((len(names), len(actions.names)), dtype=bool)
    listed[state_of, action_of] = True
    acting = np.asarray(listed.any(axis=1))
    for state, action in np.argwhere(acting[:, None] & ~listed)[:1]:
        raise Refusal(
            f"State {quoted(names[state])}, action {quoted(actions.names[action])}: there is no row. A state "
            "needs every action, or none if it ends the episode. To rule one out, repeat another's rows."
        )
    outcomes = list(zip(state_of, action_of, next_of, chances, rewards, landing_of, strict=True))
    outcomes += [(state, action, state, 1.0, 0.0, state) for state, action in np.argwhere(~listed).tolist()]

    start = np.zeros(len(names))
    if min(weights) < 0:
        raise Refusal(f"Row {body[int(np.argmin(weights))].number}: a start weight cannot be negative.")
    np.maximum.at(start, state_of, weights)
    if not start.any():
        start[acting.argmax()] = 1
    cells = tuple(columns), *(tuple(map(row.cell, columns.values())) for row in body)
    return TransitionTable(
        names,
        actions.names,
        tuple(sorted(outcomes)),
        tuple((start / start.sum()).tolist()),
        frozenset(state_of),
        cells,
    )
