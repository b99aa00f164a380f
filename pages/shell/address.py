"""The address bar mirrors the settings, and restores them after a reload or a server restart.

The session is newer than any address that the browser sends, unless the visitor has just followed a link.
"""

from contextlib import suppress

import streamlit as st

from pages.lessons import Page
from pages.settings import Values, session
from pages.settings.session import PRESENT
from pages.shell import links
from pages.shell.catalog import BY_KEY
from pages.teaching import clicker, places
from pages.teaching.reading import bookmark
from pages.teaching.settings import LECTURE, PLACE, READING, STEP, TEACHING
from pages.ui import internals
from pages.ui.layout import VIA_MENU
from core import Refusal


def _after_back(now: Values, then: Values) -> Values:
    """Back and Forward keep the settings, but do enter and leave a lecture."""
    if then[TEACHING]:
        return then
    return now.taking((*PLACE, PRESENT) if now[TEACHING] else PLACE, then)


def _reading(now: Values, query: dict[str, str]) -> Values:
    """A reader moves by links alone, so the address says which step is on show."""
    asked = bookmark.opened(query)
    return now if now[READING] and (now[LECTURE], now[STEP]) == (asked[LECTURE], asked[STEP]) else asked


def _values_and_faults(page: Page, query: dict[str, str]) -> tuple[Values, tuple[str, ...]]:
    state = session.state()
    if pressed := clicker.pressed(query):
        return pressed, ()
    if query.get(READING.key) == "1":
        with suppress(Refusal):  # The frame will say why.
            return _reading(state.values, query), ()
    elif state.values[READING]:  # The step's settings were never the visitor's own, so they stay behind.
        return links.decode(query, page if query and VIA_MENU not in query else None)[0], ()
    if state.page and internals.came_by_history() and places.PRESS not in query:
        # history.js steps back once on arrival, which must not take a bad link's warning away.
        faults = state.faults if page.name == state.page else ()
        return _after_back(state.values, links.decode(query)[0]), faults
    if page.name == state.page:
        return state.values, state.faults
    if state.page and (state.unsaved or not query or VIA_MENU in query):
        own = {key: query[key] for key in query.get(VIA_MENU, "").split(",") if key in query}
        return state.values.taking([BY_KEY[key] for key in own if key in BY_KEY], links.decode(own)[0]), ()
    values, found = links.decode(query, page if query and VIA_MENU not in query else None)
    return values, tuple(found)


def read(page: Page) -> None:
    """Take the settings from the address, if they are newer than the session's."""
    before, query = session.state(), st.query_params.to_dict()
    values, faults = _values_and_faults(page, query)
    session.update(
        values=places.arriving(page, values),
        faults=faults,
        page=page.name,
        visit=before.visit if page.name == before.page else before.visit + 1,
        press=query.get(places.PRESS, before.press),
    )


def write(page: Page) -> None:
    """Write the session's settings into the address."""
    written = links.encode(session.values(), page)
    if session.values()[READING]:
        with suppress(Refusal):
            written = bookmark.query_of(session.values())
    # A write that is still on its way to the browser would otherwise have the last word.
    if written != st.query_params.to_dict() or written != session.state().query:
        st.query_params.from_dict(written)
    session.update(unsaved=False, query=written)
