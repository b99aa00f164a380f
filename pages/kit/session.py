"""A visitor's settings: kept in the session, and mirrored in the address bar.

Streamlit drops a widget's value when its page is left and clears the query on navigation, so the
session holds the one true copy. The address restores it after a reload or a server restart.
"""

import time
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from pages.catalog import Entry
from pages.settings import links
from pages.settings.kinds import Setting, Values

T = TypeVar("T")

# For a moment after a write, the browser may still send the address that it had before.
SETTLING_SECONDS = 2.0


@dataclass
class _Store:
    values: Values = field(default_factory=Values)
    faults: list[str] = field(default_factory=list)
    unsaved: bool = False
    page: Entry | None = None
    query: dict[str, str] = field(default_factory=dict)
    written_at: float = 0.0


def _store() -> _Store:
    store: _Store = st.session_state.setdefault("settings", _Store())
    return store


def values() -> Values:
    return _store().values


def replace(new: Values) -> None:
    store = _store()
    store.values, store.faults, store.unsaved = new, [], True


def put(setting: Setting[T], value: T) -> None:
    replace(values().having(setting, value))


def read_address(page: Entry) -> list[str]:
    """Take the settings from the address if the visitor has come by a link, and return its faults."""
    store, query = _store(), st.query_params.to_dict()
    went_back = query != store.query and time.monotonic() - store.written_at > SETTLING_SECONDS
    if query and not store.unsaved and (page != store.page or went_back):
        store.values, store.faults = links.decode(query)
    elif page != store.page:
        store.faults = []
    store.page = page
    return store.faults


def write_address(page: Entry) -> None:
    store = _store()
    store.query, store.unsaved = links.encode(store.values, page), False
    if store.query != st.query_params.to_dict():
        st.query_params.from_dict(store.query)
        store.written_at = time.monotonic()
