"""Put figures on the page."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from pages.charts.figure import Figure, styled
from pages.settings.paper import START_X, START_Y
from pages.settings.teaching import PRESENT
from pages.ui import state

MAIN_HEIGHT = 370
"""Leaves room in 720 pixels for the title, one row of controls and a two-line takeaway."""


def main_figures() -> dict[str, Figure]:
    """The page's main figures by name, which the Share menu offers."""
    shown: dict[str, Figure] = st.session_state.setdefault("main figures", {})
    return shown


def draw(figure: Figure, *, main: str | None = None, height: int = MAIN_HEIGHT, **options: Any) -> None:
    """Draw across the container's width. `main` names a main figure, as its downloads will be named."""
    if main:
        main_figures()[main] = figure
    spec = styled(figure.spec, projector=state.values()[PRESENT])
    st.vega_lite_chart(spec={**spec, "datasets": figure.datasets}, width="stretch", height=height, **options)


def _move_boat(key: str) -> None:
    for point in st.session_state[key]["selection"]["pick"]:
        for setting, field in ((START_X, "s1"), (START_Y, "s2")):
            state.put(setting, setting.read(str(point[field]))[0])


def draw_map(figure: Figure, name: str, *, main: bool = False, height: int = MAIN_HEIGHT) -> None:
    """A policy map on which a click moves the boat."""
    key = f"map:{name}"
    draw(figure, main=name if main else None, height=height, key=key, on_select=partial(_move_boat, key))


def draw_maps(maps: Mapping[str, Figure], *, main: bool = False) -> None:
    """Policy maps side by side."""
    for column, (name, figure) in zip(st.columns(len(maps), gap="medium"), maps.items(), strict=True):
        with column:
            draw_map(figure, name, main=main)
