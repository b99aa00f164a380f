"""A plan as one HTML file to print, with its answers and all that it needs. It runs and fetches nothing."""

import base64
from collections.abc import Sequence
from html import escape

from pages.teaching.plan import Plan, Step
from pages.teaching.site import assets
from pages.teaching.site.computing import Computed
from pages.teaching.site.markup import Markup, all_figures, relative_widths
from pages.teaching.site.sections import Screen, Sections, document, slot, title_block
from pages.ui import exports
from pages.ui.charts.figure import Figure

WIDTH = 960
"""Of the text, in a figure's pixels."""
POLICY = "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'"
PLACEHOLDER = "\0"
"""Stands for a picture until all have been drawn together. With its quote, no escaped text can spell it."""


def _shares(screen: Screen, figures: Sequence[Figure]) -> list[float]:
    """Return each figure's share of the text's width."""
    if len(figures) == 1:
        return [0.4 if figures[0].square else 0.8]
    widths = relative_widths(screen.scene)
    return [width / sum(widths) for width in widths]


def file(plan: Plan, steps: Sequence[Computed]) -> bytes:
    """Return the handout of `plan`, given its computed steps."""
    wanted: list[tuple[Figure, float]] = []

    def pictures(step: Step, screens: Sequence[Screen], start: int) -> str:
        figures, images = all_figures(screens[start].scene), ""
        for (name, figure), share in zip(
            figures.items(), _shares(screens[start], [*figures.values()]), strict=True
        ):
            wanted.append((figure, WIDTH * share))
            images += (
                f'<img alt="{escape(figure.description(name))}" style="width: {share:.0%}" '
                f'src="data:image/svg+xml;base64,{PLACEHOLDER}">'
            )
        caption = slot("settings", screens[start], "figcaption")
        return f'<figure><div class="images">{images}</div>{caption}</figure>'

    sections = Sections(Markup(), pictures, printed=True)
    body = "".join(sections.step(number, step) for number, step in enumerate(steps, 1))
    first, *rest = body.split(f'base64,{PLACEHOLDER}"')
    drawn = (base64.b64encode(svg).decode() for svg in exports.printed_svgs(wanted))
    body = first + "".join(f'base64,{svg}"{text}' for svg, text in zip(drawn, rest, strict=True))
    head = f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    head += f"<style>{assets.handout_style()}</style>"
    return document(plan.title, head, f"<main>{title_block(plan)}{body}{sections.homework(plan)}</main>")
