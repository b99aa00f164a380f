"""A visitor's settings. Streamlit drops a widget's value when its page is left, so this is the true copy."""

from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from pages.kit.settings import Flag, Setting, Values

T = TypeVar("T")

PRESENT = Flag("present", "Lecture mode", False)


@dataclass
class Store:
    values: Values = field(default_factory=Values)
    faults: list[str] = field(default_factory=list)
    """What was wrong with the link that gave these values."""
    unsaved: bool = False
    """Whether they have changed since the address was written."""


def store() -> Store:
    found: Store = st.session_state.setdefault("settings", Store())
    return found


def values() -> Values:
    return store().values


def replace(new: Values) -> None:
    st.session_state["settings"] = Store(new, unsaved=True)


def put(setting: Setting[T], value: T) -> None:
    kept = {other: its for other, its in values().changed.items() if setting not in other.reset_by}
    replace(Values(kept).having(setting, value))
