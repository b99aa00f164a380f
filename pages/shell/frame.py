"""What every page starts with: the look, the menu, the question and the settings."""

import gc
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.elements.lib.mutable_popover_container import PopoverContainer

from pages.catalog import PAGES, Entry
from pages.settings.kinds import Setting, Values
from pages.settings.paper import SCENARIO, TABLE
from pages.settings.teaching import PRESENT
from pages.text import plain
from pages.ui import clicker, controls, figures, jobs, panel, share, state
from pages.ui.layout import refusals

LOOK = Path(__file__).with_name("look.css").read_text(encoding="utf-8")
PROJECTOR = Path(__file__).with_name("projector.css").read_text(encoding="utf-8")


@st.fragment(run_every=24 * 3600)
def _rerun_on_reconnection() -> None:
    """Only a page with a timer reruns when it reconnects, so that a new session reads its address."""


@lru_cache(maxsize=1)
def _freeze_imports(batch: int) -> None:
    """Hide what has been imported from the garbage collector, whose walks over torch stall a rerun.

    It runs again only when `batch` says that another large library has loaded.
    """
    gc.collect()
    gc.freeze()


def _menu() -> None:
    for entry in PAGES.values():
        st.page_link(entry.script, label=entry.label)


def _heading(page: Entry, own: Collection[Setting[Any]], present: bool) -> PopoverContainer:
    """Returns the Share menu, which is filled once the page has drawn its figures."""
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(plain(page.question), anchor=False)
        if page.half:
            with st.popover("Settings") if present else st.sidebar, refusals():
                panel.draw(page.half, own)
        sharing = st.popover("Share", key="share", on_change="rerun")
        controls.toggle(PRESENT)
    return sharing


@contextmanager
def start(name: str, *, own: Collection[Setting[Any]] = ()) -> Iterator[Values]:
    """Frame the page and yield its settings. `own` lists shared settings that the page draws itself.

    A ValueError in the page becomes a message.
    """
    page = PAGES[name]
    st.set_page_config(f"{page.label} · Bellman Lab", "🧭", layout="wide")
    faults = [f"In this link, {fault}." for fault in state.read_address(page)]
    state.write_address(page)
    values = state.values()
    st.html(f"<style>{LOOK}{PROJECTOR if values[PRESENT] else ''}</style>")
    _rerun_on_reconnection()
    place = None
    try:
        place = clicker.current(page)
    except ValueError as error:
        faults.append(str(error))
    if place:
        clicker.bar(place, _menu)
        if place.predicting(page):
            clicker.ask(place)
            st.stop()
    else:
        with st.container(horizontal=True, key="menu"):
            _menu()
    sharing = _heading(page, own, values[PRESENT])
    # Always there, so that the page's elements keep their places when a warning comes or goes.
    warnings = st.empty()
    if page.half == "paper" and name != "rewards" and values[SCENARIO] == "table" and not values[TABLE]:
        faults.append("No table of your own rewards has been entered, so these are the waves.")
    if faults:
        warnings.warning("  \n".join(map(plain, faults)))
    figures.main_figures().clear()
    jobs.begin_page()
    with refusals():
        yield values
    jobs.end_page()
    _freeze_imports(len(sys.modules) // 200)
    if sharing.open:
        with sharing:
            share.draw(page)
