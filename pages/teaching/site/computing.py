"""The scenes that a step shows: before its prediction, and at each stop of its slider."""

from collections.abc import Callable
from typing import NamedTuple

from pages.teaching import slide_screens, slides
from pages.teaching.plan import Step, View
from pages.ui.scene import Scene
from core import Refusal


class Shown(NamedTuple):
    """A view, and its finished scene."""

    view: View
    scene: Scene


class Computed(NamedTuple):
    """A step with its scenes."""

    step: Step
    before: Shown | None
    """What is in view while the reader predicts."""
    stops: list[Shown]
    """One for each stop of the slider, or just one."""
    start: int
    """The index of the stop that is the step's own link."""


def stop_views(step: Step) -> tuple[list[View], int]:
    """Return the view at each stop of the step's slider, and the index of its own link among them."""
    own, slider = View(step.page, step.values), step.slider
    if not slider:
        return [own], 0
    position = slider.position(step.values)
    stops = sorted({position, *slider.stops})
    views = [own if stop == position else View(step.page, slider.moved(step.values, stop)) for stop in stops]
    return views, stops.index(position)


def compute(number: int, step: Step, scene_of: Callable[[View], Scene]) -> Computed:
    """Return the scenes of the step with this number. Refuse one that asks for what its page lacks."""
    views, start = stop_views(step)
    try:
        before = Shown(step.before, scene_of(step.before)) if step.before else None
        stops = [Shown(view, scene_of(view)) for view in views]
        if step.slide or step.before or step.prose:
            slide_screens.chosen((before or stops[start]).scene, step.picture)
        for stop in stops:
            slides.filled(step.paragraphs, stop.scene.numbers)
    except Refusal as refusal:
        raise Refusal(f'Step {number} ("{step.title}") cannot be shown. {refusal}') from None
    return Computed(step, before, stops, start)
