"""Markdown, formulas and a scene's blocks as HTML, in which nobody's text can act as a tag or a link."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from pages.teaching import slides
from pages.teaching.formulas import Katex
from pages.ui.charts.figure import Figure
from pages.ui.scene import Block, Caption, Code, Notice, Pictures, Row, Scene, Table

FORMULA_END = "\0"
"""Marks the end of a formula's HTML. The parser lets no text hold this character."""
PUNCTUATED = re.compile(f'<span class="math inline">[^{FORMULA_END}]*{FORMULA_END}</span>[,.;:?)]+')


def _finished(html: str) -> str:
    """Keep each formula on one line with the punctuation after it, where a browser would part them."""
    return PUNCTUATED.sub(r'<span class="punctuated">\g<0></span>', html).replace(FORMULA_END, "")


def _unrolled(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Row):
            yield from _unrolled([part for column in block.columns for part in column])
        else:
            yield block


def _blocks(scene: Scene) -> Iterator[Block]:
    return _unrolled([*scene.above, *scene.aside, *scene.below])


def all_figures(scene: Scene) -> dict[str, Figure]:
    """Return the scene's own figures, and then those among its blocks, by name."""
    more = [block.figures for block in _blocks(scene) if isinstance(block, Pictures)]
    return {name: figure for figures in (scene.figures, *more) for name, figure in figures.items()}


def relative_widths(scene: Scene) -> Sequence[float]:
    """Return a width for each of `all_figures`. They are equal, unless the scene gives one for each."""
    count = len(all_figures(scene))
    return scene.widths if len(scene.widths) == count else [1.0] * count


class Markup:
    """Writes the HTML of one plan, whose formulas share KaTeX's limits. Use it from one thread."""

    def __init__(self) -> None:
        self._katex = Katex()
        self._formulas: dict[tuple[str, bool], str] = {}
        self._parser = slides.markdown(self._formula)

    def _formula(self, latex: str, options: dict[str, Any]) -> str:
        key = latex, options["display_mode"]
        if key not in self._formulas:
            # A slide shows a wrong formula's source too.
            drawn = self._katex.html(latex, displayed=options["display_mode"])
            self._formulas[key] = (drawn or f"<code>{escape(latex)}</code>") + FORMULA_END
        return self._formulas[key]

    def paragraphs(self, markdown: str) -> str:
        """Return Markdown as HTML."""
        return _finished(self._parser.render(markdown))

    def line(self, markdown: str) -> str:
        """Return one line of Markdown as HTML, with no paragraph around it."""
        return _finished(self._parser.renderInline(markdown))

    def _table(self, table: Table) -> str:
        def cell(content: object) -> str:
            text = f"{content:.4g}" if isinstance(content, float) else str(content)
            return self.line(text).replace("\n", " ")  # pandas would spell a line break out.

        cells = table.frame.map(cell).rename(index=cell, columns=cell).rename_axis(index=None, columns=None)
        return f'<div class="table">{cells.to_html(escape=False, index=not table.grid, border=0)}</div>'

    def finding(self, scene: Scene) -> str:
        """Return the scene's readings, takeaway, text and tables. Its controls and links need the app."""
        readings = " · ".join(f"{name} **{reading}**" for name, reading in scene.readings.items())
        parts = [self.paragraphs(readings)]
        if scene.takeaway:
            parts.append(f'<div class="takeaway">{self.paragraphs(scene.takeaway)}</div>')
        for block in _blocks(scene):
            match block:
                case str(text) | Caption(text) | Notice(text):
                    parts.append(self.paragraphs(text))
                case Code(text):
                    parts.append(f"<pre>{escape(text)}</pre>")
                case Table():
                    parts.append(self._table(block))
        return "".join(parts)
