"""The shared settings of each half, as the sidebar shows them."""

from collections.abc import Collection
from functools import partial
from typing import Any

import streamlit as st

from core.continuous.bounds import lambda_min
from pages.catalog import Half
from pages.settings import HALVES, paper
from pages.settings.kinds import Setting
from pages.settings.paper import NORMS, PENALTY, SCENARIO, STATE_DIM, TABLE
from pages.text import number
from pages.ui import controls, state


def _set_action_count(count: int) -> None:
    state.put(NORMS, NORMS.resized(state.values()[NORMS], count))


def _set_norm(action: int, norm: float) -> None:
    norms = state.values()[NORMS]
    if action < len(norms):
        state.put(NORMS, (*norms[:action], norm, *norms[action + 1 :]))


def norm_slider(action: int, label: str, *, name: str = "norm") -> None:
    """`name` tells a page's own slider from the sidebar's."""
    norm = state.values()[NORMS][action]
    wiring = controls.bound(f"{name}{action}", norm, partial(_set_norm, action))
    st.slider(label, NORMS.low, NORMS.high, norm, step=0.1, format="%g", **wiring)


def penalty_slider() -> None:
    """λ, with a stop at the least value that the theorem allows."""
    least = lambda_min(paper.problem(state.values()))
    controls.slider(PENALTY, marks={least: f"λ_min = {number(least)}"})


def _paper_controls(own: Collection[Setting[Any]]) -> None:
    values = state.values()
    scenario = controls.choice(SCENARIO)
    waves = scenario == "waves" or (scenario == "table" and not values[TABLE])
    if scenario == "table" and waves:
        st.page_link("pages/rewards.py", label="Enter them on the Rewards page")
    if waves:
        count = controls.bound("actions", len(values[NORMS]), _set_action_count)
        st.slider("Action count A", NORMS.counts[0], NORMS.counts[-1], len(values[NORMS]), **count)
    for setting in paper.training_sliders(values):
        if setting not in own:
            controls.control(setting)
    if not waves:
        norms = ", ".join(map(number, paper.problem(values).norms))
        st.caption(f"These rewards fix the actions and their Barron norms: {norms}.")
    else:
        st.markdown(f":small[{NORMS.label} of each reward]", help=NORMS.help)
        with st.container(horizontal=True, key="norms"):
            for action in range(len(values[NORMS])):
                norm_slider(action, f"a{action + 1}")


def draw(half: Half, own: Collection[Setting[Any]]) -> None:
    """Draw the half's settings, except those that the page draws itself."""
    if half == "paper":
        _paper_controls(own)
    harbours = state.values()[SCENARIO] == "harbours"
    others = [s for s in HALVES[half] if s not in own and not (harbours and s is STATE_DIM)]
    for setting in others:
        if setting.place == "sidebar":
            controls.control(setting)
    more = st.expander("More settings", key="more", on_change="rerun")
    if more.open:
        with more:
            for setting in others:
                if setting.place == "more":
                    penalty_slider() if setting is PENALTY else controls.control(setting)
