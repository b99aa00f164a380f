"""A visitor's settings. Streamlit drops a widget's value when its page is left, so this is the true copy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from pages.settings.kinds import Flag, Setting
from pages.settings.values import Values

T = TypeVar("T")

PRESENT = Flag("present", "Lecture mode", False)


@dataclass(frozen=True)
class SessionState:
    """What the app remembers of one browser tab."""

    values: Values = field(default_factory=Values)
    faults: tuple[str, ...] = ()
    """What was wrong with the link that gave these values."""
    unsaved: bool = False
    """Whether the values have changed since the address was written."""
    page: str = ""
    """The name of the page that was last drawn."""
    visit: int = 0
    """Counts the arrivals at a page."""
    query: Mapping[str, str] = field(default_factory=dict)
    """The address's query, as it was last written."""
    press: str = ""
    """The clicker's last press, which a rerun may bring again."""


def state() -> SessionState:
    """Return this tab's state."""
    found: SessionState = st.session_state.setdefault("settings", SessionState())
    return found


def update(**changes: Any) -> None:
    """Change fields of the state in one assignment, since a run that was just replaced may still be going."""
    st.session_state["settings"] = SessionState(**vars(state()) | changes)


def values() -> Values:
    """Return the visitor's settings."""
    return state().values


def replace(new: Values) -> None:
    """Replace all of the visitor's settings."""
    update(values=new, faults=(), unsaved=True)


def put(setting: Setting[T], value: T) -> None:
    """Change one setting, and send those that it resets back to their defaults."""
    replace(values().changing(setting, value))
