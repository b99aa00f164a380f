"""The live picture beside a reader's words, and the one control that moves it."""

from dataclasses import dataclass, field, replace

import streamlit as st

from pages.jobs import dragging, watch
from pages.jobs.run_task import Results
from pages.jobs.stops import Source
from pages.settings import Values, session
from pages.teaching import slide_screens
from pages.teaching.plan import Step, View
from pages.teaching.reading.content import is_predicting, pictured, words
from pages.ui import blocks, controls, figures, layout
from pages.ui.frames import Texts
from pages.ui.scene import Scene
from core.cache import remember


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


@dataclass(frozen=True)
class _Screen:
    """What a step shows at other stops of its slider."""

    step: Step = field(hash=False)
    answered: bool

    def scene(self, values: Values, results: Results) -> Scene:
        return pictured(self.step, self.step.page.first_screen.scene(values, results), answered=self.answered)

    def texts(self, values: Values, scene: Scene) -> Texts:
        """Return the paragraphs that quote a number, by the keys of their containers."""
        now, unknown = (words(self.step, numbers, answered=self.answered) for numbers in (scene.numbers, {}))
        boxes = {"reading-prose": (now.prose, unknown.prose)}
        boxes["reading-afterwards"] = now.afterwards, unknown.afterwards
        return {box: [text] for box, (text, blank) in boxes.items() if text != blank}


@remember
def _source(screen: _Screen) -> Source:
    """Every reader of a step gets the same object, and so shares its frames."""
    return Source(screen.step.page.first_screen.tasks, screen.scene, screen.texts)


def control(step: Step) -> None:
    """Draw the step's slider, or else the buttons with which one plays on its page, if that has any."""
    values = session.values()
    if step.slider:
        controls.slider_of(step.slider)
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
    predicting = is_predicting(step, answered=answered)

    def redraw(now: watch.Followed) -> None:
        whole = live.scene if now is live.followed else page.first_screen.scene(values, now.results)
        scene = pictured(step, whole, answered=answered)
        if predicting:  # A click would change the result's settings, not these.
            still = {name: replace(figure, picks=()) for name, figure in scene.figures.items()}
            scene = replace(scene, figures=still)
        _scene(scene, page.part("controls", "WIDGETS", {}))
        watch.status(now)

    with st.container(key="scene"):
        watch.poll(live.followed, redraw)
    if step.slider and not (predicting or live.followed.active or page.chosen_tab(values)):
        shown = pictured(step, live.scene, answered=answered)
        dragging.offer([step.slider], _source(_Screen(step, answered)), values, page.all_settings, shown)
