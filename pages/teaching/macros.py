"""A plan's own LaTeX commands, which are written out in its formulas when it is read."""

import re
from collections.abc import Mapping
from typing import Any

from pages.teaching import slides
from pages.teaching.mistakes import Mistakes
from core import Refusal

MARKDOWN_FIELDS = ("slide", "question", "answer", "choices", "prose", "afterwards")
MAX_MACRO, MAX_FORMULA, MAX_WORK = 1000, 10_000, 500_000
"""In characters: of one macro, of what macros write into one formula, and into the whole plan."""
TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|#[1-9]|.", re.DOTALL)


def _argument(macro: str, waiting: list[str]) -> list[str]:
    """Take one token, or one group without its braces, off the stack `waiting`."""
    while waiting and waiting[-1].isspace():
        waiting.pop()
    taken, depth = [], 0
    while waiting and depth >= 0:
        taken.append(token := waiting.pop())
        depth += {"{": 1, "}": -1}.get(token, 0)
        if depth == 0:
            return taken[1:-1] if token == "}" else taken
    raise Refusal(f"{macro} lacks an argument, or the argument lacks its closing brace.")


class Macros:
    """The macros of one plan, and how much they may still write."""

    def __init__(self, table: Mapping[str, object], found: Mistakes) -> None:
        """Read the plan's [macros] table, and note its mistakes in `found`."""
        self._bodies: dict[str, list[str]] = {}
        self._allowance = MAX_WORK
        for name, body in table.items():
            if not re.fullmatch(r"\\?[a-zA-Z]+", name):
                found.append(f'The macro "{name}" needs a name of letters alone.')
            elif not isinstance(body, str) or len(body) > MAX_MACRO or "$" in body:
                found.append(
                    f'The macro "{name}" must be LaTeX in quotes, without dollars, of at most {MAX_MACRO:,} '
                    "characters."
                )
            else:
                self._bodies["\\" + name.removeprefix("\\")] = TOKEN.findall(body.strip())

    def _formula(self, latex: str) -> str:
        waiting, written, work = TOKEN.findall(latex)[::-1], [""], 0
        while waiting:
            token = waiting.pop()
            if token not in self._bodies:
                # Without the space, \lVert and x would join into another command.
                joins = token.isalpha() and written[-1][:1] == "\\" and written[-1][1:].isalpha()
                written.append(f" {token}" if joins else token)
                continue
            body = self._bodies[token]
            count = max((int(one[1]) for one in body if one[0] == "#" and one[1:]), default=0)
            arguments = {f"#{place + 1}": _argument(token, waiting) for place in range(count)}
            for one in reversed(body or [""]):
                inserted = arguments.get(one, [one])
                size = 1 + sum(map(len, inserted))
                work, self._allowance = work + size, self._allowance - size
                if work > MAX_FORMULA or self._allowance < 0:
                    raise Refusal(f"{token} grows too long when it is written out. Does it use itself?")
                waiting += reversed(inserted)
        return "".join(written)

    def _text(self, text: object) -> object:
        if not isinstance(text, str):
            return text
        return "".join(
            self._formula(part) if kind == "formula" else part for kind, part, _ in slides.pieces(text)
        )

    def written_out(self, where: str, table: Any, found: Mistakes) -> Any:
        """Return a step's or a task's table with the macros in its formulas written out."""
        if not (self._bodies and isinstance(table, dict)):
            return table
        table = dict(table)
        for name in filter(table.__contains__, MARKDOWN_FIELDS):
            try:
                given = table[name]
                table[name] = [*map(self._text, given)] if isinstance(given, list) else self._text(given)
            except Refusal as refusal:
                found.append(f"{where}: in its {name}, {refusal}")
        return table
