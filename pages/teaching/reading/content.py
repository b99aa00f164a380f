"""What a reader sees of a step, as plain data. Nothing here draws, or reads the session."""

from dataclasses import replace
from typing import NamedTuple

from pages.teaching import slides
from pages.teaching.plan import Step, View
from pages.ui.scene import Numbers, Scene

UNKNOWN = "…"
"""Stands for a quoted number that is still being computed, or that the reader's settings lack."""


class Words(NamedTuple):
    """A step's texts but for its question, as safe Markdown. Each is empty until its turn has come."""

    prose: str
    """The step's prose, and its whole slide."""
    verdict: str = ""
    """What the reader chose, and whether that was right."""
    answer: str = ""
    afterwards: str = ""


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


def outcome(step: Step, choice: int) -> str:
    """Return "right" or "wrong" for this choice, counted from 1, or "told" if it cannot be judged."""
    if not (step.correct and choice):
        return "told"
    return "right" if choice == step.correct else "wrong"


def view_shown(step: Step, own: View, *, answered: bool) -> View | None:
    """Return the view whose scene the reader sees. `own` is the step's link, as the reader has moved it."""
    return step.before if is_predicting(step, answered=answered) else own


def words(step: Step, numbers: Numbers, *, answered: bool = False, choice: int = 0) -> Words:
    """Return the step's texts, given the `numbers` of its own scene so far."""
    quoted = dict.fromkeys(slides.quotes(step.paragraphs), UNKNOWN) | dict(numbers)
    prose = slides.filled("\n\n".join(filter(None, [step.prose, "\n".join(step.slide)])), quoted)
    if not answered:
        return Words(prose)
    return Words(prose, verdict(step, choice), step.answer, slides.filled(step.afterwards, quoted))


def pictured(step: Step, scene: Scene, *, answered: bool = False) -> Scene:
    """Return the part that the reader sees of the scene of `view_shown`, which may be unfinished."""
    # As on the projector, a slide has one picture, and a prediction's `picture` is of what came before.
    picture = (step.picture or 1) if step.slide else 0 if step.before and answered else step.picture
    seen = Scene(scene.figures, numbers=scene.numbers, widths=scene.widths, height=scene.height)
    if picture:
        every = list({**scene.figures, **scene.extra}.items())
        seen = replace(seen, figures=dict(every[picture - 1 : picture]), widths=())
    elif not scene.figures:  # A tab of text or tables.
        seen = replace(seen, above=scene.above, below=scene.below)
    elif not (step.prose or is_predicting(step, answered=answered)):  # Prose explains in its place.
        seen = replace(seen, aside=scene.aside)
    # A takeaway would give an open question away. A slide draws its own conclusion, and keeps the page's only
    # to follow a slider, unless it has picked out one picture.
    concludes = answered if step.question else not step.slide or bool(step.slider and not step.picture)
    return replace(seen, takeaway=scene.takeaway, readings=scene.readings) if concludes else seen
