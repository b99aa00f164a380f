"""The mistakes that leave a plan readable, but spoil what it shows.

They are looked for when a plan is uploaded, computed or checked, and never stop a stored plan from opening.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pages.teaching import plans, reader_fields, slides
from pages.teaching.formulas import Katex
from pages.teaching.macros import MARKDOWN_FIELDS
from pages.teaching.mistakes import Mistakes
from pages.teaching.plan import Step, View
from pages.ui.text import WORD_JOINER

ESCAPES = {"\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r"}
"""The characters that TOML makes of a backslash and a letter, between double quotes."""
CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f][a-zA-Z]*|\t[a-zA-Z]+"
    r"|\n(?:u|abla|eq?|eg|ot|otin|i|mid|leq|geq|orm|ewline|olimits|onumber|subseteq|exists)(?![a-zA-Z])"
)
"""A control character with the letters after it. A new line counts only where it began a LaTeX command."""
NOT_SHOWN = {
    "an image": r"!\[[^\]\n]{0,200}\] ?[(\[]|<img\b",
    "a link": r"(?<!!)\[[^\[\]\n]{0,200}\]\((?:https?:|www\.)",
    "HTML": r"</(?:[a-z]+|h\d)>|<br ?/?>",
}
ESCAPED_QUOTE = re.compile(r"\\\{\\\{ *((?:\w|\\_)+) *\\\}\\\}")
"""What the migration makes of a {{name}} that an older plan shows as it is typed."""


def _texts(value: object) -> list[str]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)]


def _short(text: str) -> str:
    text = " ".join(text.replace(WORD_JOINER, "").split())
    return text if len(text) <= 60 else f"{text[:59]}…"


def _unfilled(name: str, cure: str) -> str:
    return "{{" + name + "}} where it is never filled in. " + cure


def _has_stray_dollars(before: str, latex: str) -> bool:
    """Whether a formula of several lines has one of its $$ at the start of a line, but not both alone."""
    if "\n" not in latex or not before.endswith("$$"):
        return False
    opens = bool(re.fullmatch(r"[ >]*([-*+] +|\d+[.)] +)?\$\$", before.rpartition("\n")[2]))
    first, *_, last = latex.split("\n")
    closes = not last.strip(" >")
    return (opens or closes) and not (opens and closes and not first.strip())


class _Proofreader:
    def __init__(self, source: str) -> None:
        self._escapes = set(re.findall(r"(?<!\\)\\[tn][a-zA-Z]+", source))

    @cached_property
    def _katex(self) -> Katex:
        return Katex()

    def control_characters(self, where: str, table: dict[str, Any]) -> Iterator[str]:
        """Yield a mistake for each field that holds one. A tab or a new line typed as such is none."""
        for name, value in table.items():
            held: dict[str, None] = {}
            for found in CONTROL.findall(" ".join(_texts(value))):
                typed = (
                    f"\\{ESCAPES[found[0]]}{found[1:]}" if found[0] in ESCAPES else f"U+{ord(found[0]):04X}"
                )
                if found[0] not in "\t\n" or typed in self._escapes:
                    held[typed] = None
            if held:
                yield (
                    f"{where}: its {name} holds a control character in place of {_short(', '.join(held))}. "
                    f"{plans.LATEX_CURE}"
                )

    def _formulas(self, text: str) -> Iterator[str]:
        drawn, before = slides.filled(slides.inert(text), dict.fromkeys(slides.quotes(text), 1)), ""
        for kind, part, displayed in slides.pieces(drawn):
            if kind == "formula" and _has_stray_dollars(before, part):
                yield f"a formula of several lines, {_short(part)}. Put each $$ on a line of its own."
            elif kind == "formula" and (fault := self._katex.fault(part, displayed=displayed)):
                yield f"a formula that cannot be drawn, ${_short(part)}$. {_short(fault).rstrip('.')}."
            before = part

    def markdown(self, text: str, cure_for_quote: str) -> Iterator[str]:
        """Yield each thing in the Markdown that would not show as its author meant, with the cure."""
        prose = "".join(part if kind == "prose" else " " for kind, part, _ in slides.pieces(text))
        for name in ESCAPED_QUOTE.findall(prose):
            yield _unfilled(name.replace("\\", ""), cure_for_quote)
        unescaped = re.sub(r"\\[^a-zA-Z]", " ", prose)
        for thing, pattern in NOT_SHOWN.items():
            if re.search(pattern, unescaped):
                yield f"{thing}, which a plan cannot show. Take it out."
        if command := re.search(r"\\[a-zA-Z]{2,}", unescaped):
            yield f"{_short(command[0])} outside a formula. Put a $ on each side of the formula."
        yield from self._formulas(text)

    def entry(self, entry: plans.Entry) -> Iterator[str]:
        """Yield the mistakes in a step's or a task's text."""
        where, typed, table, read, _ = entry
        if not (isinstance(typed, dict) and isinstance(table, dict)):
            return
        for name in typed:
            garbled = [*self.control_characters(where, {name: typed[name]})]
            yield from garbled
            cure = "Only a slide, prose, afterwards, or a task's question with vary, fills one in."
            has_paragraphs = name in ("slide", *reader_fields.PARAGRAPHS)
            if has_paragraphs or (name == "question" and "vary" in typed):
                cure = "Write it without spaces or backslashes."
            for text in _texts(table[name]) if name in MARKDOWN_FIELDS and not garbled else ():
                in_step = where.startswith("Step")
                faults = [
                    *self.markdown(" ".join(text.split()) if in_step and not has_paragraphs else text, cure)
                ]
                if name == ("choices" if in_step else "answer"):  # The reader checks the others' quotes.
                    faults += [_unfilled(quoted, cure) for quoted in slides.quotes(text)]
                for fault in faults:
                    yield f"{where}: its {name} {'hold' if name == 'choices' else 'holds'} {fault}"
        if not isinstance(read, Step):
            return
        if read.picture and not (read.slide or read.before or read.prose):
            yield f"{where}: picture needs a slide, prose, or a prediction with a picture before it."
        if read.slider and not reader_fields.moves_something(read.slider, View(read.page, read.values)):
            yield f'{where}: at its link the page does not use the slider "{read.slider.key}".'


def mistakes(content: bytes) -> Mistakes:
    """Return every mistake in a plan's file that shows without computing it, step by step."""
    found = Mistakes()
    with found.noting():
        typed, general, entries = plans.draft(content)
        reader = _Proofreader(content.decode("utf-8-sig"))
        found += [*general, *reader.control_characters("The plan", typed)]
        if isinstance(macros := typed.get("macros"), dict):
            found += reader.control_characters("The table of macros", macros)
        for entry in entries:
            found += entry.mistakes
            found += reader.entry(entry)
    return Mistakes(dict.fromkeys(found))
