"""Parts that every page lays out alike: its row of controls, its takeaway, and links to other pages."""

from collections.abc import Mapping, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

VIA_MENU = "menu"
"""The key that marks a link as one that keeps the visitor's settings. It lists any keys that the link sets
itself. links.js writes the settings into such a link when it is opened in a new tab."""


def control_row(*widths: float) -> Sequence[DeltaGenerator]:
    """Return columns of these relative widths for the page's own controls, above its main picture."""
    return st.container(key="controls").columns(widths, gap="medium", vertical_alignment="center")


def readings(numbers: Mapping[str, str]) -> None:
    """Draw a few labelled numbers, side by side on one line."""
    with st.container(horizontal=True, horizontal_alignment="distribute", key="readings"):
        for name, reading in numbers.items():
            st.markdown(f"{name} **{reading}**", width="content")


def takeaway(sentence: str) -> None:
    """Draw the page's answer, which is Markdown, in its box."""
    with st.container(key="takeaway"):
        st.markdown(sentence)


def script_of(page: str) -> str:
    """Return the script that Streamlit runs for the page with this name."""
    return "app.py" if page == "home" else f"pages/{page}.py"


def page_link(page: str, label: str, **keys: str) -> None:
    """Draw a link to the page with this name. It keeps the visitor's settings, and sets the link `keys`."""
    st.page_link(script_of(page), label=label, query_params={**keys, VIA_MENU: ",".join(keys) or "1"})


def onward(page: str, label: str, **keys: str) -> None:
    """Draw a `page_link` that stands in a page's text, and so must look like a link."""
    with st.container(key=f"onward-{page}"):
        page_link(page, f"{label} →", **keys)
