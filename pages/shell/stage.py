"""Draw any lesson from its declaration: its controls, its first screen, and its tabs."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pages.jobs import dragging, follow, watch
from pages.jobs.queue import QUEUE
from pages.jobs.run_task import Results, Watched, run_all
from pages.jobs.stops import Source, no_texts
from pages.lessons import Page, Tab
from pages.settings import Slider, Values, session
from pages.ui import blocks, controls, errors, figures, layout
from pages.ui.player import END, Player
from pages.ui.scene import Pictures, Row, Scene, Timeline

NOT_YET = "This appears when the work above has ended."


def _timeline(timeline: Timeline, followed: watch.Followed) -> None:
    """After Stop, the link leads to the step on show. Run again goes on to the end."""
    step, stops, seed, replay = timeline
    with st.container(horizontal=True, vertical_alignment="center", key="transport"):
        if stops and not followed.active:
            player = Player(step, stops)
            st.markdown(step.label, width="content")  # Above the slider it would cost a line.
            player.scrubber(bare=True)
            if replay:
                player.play_button("Replay")
        watch.status(
            followed,
            on_stop=partial(session.put, step, stops[-1] if stops else END),
            on_restart=partial(session.put, step, END),
        )
        if not followed.active:
            controls.new_seed(seed)


def _pictures(scene: Scene) -> None:
    if scene.aside:
        blocks.draw([Row([Pictures(scene.figures, scene.height)], scene.aside)], {})
    else:
        figures.row(scene.figures, scene.height, scene.widths)


def _show(
    page: Page, values: Values, part: Tab, earlier: Results, *, main: bool, sliders: Sequence[Slider] = ()
) -> Results:
    """Follow the part's tasks, draw its scene, and return the results so far. The main part is on top.

    The scene follows `sliders` while they are dragged.
    """
    special = page.part("controls", "WIDGETS", {})
    first = watch.start(part.tasks(values), "main" if main else "tab", earlier)

    def draw(followed: watch.Followed) -> Scene:
        scene = part.scene(values, followed.results)
        for refusal in followed.refusals:
            errors.show(refusal)
        blocks.draw(scene.above, special)
        _pictures(scene)
        if scene.readings:
            layout.readings(scene.readings)
        if scene.timeline:
            _timeline(scene.timeline, followed)
        if scene.takeaway:
            (layout.takeaway if main else st.markdown)(scene.takeaway)
        if followed.active and not followed.redraws:
            watch.poll(followed, watch.status)
        elif not scene.timeline:
            watch.status(followed)
        blocks.draw(scene.below, special)
        return scene

    if first.redraws:
        watch.poll(first, draw)
    else:
        # Two containers deep, as in the polling fragment, so that charts stay in place when a job ends.
        with st.container(), st.container(gap="xsmall", key="scene" if sliders else None):
            shown = draw(first)
        if sliders:
            source = Source(part.tasks, part.scene, page.part("controls", "texts", no_texts))
            dragging.offer(sliders, source, values, page.all_settings, shown)
    return first.results


def _is_asked_for(tab: Tab, values: Values) -> bool:
    """Draw the button of a tab that has one, until it is pressed or the results are known."""
    entries = [entry for entry in tab.tasks(values).values() if not callable(entry)]
    tasks = [entry.task if isinstance(entry, Watched) else entry for entry in entries]
    if st.session_state.get("tasks asked for") == tasks or all(map(QUEUE.finished, tasks)):
        return True
    blocks.draw(tab.scene(values, Results()).above, {})
    seconds = sum(task.cost.seconds for task in tasks)
    controls.button(
        f"{tab.button} (about {seconds:.0f} s)", st.session_state.update, args=({"tasks asked for": tasks},)
    )
    return False


def _details(page: Page, values: Values, first_screen: Results) -> None:
    tabs = page.tabs(values)
    if not (page.tab and tabs):
        return
    if len(tabs) == 1:
        name, container = next(iter(tabs)), st.container()
    else:
        name, container = controls.tabs(page.tab, {name: page.tab.options[name] for name in tabs})
    tab = tabs[name]
    with container, errors.shown():
        if tab.uses_first_screen and tab.waits and first_screen.running:
            st.markdown(NOT_YET)
        elif not tab.button or _is_asked_for(tab, values):
            _show(page, values, tab, first_screen if tab.uses_first_screen else Results(), main=False)


def draw(page: Page, values: Values) -> None:
    """Draw the whole lesson. If its first screen is refused, only its controls stand by the message."""
    page.part("controls", "above", lambda values: None)(values)
    results = None
    with errors.shown():
        sliders = page.part("controls", "dragged", lambda values: ())(values)
        results = _show(page, values, page.first_screen, Results(), main=True, sliders=sliders)
    page.part("controls", "below", lambda values, results: None)(values, results or Results())
    if results:
        _details(page, values, results)


def project(page: Page, values: Values, tab: Tab) -> None:
    """Draw one tab in the first screen's place, for a lecture's step that links to it."""
    assert page.tab
    needed = page.first_screen.tasks(values) if tab.uses_first_screen else {}
    _show(page, values, tab, run_all(needed, follow.result_of), main=True)
    controls.button("Show the whole page", partial(session.put, page.tab, ""), type="tertiary")
