"""The address bar mirrors the settings, and restores them after a reload or a server restart."""

import time
from dataclasses import dataclass, field

import streamlit as st

from pages.kit import session
from pages.kit.lesson import Lesson
from pages.shell import links

# For a moment after a write, the browser may still send the address that it had before.
SETTLING_SECONDS = 2.0


@dataclass
class _Written:
    page: Lesson | None = None
    query: dict[str, str] = field(default_factory=dict)
    at: float = 0.0


def sync(page: Lesson) -> None:
    """Take the settings from the address if the visitor has come by a link, then write them all out."""
    store, query = session.store(), st.query_params.to_dict()
    last: _Written = st.session_state.setdefault("address", _Written())
    went_back = query != last.query and time.monotonic() - last.at > SETTLING_SECONDS
    if query and not store.unsaved and (page != last.page or went_back):
        store.values, store.faults = links.decode(query)
    elif page != last.page:
        store.faults = []
    last.page, last.query, store.unsaved = page, links.encode(store.values, page), False
    if last.query != query:
        st.query_params.from_dict(last.query)
        last.at = time.monotonic()
