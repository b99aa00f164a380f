"""The Bellman rank page's controls: the view, and then the lock's buttons or another view's sliders."""

from functools import partial

import streamlit as st

from pages.jobs import follow
from pages.lessons.bellman_rank import GUESS, MOVES_PLAYED, RANK_VIEW, guesses, lecture_sliders
from pages.lessons.bellman_rank.scene import view_task
from pages.settings import Slider, Values, session
from pages.topics.lock.settings import ACTIONS, HORIZON, LEAK, OBSERVATIONS, RANK, RUN_SEED, STEP
from pages.ui import controls


def _play(action: int) -> None:
    session.put(MOVES_PLAYED, f"{session.values()[MOVES_PLAYED]}{action}"[: HORIZON.stops[-1]])


def _action_buttons(values: Values) -> None:
    ended = "earned" in follow.result_of(view_task(values)).numbers
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        st.markdown("Play an action:", width="content")
        for action in range(1, values[ACTIONS] + 1):
            controls.button(str(action), partial(_play, action), disabled=ended)
        following = (values[RUN_SEED] + 1) % len(RUN_SEED.stops)
        controls.button("New episode", partial(session.put, RUN_SEED, following))


def buttons(values: Values) -> None:
    """Draw the buttons with which one plays in this view."""
    if values[RANK_VIEW] == "lock":
        _action_buttons(values)


def dragged(values: Values) -> list[Slider]:
    """Return the sliders that the picture follows: this view's own, and those that shape the lock."""
    shape = [Slider.of(RANK), Slider.of(OBSERVATIONS)]
    if values[RANK_VIEW] == "lock":
        return shape
    if values[RANK_VIEW] == "guess":
        return [Slider.of(GUESS, guesses(values)), *shape]
    return [Slider.of(STEP, range(values[HORIZON])), *shape, Slider.of(LEAK)]


def above(values: Values) -> None:
    """Draw the choice of view, and that view's own controls."""
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="second-row"):
        view = controls.choice(RANK_VIEW, look="bare")
        if view == "lock":
            _action_buttons(values)
        elif view == "guess":
            controls.slider(GUESS, stops=guesses(values))
        else:
            controls.slider(STEP, stops=range(values[HORIZON]))
            for setting in lecture_sliders(values):
                controls.control(setting)
