"""What every page starts with: the look, the menu, the question and the settings."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import streamlit as st

from pages.catalog import PAGES, Entry
from pages.settings.kinds import Setting, Values
from pages.settings.teaching import PRESENT
from pages.text import plain
from pages.ui import controls, figures, jobs, panel, state
from pages.ui.layout import refusals

LOOK = Path(__file__).with_name("look.css").read_text(encoding="utf-8")
PROJECTOR = Path(__file__).with_name("projector.css").read_text(encoding="utf-8")


def _menu() -> None:
    with st.container(horizontal=True, key="menu"):
        for entry in PAGES.values():
            if (Path(__file__).parents[2] / entry.script).exists():
                st.page_link(entry.script, label=entry.label)


def _heading(page: Entry, own: Collection[Setting[Any]], present: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(plain(page.question), anchor=False)
        if page.half:
            with st.popover("Settings") if present else st.sidebar, refusals():
                panel.draw(page.half, own)
        controls.toggle(PRESENT)


@contextmanager
def start(name: str, *, own: Collection[Setting[Any]] = ()) -> Iterator[Values]:
    """Frame the page and yield its settings. `own` lists shared settings that the page draws itself.

    A ValueError in the page becomes a message.
    """
    page = PAGES[name]
    st.set_page_config(f"{page.label} · Bellman Lab", "🧭", layout="wide")
    faults = state.read_address(page)
    state.write_address(page)
    values = state.values()
    st.html(f"<style>{LOOK}{PROJECTOR if values[PRESENT] else ''}</style>")
    _menu()
    _heading(page, own, values[PRESENT])
    if faults:
        st.warning("  \n".join(f"In this link, {plain(fault)}." for fault in faults))
    figures.main_figures().clear()
    jobs.begin_page()
    with refusals():
        yield values
    jobs.end_page()
