"""Stepping through a lecture: the bar that replaces the menu, and the screen that asks for a prediction."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from pages.kit import internals, session
from pages.kit.lesson import Lesson
from pages.kit.session import PRESENT
from pages.kit.text import plain
from pages.shell.catalog import PAGES
from pages.teaching import plans
from pages.teaching.plans import Plan, Step
from pages.teaching.settings import LECTURE, REVEALED, STEP

KEYS = internals.asset(Path(__file__).with_name("clicker.js"))
UPLOADED = "uploaded"
"""The name of the plan that a visitor has uploaded, and its key in their session."""


@dataclass(frozen=True)
class Place:
    plan: Plan
    number: int
    revealed: bool

    @property
    def step(self) -> Step:
        return self.plan.steps[self.number - 1]

    @property
    def asking(self) -> bool:
        return self.step.predict and not self.revealed

    def predicting(self, page: Lesson) -> bool:
        return self.asking and page == self.step.page


def find_plan(name: str) -> Plan:
    uploaded: Plan | None = st.session_state.get(UPLOADED)
    return uploaded if name == UPLOADED and uploaded else plans.load(name)


def current(page: Lesson) -> Place | None:
    """Where the lecturer is, if a lecture is on."""
    values = session.values()
    if not (values[PRESENT] and values[LECTURE]) or page.name == "lecture":
        return None
    plan = find_plan(values[LECTURE])
    return Place(plan, min(values[STEP], len(plan.steps)), values[REVEALED])


def go_to(plan: Plan, number: int, *, revealed: bool = False) -> None:
    """Open a step at its own settings. Past the last step, return to the list of lectures."""
    if number > len(plan.steps):
        session.put(PRESENT, False)
        st.switch_page(PAGES["lecture"].script)
    session.replace(plan.values_at(number, revealed=revealed))
    st.switch_page(plan.steps[number - 1].page.script)


def bar(place: Place, menu: Callable[[], None]) -> None:
    plan, number, step = place.plan, place.number, place.step
    answering = step.predict and place.revealed
    line = step.title if place.asking else (answering and step.answer) or step.question
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="clicker"):
        st.markdown(f"**{number}/{len(plan.steps)}** &ensp;{plain(line)}", width="stretch", wrap=True)
        back = st.button("‹", key="clicker-previous", disabled=number == 1 and not answering)
        forward = st.button("›", key="clicker-next", type="primary")
        with st.popover("Notes"):
            st.markdown(f"**{plain(step.title)}.** {plain(step.note)}")
            st.caption(plain(step.answer))
            menu()
            st.caption("PageDown and PageUp move through the lecture.")
    st.html(f"<script>{KEYS}</script>", unsafe_allow_javascript=True)
    if forward:
        go_to(plan, number + (not place.asking), revealed=place.asking)
    if back:
        go_to(plan, number if answering else max(number - 1, 1), revealed=not answering)


def ask(place: Place) -> None:
    with st.container(key="predict", horizontal_alignment="center"):
        st.title("Predict", anchor=False, text_alignment="center")
        st.markdown(plain(place.step.question), width="stretch")
