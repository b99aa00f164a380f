"""A lecture as one HTML file, with MathML formulas and its figures inside. It runs and fetches nothing."""

import base64
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

import nh3
from latex2mathml.converter import convert

from pages.teaching import homework, slide_screens, slides
from pages.teaching.plan import Plan, Step
from pages.ui import exports
from pages.ui.charts.figure import Figure, described
from pages.ui.scene import Block, Caption, Code, Row, Scene, Table

WIDTH = 960
"""Of the text, in a figure's pixels."""
STYLE = Path(__file__).with_name("handout.css").read_text(encoding="utf-8")
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
MATHML = {
    "math",
    "menclose",
    "mfrac",
    "mi",
    "mn",
    "mo",
    "mover",
    "mpadded",
    "mphantom",
    "mroot",
    "mrow",
    "mspace",
    "msqrt",
    "mstyle",
    "msub",
    "msubsup",
    "msup",
    "mtable",
    "mtd",
    "mtext",
    "mtr",
    "munder",
    "munderover",
}
LOOKS = {
    "accent",
    "columnalign",
    "display",
    "displaystyle",
    "fence",
    "form",
    "linethickness",
    "mathvariant",
    "maxsize",
    "minsize",
    "movablelimits",
    "notation",
    "stretchy",
    "width",
}


def _formula(latex: str, options: dict[str, Any]) -> str:
    try:
        mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # Its errors share no base class. A slide shows a wrong formula's source too.
        return f"<code>{escape(latex)}</code>"
    return nh3.clean(mathml, tags=MATHML, attributes={"*": LOOKS})


def markdown(text: str) -> str:
    """Return Markdown as HTML, with its formulas as MathML."""
    return str(slides.markdown(_formula).render(text))


def _figures(step: Step, scene: Scene) -> list[tuple[str, Figure, float]]:
    shown = slide_screens.chosen(scene, (step.picture or 1) if step.slide and scene.figures else 0)
    if len(shown) == 1:
        shares: Sequence[float] = [
            0.4 if figure.square else 0.75 if step.slide else 1 for figure in shown.values()
        ]
    else:
        shares = [one / sum(scene.widths or [len(shown)]) for one in scene.widths or [1] * len(shown)]
    return [(*named, WIDTH * share) for named, share in zip(shown.items(), shares, strict=True)]


def _cell(content: object) -> str:
    text = f"{content:.4g}" if isinstance(content, float) else str(content)
    return markdown(slides.inert(text)).replace("\n", " ")  # pandas would spell a line break out.


def _text(blocks: Sequence[Block]) -> str:
    """Return the text and the tables among `blocks` as HTML. Controls and links are of no use on paper."""
    parts = []
    for block in blocks:
        match block:
            case str(text) | Caption(text):
                parts.append(markdown(slides.inert(text)))
            case Code(text):
                parts.append(f"<pre>{escape(text)}</pre>")
            case Table(frame, grid):
                cells = frame.map(_cell).rename(index=_cell, columns=_cell)
                cells = cells.rename_axis(index=None, columns=None)
                parts.append(cells.to_html(escape=False, index=not grid, border=0))
            case Row():
                parts += map(_text, block.columns)
    return "".join(parts)


def _section(number: int, step: Step, scene: Scene, images: str) -> str:
    heading, figure = f"<h2>{number}. {escape(step.title)}</h2>", f"<figure>{images}</figure>"
    prose, slide, afterwards = (
        markdown(slides.filled(text, scene.numbers))
        for text in (step.prose, "\n".join(step.slide), step.afterwards)
    )
    if step.slide:
        return f"<section>{heading}{prose}{slide}{figure}</section>"
    if not scene.figures:  # The step links to a tab of text or tables.
        figure = _text([*scene.above, *scene.below])
    question = f"<div class='question'>{markdown(step.question)}</div>" if step.question else ""
    return (
        f"<section>{heading}{prose}{question}"
        f'<p class="settings">{escape(slide_screens.settings_line(step, step.values))}</p>{figure}'
        f"{markdown(step.answer)}{afterwards}"
        f'<div class="finding">{markdown(slides.inert(scene.takeaway))}</div></section>'
    )


def document(plan: Plan, scenes: Sequence[Scene]) -> bytes:
    """Return the handout's file. `scenes` has one scene for each step.

    The lecturer's notes and the homework's solutions are left out.
    """
    figures = [_figures(step, scene) for step, scene in zip(plan.steps, scenes, strict=True)]
    drawn = iter(exports.printed_svgs([(figure, width) for row in figures for _, figure, width in row]))
    sections = []
    for number, (step, scene, row) in enumerate(zip(plan.steps, scenes, figures, strict=True), 1):
        images = "".join(
            f'<img alt="A chart of {escape(name)}. {escape(described(figure.spec))}" '
            f'style="width: {width / WIDTH:.0%}" '
            f'src="data:image/svg+xml;base64,{base64.b64encode(next(drawn)).decode()}">'
            for name, figure, width in row
        )
        sections.append(_section(number, step, scene, images))
    for number, task in enumerate(plan.homework, 1):
        question = homework.question(task, "")
        if task.vary:
            question += " The app fills in your own values."
        sections.append(
            f"<section><h2>Homework {number}. {escape(task.title)}</h2>{markdown(question)}</section>"
        )
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(plan.title)}</title>'
        f"<style>{STYLE}</style></head><body><main><h1>{escape(plan.title)}</h1><p>{escape(plan.summary)}</p>"
        f"{''.join(sections)}</main></body></html>"
    ).encode()
