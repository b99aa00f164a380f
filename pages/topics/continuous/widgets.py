"""The widgets of the continuous-time problem's unusual settings."""

from functools import partial

import streamlit as st

from pages.settings import session
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import NORMS, PENALTY, SCENARIO
from pages.ui import controls, layout
from pages.ui.text import listed, number
from core.continuous.proof.bounds import lambda_min


def _set_action_count(count: int) -> None:
    """Norms that a lower count dropped come back with their actions."""
    norms = session.values()[NORMS]
    known = st.session_state["every norm"] = norms + st.session_state.get("every norm", ())[len(norms) :]
    session.put(NORMS, NORMS.resized(known, count))


def _set_norm(action: int, norm: float) -> None:
    norms = session.values()[NORMS]
    if action < len(norms):
        session.put(NORMS, (*norms[:action], norm, *norms[action + 1 :]))


def _norm_slider(action: int) -> None:
    norm = session.values()[NORMS][action]
    wiring = controls.wire(f"norm{action}", norm, partial(_set_norm, action))
    st.slider(f"a{action + 1}", NORMS.low, NORMS.high, norm, step=0.1, format="%g", **wiring)


def _penalty() -> None:
    """λ, with a stop at the least value that the theorem allows."""
    least = lambda_min(shared.problem(session.values(), least_actions=1))
    controls.slider(PENALTY, marks={least: f"λ_min = {number(least)}"})


def norms(on_page: int | None = None) -> None:
    """Draw the action count, and the norm of each action but the one whose slider is `on_page`."""
    values = session.values()
    problem = shared.problem(values, least_actions=1)
    if problem.source:
        st.caption(f"These rewards fix the actions and their Barron norms: {listed(problem.norms)}.")
        return
    if values[SCENARIO] == "table":
        layout.page_link("rewards", "Enter them on the Rewards page")
    count = controls.wire("actions", problem.actions, _set_action_count)
    st.slider("Action count A", NORMS.counts[0], NORMS.counts[-1], problem.actions, **count)
    st.markdown(f":small[{NORMS.label} of each reward]", help=NORMS.help)
    with st.container(horizontal=True, key="norms"):
        for action in range(problem.actions):
            if action == on_page:
                st.caption(f"a{action + 1} has its slider above the picture.")
            else:
                _norm_slider(action)


WIDGETS: controls.Widgets = {SCENARIO: partial(controls.choice, SCENARIO), NORMS: norms, PENALTY: _penalty}
