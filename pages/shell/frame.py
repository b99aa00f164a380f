"""What stands around every page: the look, the menu or a lecture's bar, the question and the sidebar."""

import gc
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import streamlit as st

from pages.jobs import follow
from pages.lessons import Page
from pages.settings import InUse, Settings, Values, session
from pages.settings.session import PRESENT
from pages.shell import address, menu, share, stage, warm_up
from pages.shell.catalog import HOME, PAGES
from pages.teaching import clicker, homework_panel, polls, priority, slide_screens
from pages.teaching.places import Place
from pages.teaching.reading import navigation, screen
from pages.teaching.reading.bookmark import Bookmark
from pages.teaching.settings import PLACE, READING
from pages.ui import controls, errors, figures, glossary, internals
from pages.ui.statements import statement
from pages.ui.text import plain
from core import Refusal

FOLDER = Path(__file__).parent
LOOK = internals.asset(FOLDER / "look.css") + glossary.STYLE
PROJECTOR = internals.asset(FOLDER / "projector.css")
SCRIPTS = "".join(
    internals.asset(FOLDER / name)
    for name in (
        "history.js",
        "links.js",
        "../ui/charts/clock.js",
        "../ui/charts/canvas_ink.js",
        "../teaching/clicker.js",
        "../teaching/answers.js",
    )
)
GLOSSARY = glossary.script(
    prose="{main} {markdown} :is(p, li)".format_map(internals.SELECTORS),
    skipped="[data-replaced], .st-key-cover, .st-key-clicker, "
    ".st-key-titles, .st-key-ballot-question, .st-key-reading-bar",
)
OUTER_SETTINGS: Settings = (PRESENT, *PLACE)
"""The settings that change what stands outside the lesson's fragment."""

_frozen_modules = 0


def _freeze_imports() -> None:
    """Hide what has been imported from the garbage collector, whose walks over torch stall a rerun."""
    global _frozen_modules
    if len(sys.modules) > _frozen_modules + 200:
        _frozen_modules = len(sys.modules)
        gc.collect()
        gc.freeze()


def _lecturer_first() -> AbstractContextManager[None]:
    return priority.lecturers() if follow.lecturing() else nullcontext()


def _heading(page: Page, values: Values, in_use: InUse, subtitle: str) -> internals.Popover:
    """Draw the heading and the sidebar. Return the Share menu, to fill once the figures are drawn."""
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        with st.container(key="titles"):
            st.title(plain(page.question), anchor=False)
            if subtitle:
                st.markdown(plain(subtitle))
        with_maths = bool(page.statements) and st.toggle("The maths", key=f"maths:{page.name}")
        has_sidebar = bool(in_use.sidebar or in_use.more)
        panel = st.popover("Settings") if has_sidebar and values[PRESENT] else st.sidebar
        sharing = st.popover("Share", key="share", on_change="rerun")
        controls.toggle(PRESENT)
        if with_maths:  # look.css sets it beside the lesson, or above it on a narrow screen.
            with st.container(key="statements"):
                for name in page.statements:
                    st.markdown(statement(name))
    if has_sidebar:
        with panel, errors.shown():
            controls.sidebar(in_use, page.part("controls", "WIDGETS", {}))
    return sharing


def _content(page: Page, values: Values, place: Place | None) -> None:
    if page is not HOME:  # Home draws its first picture without the worker, and so without waiting for torch.
        warm_up.finish()
    step = place.step if place and place.step.page is page else None
    if draw := page.part("body", "draw"):
        draw(values)
    elif step and page.tab and step.values[page.tab] == values[page.tab] and (tab := page.chosen_tab(values)):
        stage.project(page, values, tab)
    else:
        stage.draw(page, values)


@st.fragment
@warm_up.one_at_a_time()
def _lesson(page: Page, place: Place | None, framed: Values, faults: Sequence[str]) -> None:
    """Draw all that a control can change. `framed` has the values with which the rest was drawn."""
    values = session.values()
    if any(values[setting] != framed[setting] for setting in OUTER_SETTINGS):
        st.rerun()
    address.write(page)
    with _lecturer_first(), st.container(key="lesson", gap="xsmall"):
        if not (place or page.bare):
            with errors.shown():
                homework_panel.pinned(page)
        in_use = page.in_use(values)
        subtitle = (
            slide_screens.settings_line(place.step, values) if place and place.step.page is page else ""
        )
        sharing = None if page.bare else _heading(page, values, in_use, subtitle)
        # Always there, so that the page's elements keep their places when a warning comes or goes.
        box = st.empty()
        in_link = [f"In this link, {fault}." for fault in session.state().faults]
        if warnings := [text for text in (*in_link, *faults, in_use.notice) if text]:
            box.warning("  \n".join(map(plain, warnings)))
        figures.on_show().clear()
        with follow.on_page(), errors.shown():
            _content(page, values, place)
        _freeze_imports()
        if sharing and sharing.open:
            warm_up.finish()
            with sharing, errors.shown():
                share.draw(page)


@st.fragment
@warm_up.one_at_a_time()
def _reading(page: Page, bookmark: Bookmark) -> None:
    """Draw a reader's screen, which takes the page's place."""
    address.write(page)
    warm_up.finish()
    with st.container(key="reading", gap=None), errors.shown():
        screen.draw(bookmark)
    _freeze_imports()


def show(name: str) -> None:
    """Draw the page with this name. An exception in it becomes a message."""
    page = PAGES[name]
    st.set_page_config(f"{page.label} · Bellman Lab", "🧭", layout="wide")
    with _lecturer_first():
        address.read(page)
        address.write(page)
        values = session.values()
        st.html(f"<style>{LOOK}{PROJECTOR if values[PRESENT] else ''}</style>")
        st.html(f"<script>{SCRIPTS}{GLOSSARY}</script>", unsafe_allow_javascript=True)
        internals.rerun_on_reconnection()
        place, bookmark, faults = None, None, []
        try:
            place = clicker.current()
            bookmark = Bookmark.of(values) if values[READING] else None
        except Refusal as refusal:
            faults.append(str(refusal))
        if bookmark:
            st.html(f"<style>{screen.STYLE}</style>")
            navigation.bar(bookmark)
            polls.leave_room()
            _reading(page, bookmark)
            return
        if place:
            room = polls.move_room(place)
            clicker.bar(place, room, menu.draw_flat)
            if slide_screens.replaces(page, place, room):
                warm_up.finish()
                with follow.on_page(), errors.shown():
                    slide_screens.draw(place, room)
                return
        elif not page.bare:
            menu.draw(page)
            polls.leave_room()
    _lesson(page, place, values, faults)
    if not (place or page.bare or values[PRESENT]):
        menu.draw_neighbours(page)
