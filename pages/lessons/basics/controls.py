"""The Basics page's row of controls."""

from functools import partial
from typing import Any

import streamlit as st

from pages.lessons.basics import BACKUPS, GAMMA, MOST_LEGS, SAMPLES, VIEW, VOYAGE
from pages.settings import Number, Slider, Values, session
from pages.ui import controls, layout

HELM = {2: "↖ NW", 3: "↗ NE", 0: "↙ SW", 1: "↘ SE"}
"""Each action's button, in the order in which one reads the map."""
SLIDERS: dict[str, tuple[Number[Any], ...]] = {
    "steer": (GAMMA,),
    "backup": (BACKUPS, GAMMA),
    "sample": (SAMPLES,),
}
WIDTHS = {"steer": (5.6, 4), "backup": (2.8, 4.2, 2.6), "sample": (9.6,)}
"""Of each view's buttons, if it has any, and of its sliders."""


# A callback reads the session afresh, so that a press counts even if it comes before the page is redrawn.
def _steer(action: int) -> None:
    session.put(VOYAGE, (*session.values()[VOYAGE], action)[:MOST_LEGS])


def _undo() -> None:
    session.put(VOYAGE, session.values()[VOYAGE][:-1])


def _back_up() -> None:
    session.put(BACKUPS, min(session.values()[BACKUPS] + 1, BACKUPS.stops[-1]))


def _helm(legs: tuple[int, ...]) -> None:
    for action, label in HELM.items():
        ended = len(legs) == MOST_LEGS
        controls.button(label, partial(_steer, action), key=f"steer {action}", type="primary", disabled=ended)
    controls.button("Undo", _undo, type="tertiary", disabled=not legs)
    controls.button("Reset", partial(session.put, VOYAGE, ()), type="tertiary", disabled=not legs)


def _backup_buttons(backups: int) -> None:
    controls.button("Back up once", _back_up, type="primary", disabled=backups == BACKUPS.stops[-1])
    controls.button("Reset", partial(session.put, BACKUPS, 0), type="tertiary", disabled=not backups)


def buttons(values: Values) -> None:
    """Draw the buttons with which one plays in this view."""
    if values[VIEW] == "steer":
        _helm(values[VOYAGE])
    elif values[VIEW] == "backup":
        _backup_buttons(values[BACKUPS])


def dragged(values: Values) -> list[Slider]:
    """Return the view's sliders, all of which the picture follows."""
    return [Slider.of(setting) for setting in SLIDERS[values[VIEW]]]


def above(values: Values) -> None:
    """Draw the choice of view, and that view's buttons and sliders."""
    shown = values[VIEW]
    view, *columns = layout.control_row(3.4, *WIDTHS[shown])
    with view:
        controls.choice(VIEW, look="bare")
    if shown != "sample":
        with (
            columns.pop(0),
            st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="helm"),
        ):
            buttons(values)
    controls.row(columns, SLIDERS[shown])
