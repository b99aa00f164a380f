"""A plan's steps and homework as sections of HTML. The lecturer's notes and the solutions never enter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from pages.teaching import homework, slide_screens
from pages.teaching.plan import Plan, Step, View
from pages.teaching.reading.content import outcome, pictured, verdict, words
from pages.teaching.site.computing import Computed, Shown
from pages.teaching.site.markup import Markup
from pages.ui.scene import Scene


class Screen(NamedTuple):
    """What a reader sees of a step at one stop of its slider."""

    view: View
    scene: Scene
    texts: dict[str, str]
    """HTML, by the name of the slot that holds it."""


Pictures = Callable[[Step, Sequence[Screen], int], str]
"""Given a step, its screens and the index of the first to show, returns the HTML of their pictures."""


def slot(name: str, screen: Screen, tag: str = "div") -> str:
    """Return the element that holds one of the screen's texts. A slider puts other screens' texts in it."""
    return f'<{tag} data-slot="{name}">{screen.texts[name]}</{tag}>'


@dataclass(frozen=True)
class Sections:
    """Writes the sections of one plan."""

    markup: Markup
    pictures: Pictures
    printed: bool = False
    """Whether the answers are in view, as on paper, and not waiting for the reader to choose."""

    def _screen(self, step: Step, shown: Shown) -> Screen:
        said = words(step, shown.scene.numbers, answered=True)
        scene = pictured(step, shown.scene, answered=True)
        texts = {
            "prose": self.markup.paragraphs(said.prose),
            "settings": escape(slide_screens.settings_line(step, shown.view.values)),
            "finding": self.markup.finding(scene),
            "afterwards": self.markup.paragraphs(said.afterwards),
        }
        return Screen(shown.view, scene, texts)

    def _before(self, step: Step, before: Shown | None) -> str:
        if not before:
            return ""
        scene = pictured(step, before.scene, answered=False)
        changes = "" if step.prose else slide_screens.settings_line(step, step.values, changes=True)
        screen = Screen(before.view, scene, {"settings": escape(changes)})
        return self.pictures(step, [screen], 0) + self.markup.finding(scene)

    def _question(self, step: Step) -> str:
        choices = ""
        for number, choice in enumerate(step.choices, 1):
            label = self.markup.line(choice)
            if self.printed:
                choices += f"<li>{label}</li>"
                continue
            mark, told = outcome(step, number), self.markup.paragraphs(verdict(step, number))
            choices += f'<li><button class="{mark}">{label}</button><template>{told}</template></li>'
        question = f'<div class="question">{self.markup.paragraphs(step.question)}</div>'
        return f'{question}<ol class="choices">{choices}</ol>' if choices else question

    def _answer(self, step: Step, rest: str) -> str:
        told, answer = (self.markup.paragraphs(text) for text in (verdict(step, 0), step.answer))
        box = f'<div class="answer" role="status"><div class="verdict">{told}</div>{answer}</div>'
        if not (step.choices or answer):
            box = ""
        return (
            box + rest
            if self.printed
            else f"<details><summary>Show the answer</summary>{box}{rest}</details>"
        )

    def step(self, number: int, computed: Computed) -> str:
        """Return the section of the step with this number."""
        step = computed.step
        screens = [self._screen(step, shown) for shown in computed.stops]
        prose, finding, afterwards = (
            slot(name, screens[computed.start]) for name in ("prose", "finding", "afterwards")
        )
        before, pictures = self._before(step, computed.before), self.pictures(step, screens, computed.start)
        if step.predict:
            body = before + self._question(step) + self._answer(step, pictures + finding + afterwards)
        elif step.question:
            body = self._question(step) + pictures + self._answer(step, finding + afterwards)
        else:
            body = pictures + finding
        heading = f"<h2><span>{number}</span> {escape(step.title)}</h2>"
        return f'<section id="step-{number}">{heading}{prose}{body}</section>'

    def homework(self, plan: Plan) -> str:
        """Return a section with the question of each of the plan's tasks."""
        sections = []
        for number, task in enumerate(plan.homework, 1):
            question = self.markup.paragraphs(homework.question(task, ""))
            if task.vary:
                question += "<p>The app fills in your own values.</p>"
            sections.append(f"<section><h2>Homework {number}. {escape(task.title)}</h2>{question}</section>")
        return "".join(sections)


def document(title: str, head: str, body: str) -> bytes:
    """Return a whole HTML file. `title` is plain text."""
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title>{head}</head><body>{body}</body></html>"
    ).encode()


def title_block(plan: Plan) -> str:
    """Return the plan's title and summary."""
    return f'<h1>{escape(plan.title)}</h1><p class="summary">{escape(plan.summary)}</p>'
