"""Draw a step for a reader: its words, and beside them its live picture."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from pages.jobs import follow, watch
from pages.jobs.run_task import Results
from pages.settings import Slider, session
from pages.teaching import slide_screens
from pages.teaching.plan import Step, View
from pages.teaching.reading import navigation
from pages.teaching.reading.bookmark import Bookmark
from pages.teaching.reading.content import Content, content, is_predicting, view_shown
from pages.teaching.settings import CHOICE, REVEALED
from pages.ui import blocks, controls, errors, figures, internals, layout
from pages.ui.glossary import explained
from pages.ui.scene import Scene
from pages.ui.text import plain

STYLE = internals.asset(Path(__file__).with_name("reading.css"))
SCROLL = internals.asset(Path(__file__).with_name("scroll.js"))


def _answer(choice: int) -> None:
    session.replace(session.values().having(CHOICE, choice).having(REVEALED, True))


def _question(step: Step, seen: Content, *, answered: bool) -> None:
    st.container(key="reading-asked").markdown(step.question)
    if (
        step.predict
        and not step.prose
        and (line := slide_screens.settings_line(step, step.values, changes=True))
    ):
        st.markdown(plain(line))
    if answered:
        if seen.verdict or seen.answer:
            choice = session.values()[CHOICE]
            mark = "told" if not (step.correct and choice) else "right" if choice == step.correct else "wrong"
            with st.container(key=f"reading-answer-{mark}"):
                explained("\n\n".join([seen.verdict, seen.answer]))
    elif step.choices:
        with st.container(key="reading-choices", gap="xsmall"):
            for number, choice in enumerate(step.choices, 1):
                controls.button(choice, _answer, args=(number,), key=f"choice:{number}", width="stretch")
    else:
        controls.button("Show the answer", _answer, args=(0,), key="choice:0", type="primary")


def _slider(slider: Slider) -> None:
    position = slider.position(session.values())

    def move(stop: float) -> None:
        session.replace(slider.moved(session.values(), stop))

    stops = sorted({position, *slider.stops})
    wiring = controls.wire(f"reading {slider.key}", position, move)
    st.select_slider(slider.label, stops, position, format_func=slider.show, **wiring)


def _picture(step: Step, view: View, followed: watch.Followed, *, answered: bool) -> None:
    scene = _scene(view, followed)
    seen = content(step, scene, answered=answered)
    shown = seen.figures
    if is_predicting(step, answered=answered):  # A click would change the step's settings, not these.
        shown = {name: replace(figure, picks=()) for name, figure in shown.items()}
    is_lone_map = [figure.square for figure in shown.values()] == [True]
    with st.container(key="reading-square" if is_lone_map else "reading-figures"):
        figures.row(shown, scene.height, seen.widths)
    if not scene.figures:  # A tab of text or tables.
        blocks.draw([*scene.above, *scene.below], view.page.part("controls", "WIDGETS", {}))
    if seen.takeaway:
        layout.takeaway(seen.takeaway)
    watch.status(followed)


def _start(view: View | None) -> watch.Followed:
    """Start the view's tasks. A first screen is watched as it is computed, and a tab is waited for."""
    if not view or view.page.chosen_tab(view.values):
        return watch.Followed({})
    return watch.start(view.page.first_screen.tasks(view.values), "main", Results())


def _scene(view: View | None, followed: watch.Followed) -> Scene:
    if not view or view.page.chosen_tab(view.values):
        return slide_screens.scene_of(view)
    return view.page.first_screen.scene(view.values, followed.results)


def _step(bookmark: Bookmark, step: Step) -> None:
    own = View(step.page, session.values())
    answered = own.values[REVEALED] and bool(step.question)
    predicting = is_predicting(step, answered=answered)
    view, followed, scene = view_shown(step, own, answered=answered), None, Scene()
    st.title(plain(step.title), anchor=False)
    with st.container(), errors.shown():  # The words and the way on stay, whatever becomes of the picture.
        started = _start(view)
        scene, followed = _scene(view, started), started
    known = replace(scene, numbers={}) if followed and followed.active else scene
    seen = content(step, known, answered=answered, choice=own.values[CHOICE])
    with st.container(key="reading-step"):
        with st.container(key="reading-prose"):
            explained(seen.prose)
        with st.container(key="reading-picture", gap="xsmall"):
            if step.slider and not predicting:
                _slider(step.slider)
            if view and followed:
                watch.poll(followed, lambda now: _picture(step, view, now, answered=answered))
            if not predicting:
                navigation.whole_page(own)
        with st.container(key="reading-verdict" if answered and step.predict else "reading-question"):
            if step.question:
                _question(step, seen, answered=answered)
        with st.container(key="reading-afterwards"):
            explained(seen.afterwards)
            navigation.arrows(bookmark, question_open=bool(step.question) and not answered)


def draw(bookmark: Bookmark) -> None:
    """Draw all of a reader's screen that a control can change."""
    # The browser runs a script again only when its text changes, which is once for each screen.
    screen = f"{bookmark.number}, {str(session.values()[REVEALED]).lower()}"
    st.html(f"<script>({SCROLL})({screen})</script>", unsafe_allow_javascript=True)
    if not bookmark.step:
        navigation.closing_screen(bookmark)
        return
    with follow.on_page():
        _step(bookmark, bookmark.step)
