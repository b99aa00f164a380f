"""Stepping through a lecture: the bar that replaces the menu."""

import html
import json
from collections.abc import Callable, Mapping

import streamlit as st

from pages.settings import Values, session
from pages.shell import links
from pages.teaching import polls, projector
from pages.teaching.lecture_page import TAB
from pages.teaching.places import LECTURES_PAGE, PRESS, Place, screens
from pages.teaching.plan import Plan
from pages.teaching.settings import LECTURE, TEACHING
from pages.ui.text import plain
from core import Refusal


def pressed(query: Mapping[str, str]) -> Values | None:
    """Return the settings of the screen that a new press in `query` asks for, or None if it has none."""
    if PRESS not in query or query[PRESS] == session.state().press:
        return None
    asked = links.decode(query)[0].having(TEACHING, True)
    try:
        return Place.of(asked).values
    except Refusal:  # The frame will say why.
        return asked


def current() -> Place | None:
    """Return the screen that the lecturer is on, or None outside a lecture."""
    return Place.of(session.values()) if session.values()[TEACHING] else None


def go_to(place: Place) -> None:
    """End this run, and open `place` on its page with its settings."""
    session.replace(place.values)
    # This query replaces that of the page being left, where Back will find it.
    st.switch_page(place.step.page.script, query_params={LECTURE.key: place.plan.name})


def start_button(plan: Plan) -> None:
    """Draw the button that begins a new run of `plan`, with this tab as the projector."""
    if st.button("Start the lecture", key="start-lecture", type="primary"):
        projector.enter(plan.name, "start")
        go_to(Place(plan, 1))


def leave_button(label: str, plan: Plan, tab: str = "") -> None:
    """Draw a button that ends the lecture, and opens `plan` at this tab of the Lectures page."""
    if st.button(label, key=f"leave-{label}"):
        session.replace(Values({LECTURE: plan.name, TAB: tab}))
        st.switch_page(LECTURES_PAGE)


def presenter_button() -> None:
    """Draw a button that opens the presenter view in a new tab."""
    st.link_button("Presenter view", "./presenter", icon=":material/open_in_new:")


def arrows() -> int:
    """Draw the buttons for back and forward. Return the move that was clicked: −1, 0 or 1.

    Once clicker.js has loaded it takes the clicks itself, and the move is always 0.
    """
    back = st.button("‹", key="clicker-previous")
    forward = st.button("›", key="clicker-next", type="primary")
    return int(forward) - int(back)


def bar(place: Place, room: polls.Room, menu: Callable[[], None]) -> None:
    """Draw the step's question or answer, the arrows, and a Menu whose links `menu` draws."""
    plan, step, everywhere = place.plan, place.step, screens(place.plan)
    here = everywhere.index(place)
    line = (place.revealed and step.answer) or step.question or plain(step.title)
    line = plain(plan.title) if place.ended or place.asking or step.slide else line
    count = "End" if place.ended else f"{place.number}/{len(plan.steps)}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="clicker"):
        st.markdown(f"**{count}** &ensp;{line}", width="stretch", wrap=True)
        with st.container(horizontal=True, width="content"):
            projector.take_over_button()
        move = arrows()
        with st.popover("Menu"):
            menu()
            st.caption("PageDown and PageUp move through the lecture, in the presenter view too.")
            with st.container(horizontal=True):
                presenter_button()
                polls.button(room, "menu")
                leave_button("Leave the lecture", plan)
            if room.code:
                polls.invitation(room, "menu")
        addresses = [screen.link for screen in everywhere]
        data = json.dumps({"here": here, "links": addresses, "press": session.state().press})
        st.html(f'<span hidden data-lecture-screens="{html.escape(data)}"></span>')
    if move:
        go_to(everywhere[min(max(here + move, 0), len(everywhere) - 1)])
