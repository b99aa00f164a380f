"""The live picture beside a reader's words, and the one control that moves it."""

from dataclasses import dataclass, field, replace

import streamlit as st

from pages.jobs import watch
from pages.jobs.run_task import Results
from pages.settings import Slider, session
from pages.teaching import slide_screens
from pages.teaching.plan import Step, View
from pages.teaching.reading.content import is_predicting, pictured
from pages.ui import blocks, controls, figures, layout
from pages.ui.scene import Scene


@dataclass(frozen=True)
class Live:
    """A view's scene at one moment."""

    view: View
    scene: Scene
    followed: watch.Followed = field(default_factory=lambda: watch.Followed({}))


def start(view: View) -> Live:
    """Start the view's tasks. A first screen is watched as it is computed, and a tab is waited for."""
    page, values = view
    if page.chosen_tab(values):
        return Live(view, slide_screens.scene_of(view))
    followed = watch.start(page.first_screen.tasks(values), "main", Results())
    return Live(view, page.first_screen.scene(values, followed.results), followed)


def _slider(slider: Slider) -> None:
    position = slider.position(session.values())

    def move(stop: float) -> None:
        session.replace(slider.moved(session.values(), stop))

    stops = sorted({position, *slider.stops})
    wiring = controls.wire(slider.key, position, move)
    st.select_slider(slider.label, stops, position, format_func=slider.show, **wiring)


def control(step: Step) -> None:
    """Draw the step's slider, or else the buttons with which one plays on its page, if that has any."""
    values = session.values()
    if step.slider:
        _slider(step.slider)
    elif not (step.slide or step.page.chosen_tab(values)):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            step.page.part("controls", "buttons", lambda values: None)(values)


def _scene(scene: Scene, special: controls.Widgets) -> None:
    is_lone_map = [figure.square for figure in scene.figures.values()] == [True]
    with st.container(key="reading-square" if is_lone_map else "reading-figures"):
        figures.row(scene.figures, scene.height, scene.widths)
    if scene.readings:
        layout.readings(scene.readings)
    if scene.takeaway:
        layout.takeaway(scene.takeaway)
    blocks.draw([*scene.above, *scene.aside, *scene.below], special)


def draw(step: Step, live: Live, *, answered: bool) -> None:
    """Draw what the step shows of the scene, now and as its tasks advance."""
    page, values = live.view

    def redraw(now: watch.Followed) -> None:
        whole = live.scene if now is live.followed else page.first_screen.scene(values, now.results)
        scene = pictured(step, whole, answered=answered)
        if is_predicting(step, answered=answered):  # A click would change the result's settings, not these.
            still = {name: replace(figure, picks=()) for name, figure in scene.figures.items()}
            scene = replace(scene, figures=still)
        _scene(scene, page.part("controls", "WIDGETS", {}))
        watch.status(now)

    watch.poll(live.followed, redraw)
