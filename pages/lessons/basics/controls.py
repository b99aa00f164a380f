"""The Basics page's row of controls."""

from functools import partial

import streamlit as st

from pages.lessons.basics import BACKUPS, GAMMA, MOST_LEGS, SAMPLES, VIEW, VOYAGE
from pages.settings import Slider, Values, session
from pages.ui import controls, layout

HELM = {2: "↖ NW", 3: "↗ NE", 0: "↙ SW", 1: "↘ SE"}
"""Each action's button, in the order in which one reads the map."""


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
    controls.button("Undo", _undo, disabled=not legs)
    controls.button("Start again", partial(session.put, VOYAGE, ()), disabled=not legs)


def _backup_buttons(backups: int) -> None:
    controls.button("Back up once", _back_up, type="primary", disabled=backups == BACKUPS.stops[-1])
    controls.button("Start again", partial(session.put, BACKUPS, 0), disabled=not backups)


def buttons(values: Values) -> None:
    """Draw the buttons with which one plays in this view."""
    if values[VIEW] == "steer":
        _helm(values[VOYAGE])
    elif values[VIEW] == "backup":
        _backup_buttons(values[BACKUPS])


def dragged(values: Values) -> list[Slider]:
    """Return the sliders that the picture follows, which are all of this view's."""
    moving = {"steer": (GAMMA,), "backup": (BACKUPS, GAMMA), "sample": (SAMPLES,)}[values[VIEW]]
    return [Slider.of(setting) for setting in moving]


def above(values: Values) -> None:
    """Draw the choice of view, and that view's buttons and sliders."""
    widths = {"steer": (3, 6.2, 3.4), "backup": (3, 3.2, 4, 2.4), "sample": (3, 9.6)}[values[VIEW]]
    view, *columns = layout.control_row(*widths)
    with view:
        controls.choice(VIEW, look="bare")
    if values[VIEW] == "sample":
        controls.row(columns, (SAMPLES,))
        return
    with columns[0], st.container(horizontal=True, gap="xsmall"):
        buttons(values)
    controls.row(columns[1:], (GAMMA,) if values[VIEW] == "steer" else (BACKUPS, GAMMA))
