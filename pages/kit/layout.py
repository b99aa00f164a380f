"""The parts of a page, top to bottom: controls, main chart, takeaway, details."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def control_row(*widths: float) -> Sequence[DeltaGenerator]:
    """Columns for the page's own controls, above its main chart."""
    return st.container(key="controls").columns(widths, gap="medium", vertical_alignment="center")


def takeaway(sentence: str) -> None:
    """The page's answer, in Markdown. Two lines in lecture mode hold about 210 characters."""
    st.container(key="takeaway").markdown(sentence)


@contextmanager
def details(*titles: str) -> Iterator[str]:
    """Tabs below the fold. Yields the open one's title, so that only its content is computed."""
    tabs = st.tabs(titles, key=f"details:{titles[0]}", on_change="rerun")
    shown = next((index for index, tab in enumerate(tabs) if tab.open), 0)
    with tabs[shown]:
        yield titles[shown]


def page_link(route: str, label: str) -> None:
    """A link to another lesson, if the app has it."""
    if (Path(__file__).parents[1] / f"{route}.py").exists():
        st.page_link(f"pages/{route}.py", label=label)
