"""Stepping through a lecture: the bar that replaces the menu, and the screens that replace a page."""

import html
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlencode

import streamlit as st

from pages.kit import session
from pages.kit.lesson import Lesson
from pages.kit.settings import Values
from pages.kit.text import plain
from pages.shell import links
from pages.teaching import plans
from pages.teaching.plans import Plan, Step
from pages.teaching.settings import LECTURE, REVEALED, STEP, TEACHING
from core import Refusal

LECTURES_PAGE = "pages/lecture.py"
PRESS = "press"
"""In an address, it stands for the step's own settings. clicker.js gives it a new value at each press."""


@dataclass(frozen=True)
class Place:
    """One screen of a lecture."""

    plan: Plan
    number: int
    revealed: bool = False

    @classmethod
    def of(cls, values: Values) -> "Place":
        plan = plans.load(values[LECTURE])
        number = min(values[STEP], len(plan.steps) + 1)
        return cls(
            plan, number, values[REVEALED] and number <= len(plan.steps) and plan.steps[number - 1].predict
        )

    @property
    def ended(self) -> bool:
        return self.number > len(self.plan.steps)

    @property
    def step(self) -> Step:
        """The closing screen stands on the last step's page."""
        return self.plan.steps[self.number - 1 - self.ended]

    @property
    def asking(self) -> bool:
        return self.step.predict and not (self.revealed or self.ended)

    @property
    def values(self) -> Values:
        return self.plan.values_at(self.number, revealed=self.revealed)

    @property
    def link(self) -> str:
        query = {
            LECTURE.key: self.plan.name,
            STEP.key: self.number,
            REVEALED.key: int(self.revealed),
            PRESS: "",
        }
        return f"./{self.step.page.route}?{urlencode(query)}"


def screens(plan: Plan) -> list[Place]:
    """A prediction takes two, and the last one closes the lecture."""
    steps = [
        Place(plan, number, revealed)
        for number, step in enumerate(plan.steps, 1)
        for revealed in (False, True)[: 1 + step.predict]
    ]
    return [*steps, Place(plan, len(plan.steps) + 1)]


def pressed(query: Mapping[str, str]) -> Values | None:
    """The settings of the screen that a new press asks for."""
    if PRESS not in query or query[PRESS] == session.store().press:
        return None
    asked = links.decode(query)[0].having(TEACHING, True)
    try:
        return Place.of(asked).values
    except Refusal:  # The frame will say why.
        return asked


def arriving(page: Lesson, values: Values) -> Values:
    """Going to the Lectures page ends a lecture, unless its step is there."""
    if values[TEACHING] and page.script == LECTURES_PAGE:
        with suppress(Refusal):
            place = Place.of(values)
            if place.step.page is page:
                return values
        return values.taking((TEACHING, STEP, REVEALED))
    return values


def current() -> Place | None:
    """Where the lecturer is, if a lecture is on."""
    return Place.of(session.values()) if session.values()[TEACHING] else None


def go_to(place: Place) -> None:
    session.replace(place.values)
    # This query replaces that of the page being left, where Back will find it.
    st.switch_page(place.step.page.script, query_params={LECTURE.key: place.plan.name})


def _leave_button(label: str, plan: Plan) -> None:
    if st.button(label):
        session.replace(Values({LECTURE: plan.name}))
        st.switch_page(LECTURES_PAGE)


def bar(place: Place, menu: Callable[[], None]) -> None:
    plan, step, everywhere = place.plan, place.step, screens(place.plan)
    here = everywhere.index(place)
    line = step.title if place.asking else (place.revealed and step.answer) or step.question
    count = "End" if place.ended else f"{place.number}/{len(plan.steps)}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="clicker"):
        st.markdown(
            f"**{count}** &ensp;{plain(plan.title if place.ended else line)}", width="stretch", wrap=True
        )
        # clicker.js takes these buttons' clicks, once it has loaded.
        back = st.button("‹", key="clicker-previous")
        forward = st.button("›", key="clicker-next", type="primary")
        with st.popover("Notes"):
            st.markdown(f"**{plain(step.title)}.** {plain(step.note)}")
            st.caption(plain(step.answer))
            menu()
            st.caption("PageDown and PageUp move through the lecture.")
            _leave_button("Leave the lecture", plan)
        data = json.dumps({"here": here, "links": [screen.link for screen in everywhere]})
        st.html(f'<span hidden data-lecture-screens="{html.escape(data)}"></span>')
    if back or forward:
        go_to(everywhere[min(max(here + forward - back, 0), len(everywhere) - 1)])


def cover(place: Place, page: Lesson) -> bool:
    """Draw the question to predict, or the closing screen, if one takes this page's place."""
    if page is not place.step.page or not (place.asking or place.ended):
        return False
    with st.container(key="predict", horizontal_alignment="center"):
        st.title("The end" if place.ended else "Predict", anchor=False, text_alignment="center")
        if place.ended:
            _leave_button("Homework and other lectures", place.plan)
        else:
            st.markdown(plain(place.step.question), width="stretch")
    return True
