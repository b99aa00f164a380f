"""Rewrite the table of an older plan as one of the latest version, which shows the same.

Version 2 added fields. Version 3 added macros and a reader's fields, and made Markdown of questions, choices
and answers.
"""

import re
from typing import Any

from pages.teaching import slides
from pages.teaching.mistakes import Mistakes
from pages.ui.text import plain
from core import Refusal

VERSION = 3
ADDED_IN_2 = {"slide", "statement", "picture", "before", "show", "choices"}
ADDED_IN_2 |= {"vary", "number", "at", "tolerance"}
ADDED_IN_3 = {"prose", "afterwards", "correct", "slider", "stops"}


def _escaped(text: Any) -> Any:
    """Return Markdown that shows `text` as it is. What is not text is left for the reader to refuse."""
    if isinstance(text, list):
        return [_escaped(one) if isinstance(one, str) else one for one in text]
    return " ".join(map(plain, re.split(r"\s", text))) if isinstance(text, str) else text


def _without_spaced_quotes(slide: str) -> str:
    """Before version 3, {{ name }} with spaces quoted nothing."""

    def kept(piece: slides.Piece) -> str:
        def braces(quote: re.Match[str]) -> str:
            if " " not in quote[0] or piece.kind == "code":
                return quote[0]
            return "{ " + quote[0][1:] if piece.kind == "formula" else re.sub("([{}])", r"\\\1", quote[0])

        return slides.QUOTE.sub(braces, piece.text)

    return "".join(map(kept, slides.pieces(slide)))


def _entry(old: object) -> object:
    """Return a step or a task of version 1 or 2 as one of version 3."""
    if not isinstance(old, dict):
        return old
    new = old | {name: _escaped(old[name]) for name in ("question", "answer", "choices") if name in old}
    if old.get("vary") and isinstance(old.get("question"), str):
        parts = re.split(r"(\{\{\w+\}\})", old["question"])
        new["question"] = "".join(part if odd % 2 else _escaped(part) for odd, part in enumerate(parts))
    if isinstance(old.get("slide"), str):
        new["slide"] = _without_spaced_quotes(old["slide"])
    return new


def has_edition(table: dict[str, Any]) -> bool:
    """Return whether links into this plan name its edition. Those into a plan of version 1 never did."""
    return bool(table.get("version", 1) != 1)


def latest(table: dict[str, Any], found: Mistakes) -> dict[str, Any]:
    """Return a plan's table as one of the latest version. Note in `found` the fields that its own lacks."""
    version = table.get("version", 1)
    if type(version) is not int or version == VERSION:
        return table
    if not 1 <= version < VERSION:
        raise Refusal(f"The plan's version is {version}, and this Bellman Lab reads 1 to {VERSION}.")
    lists = {name: table[name] for name in ("steps", "homework") if isinstance(table.get(name), list)}
    used = {name for entries in lists.values() for one in entries if isinstance(one, dict) for name in one}
    newer = (table.keys() & {"macros"}) | (used & ADDED_IN_3)
    if version == 1:
        newer |= used & ADDED_IN_2
    if newer:
        found.append(f"The plan uses {', '.join(sorted(newer))}, so it needs version = {VERSION} at its top.")
    return table | {name: [*map(_entry, entries)] for name, entries in lists.items()} | {"version": VERSION}
