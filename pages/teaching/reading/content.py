"""What a reader sees of a step, as plain data. Nothing here draws, or reads the session."""

from collections.abc import Mapping
from dataclasses import dataclass

from pages.teaching import slides
from pages.teaching.plan import Step, View
from pages.ui.charts.figure import Figure
from pages.ui.scene import Scene

UNKNOWN = "…"
"""Stands for a quoted number that is still being computed, or that the reader's settings lack."""


@dataclass(frozen=True)
class Content:
    """One screen of a step. Its texts are safe Markdown, and each is empty until its turn has come."""

    prose: str
    """The step's prose, and its whole slide."""
    verdict: str
    """What the reader chose, and whether that was right."""
    answer: str
    afterwards: str
    figures: Mapping[str, Figure]
    widths: tuple[float, ...]
    takeaway: str


def is_predicting(step: Step, *, answered: bool) -> bool:
    """Return whether the step's result is still hidden."""
    return step.predict and not answered


def verdict(step: Step, choice: int) -> str:
    """Return what to tell a reader who took this choice, counted from 1. At 0 they took none."""
    if not 1 <= choice <= len(step.choices):
        return f"The answer is: {step.choices[step.correct - 1]}" if step.correct else ""
    chosen = f"You chose: {step.choices[choice - 1]}"
    if not step.correct:
        return chosen
    if choice == step.correct:
        return f"**Right.** {chosen}"
    return f"**Not quite.** {chosen}  \nThe answer is: {step.choices[step.correct - 1]}"


def view_shown(step: Step, own: View, *, answered: bool) -> View | None:
    """Return the view whose scene the reader sees. `own` is the step's link, as the reader has moved it."""
    return step.before if is_predicting(step, answered=answered) else own


def _picture(step: Step, *, answered: bool) -> int:
    """As on the projector, a slide has one picture, and a prediction's `picture` is of what came before."""
    if step.slide:
        return step.picture or 1
    return 0 if step.before and answered else step.picture


def content(step: Step, scene: Scene, *, answered: bool = False, choice: int = 0) -> Content:
    """Return the step's screen, given the scene of `view_shown`, which may be unfinished."""
    numbers = dict.fromkeys(slides.quotes(step.paragraphs), UNKNOWN) | dict(scene.numbers)
    prose = "\n\n".join(filter(None, [step.prose, "\n".join(step.slide)]))
    picture = _picture(step, answered=answered)
    every = list({**scene.figures, **scene.extra}.items())
    # A takeaway would give an open question away, and a slide draws its own conclusion.
    concludes = answered if step.question else bool(step.slider or not step.slide)
    return Content(
        prose=slides.filled(prose, numbers),
        verdict=verdict(step, choice) if answered else "",
        answer=step.answer if answered else "",
        afterwards=slides.filled(step.afterwards, numbers) if answered else "",
        figures=dict(every[picture - 1 : picture]) if picture else scene.figures,
        widths=() if picture else scene.widths,
        takeaway=scene.takeaway if concludes else "",
    )
