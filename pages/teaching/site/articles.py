"""The site's pages: an index, and an article for each plan, with a file of data for each of its figures."""

import hashlib
import json
from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from pages.shell import links
from pages.shell.catalog import LESSONS
from pages.teaching.plan import Plan, Step
from pages.teaching.site import assets
from pages.teaching.site.computing import Computed
from pages.teaching.site.markup import Markup, all_figures, relative_widths
from pages.teaching.site.sections import Screen, Sections, document, slot, title_block
from pages.ui import frames
from pages.ui.charts.figure import styled
from pages.ui.text import counted

INDEX = "index.html"
STYLE = f'<link rel="icon" href="data:,"><link rel="stylesheet" href="{assets.FOLDER}/site.css">'
SCRIPTS = "".join(f'<script defer src="{assets.FOLDER}/{name}.js"></script>' for name in ("vega", "site"))


def file_name(plan: Plan) -> str:
    """Return the name of the plan's article."""
    return f"{plan.name}.html"


def _data(screens: Sequence[Screen]) -> bytes:
    """Return the screens' figures and texts as a script, since a page in a folder can fetch nothing else."""
    specs, packed = {}, []
    for screen in screens:
        figures = all_figures(screen.scene)
        digests = frames.specs(figures)
        for digest, figure in zip(digests, figures.values(), strict=True):
            specs[digest] = styled(figure.spec, projector=False)
        texts: dict[str, list[str] | None] = {name: [html] for name, html in screen.texts.items()}
        texts["descriptions"] = [figure.description(name) for name, figure in figures.items()]
        packed.append(frames.Frame(digests, frames.tables(figures), texts, None))
    data = json.dumps({"specs": specs, "frames": frames.packed(packed)}, separators=(",", ":"))
    return f"document.currentScript.scenes = {data};".encode()


def _charts(screen: Screen) -> str:
    """Return an empty box for each of the screen's figures, so that the text does not move as they load."""
    figures = list(all_figures(screen.scene).values())
    boxes = "".join(
        f'<div class="chart" style="--share: {share:g}"></div>' for share in relative_widths(screen.scene)
    )
    kind = "several" if len(figures) > 1 else "square" if figures and figures[0].square else "one"
    return f'<div class="charts {kind}" style="--height: {screen.scene.height}px">{boxes}</div>'


def _captioned(step: Step, screen: Screen, app: str) -> Screen:
    """Add the texts that stand by a picture: its slider's value, and its link into the app."""
    page, values = screen.view
    texts = {"app": "", "stop": ""}
    if app and page in LESSONS:
        address = f"{app}/{links.relative_link(values, page)}"
        texts["app"] = f'<a href="{escape(address)}">Open in the live app →</a>'
    if step.slider and page is step.page:
        texts["stop"] = escape(step.slider.show(step.slider.position(values)))
    return screen._replace(texts=screen.texts | texts)


def _card(plan: Plan, label: str = "") -> str:
    minutes = sum(step.minutes for step in plan.steps)
    length = counted(len(plan.steps), "step") + (f" · about {counted(minutes, 'minute')}" if minutes else "")
    return (
        f'<a class="card" href="{quote(file_name(plan))}"><small>{label}{length}</small>'
        f"<strong>{escape(plan.title)}</strong><span>{escape(plan.summary)}</span></a>"
    )


def _bar(app: str) -> str:
    live = f'<a href="{escape(app)}/">The live app</a>' if app else ""
    return f'<nav class="bar" aria-label="Site"><a href="{INDEX}">Bellman Lab</a>{live}</nav>'


def article(plan: Plan, steps: Sequence[Computed], following: Plan | None, app: str) -> dict[str, bytes]:
    """Return the plan's article and its figures' data, by their paths in the site.

    It ends with a link to the `following` plan. `app` is the live app's address with no last slash, or "".
    """
    files = {}

    def pictures(step: Step, screens: Sequence[Screen], start: int) -> str:
        screens = [_captioned(step, screen, app) for screen in screens]
        first, slider = screens[start], ""
        if step.slider and len(screens) > 1:
            slider = (
                f'<label class="slider"><span>{escape(step.slider.label)}</span>{slot("stop", first, "b")}'
                f'<input type="range" min="0" max="{len(screens) - 1}" value="{start}" autocomplete="off">'
                "</label>"
            )
        elif not all_figures(first.scene):
            return ""
        data = _data(screens)
        path = f"{assets.FOLDER}/{hashlib.sha256(data).hexdigest()[:16]}.js"
        files[path] = data
        caption = f"<figcaption>{slot('settings', first, 'span')}{slot('app', first, 'span')}</figcaption>"
        return f'<figure data-scenes="{path}">{slider}{_charts(first)}{caption}</figure>'

    sections = Sections(Markup(), pictures)
    contents = "".join(
        f'<li><a href="#step-{number}">{escape(step.title)}</a></li>'
        for number, step in enumerate(plan.steps, 1)
    )
    written = "".join(sections.step(number, step) for number, step in enumerate(steps, 1))
    body = (
        f"{_bar(app)}<main><header>{title_block(plan)}"
        f'<details class="contents"><summary>Contents</summary><ol>{contents}</ol></details>'
        "<noscript><p>The figures and the sliders need JavaScript.</p></noscript></header>"
        f"{written}{sections.homework(plan)}"
        f"<footer>{_card(following, 'Read next · ') if following else ''}"
        f'<p><a href="{INDEX}">All the articles</a></p></footer></main>'
    )
    return files | {file_name(plan): document(plan.title, STYLE + SCRIPTS, body)}


def index(plans: Sequence[Plan], app: str) -> bytes:
    """Return the page that leads to each plan's article."""
    body = (
        f'{_bar(app)}<main><header><h1>Bellman Lab</h1><p class="summary">'
        "How can a machine learn to act from rewards alone, and what can be proved about it? These articles "
        "explain reinforcement learning with figures to move and questions to answer.</p></header>"
        f"{''.join(map(_card, plans))}</main>"
    )
    return document("Bellman Lab", STYLE, body)
