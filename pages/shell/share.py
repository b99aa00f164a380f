"""The Share menu: the page's link, and its main figures as files."""

from functools import partial
from urllib.parse import urljoin

import streamlit as st

from pages.kit import figures, session
from pages.kit.continuous.settings import SCENARIO, TABLE
from pages.kit.lesson import Lesson
from pages.kit.text import plain
from pages.shell import links


def app_address(page: Lesson) -> str:
    """Where the visitor's browser finds the app, ending in a slash."""
    here = (st.context.url or "").rstrip("/")
    return urljoin(here, ".") if page.route else f"{here}/"


def draw(page: Lesson) -> None:
    from pages.kit import exports  # It needs pandas, which must not delay the first paint.

    values = session.values()
    st.caption("This link restores every setting. Copy it with the button at its right.")
    st.code(app_address(page) + links.relative_link(values, page), language=None, width=420)
    if values[SCENARIO] == "table" and values[TABLE] and not TABLE.write(values[TABLE]):
        st.warning("Your table of rewards is too large for a link. Send its CSV file as well.")
    formats = (
        ("Data", "csv", "text/csv", exports.figure_csv),
        ("Picture", "png", "image/png", exports.figure_png),
        ("Drawing", "svg", "image/svg+xml", exports.figure_svg),
    )
    for name, figure in figures.main_figures().items():
        stem = "-".join(name.replace("*", " star").lower().split())
        st.caption(f"Download {plain(name)}")
        with st.container(horizontal=True):
            for label, ending, mime, export in formats:
                st.download_button(
                    f"{label} ({ending.upper()})",
                    partial(export, figure),
                    f"{stem}.{ending}",
                    mime,
                    key=f"download:{stem}.{ending}",
                    on_click="ignore",
                )
