"""How does optimism find the way?"""

from bisect import bisect_left, bisect_right

import streamlit as st

from core.episodic.linear import LinearRun
from core.episodic.trace import Trace
from pages.settings.lock import BETA_SCALE, CURE, EPISODE, HORIZON, OPTIMISM_VIEW, SEEDS, STEP
from pages.ui import controls, figures, jobs, layout, shell, stage, state
from pages.views import lock_scenes, small_scenes
from pages.views import optimism as view
from pages.views.optimism_notes import NOTES

SECONDS_A_DECISION = 0.4
PLAYING = "playing from"
"""The settings that playing last left. Any other change, such as a drag or a clicker's step, pauses it."""


def move(stops: tuple[int, ...], forward: bool) -> None:
    now = min(state.values()[EPISODE], stops[-1])
    index = bisect_right(stops, now) if forward else bisect_left(stops, now) - 1
    state.put(EPISODE, stops[min(max(index, 0), len(stops) - 1)])


def play_or_pause(stops: tuple[int, ...], playing: bool) -> None:
    if state.values()[EPISODE] >= stops[-1]:
        state.put(EPISODE, stops[0])
    st.session_state[PLAYING] = None if playing else state.values()


def player(stops: tuple[int, ...]) -> None:
    playing = st.session_state.get(PLAYING) is state.values() and state.values()[EPISODE] < stops[-1]
    just_drawn = [True]

    @st.fragment(run_every=SECONDS_A_DECISION)
    def tick() -> None:
        if just_drawn:
            just_drawn.clear()
            return
        move(stops, forward=True)
        st.session_state[PLAYING] = state.values()
        st.rerun()

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        st.button("‹", key="earlier", help="One decision back", on_click=move, args=(stops, False))
        st.button("Pause" if playing else "Play", key="play", on_click=play_or_pause, args=(stops, playing))
        st.button("›", key="later", help="One decision on", on_click=move, args=(stops, True))
        if playing:
            tick()


def draw_rival(progress: jobs.Progress[LinearRun]) -> None:
    if progress.result and run.result:
        figures.draw(small_scenes.linear_regret_figure(run.result, progress.result), height=320)
    jobs.status(progress)


with shell.start("optimism", own=[SEEDS]) as values:
    shown = controls.choice(OPTIMISM_VIEW, look="bare")
    if shown == "incomplete":
        with layout.control_row(1)[0]:
            controls.choice(CURE)
    else:
        buttons, episode, *others = layout.control_row(2, 3.5, 2.3, 1.7)
        with buttons:
            player(view.decisions(values))
        with episode:
            controls.slider(EPISODE, stops=view.decisions(values))
        if shown != "linear":
            with others[0]:
                controls.slider(BETA_SCALE)
        if shown == "norms":
            with others[1]:
                controls.slider(STEP, stops=range(values[HORIZON]))

    run = stage.show_run("optimism", view.task(values), lambda result: view.SCENES[shown](result, values))
    note = NOTES[shown]
    st.caption(note.caption)
    extra = {"set": ["Why each hypothesis left"], "linear": ["Without optimism"]}.get(shown, [])
    with layout.details("The statement", *extra) as tab:
        if tab == "The statement":
            st.latex(note.formula)
            st.markdown(note.statement)
        elif tab == "Without optimism":
            st.markdown(
                "A learner that plays the ellipses' centres settles on the first action that pays at all."
            )
            jobs.watch("rival", view.linear_task(values, optimistic=False), draw_rival)
        elif isinstance(run.result, Trace):
            st.dataframe(lock_scenes.departures(run.result, values), hide_index=True)
