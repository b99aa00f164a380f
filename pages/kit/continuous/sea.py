"""Put policy maps on the page, where a click moves the boat."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from pages.kit import session
from pages.kit.charts.figure import Figure
from pages.kit.continuous.settings import START_X, START_Y
from pages.kit.figures import MAIN_HEIGHT, draw


def _move_boat(key: str) -> None:
    for point in st.session_state[key]["selection"]["pick"]:
        for setting, field in ((START_X, "s1"), (START_Y, "s2")):
            session.put(setting, setting.read(str(point[field]))[0])


def draw_map(figure: Figure, name: str, *, main: bool = False, height: int = MAIN_HEIGHT) -> None:
    """A policy map on which a click moves the boat."""
    key = f"map:{name}"
    draw(figure, main=name if main else None, height=height, key=key, on_select=partial(_move_boat, key))


def draw_maps(maps: Mapping[str, Figure], *, main: bool = False) -> None:
    """Policy maps side by side."""
    for column, (name, figure) in zip(st.columns(len(maps), gap="medium"), maps.items(), strict=True):
        with column:
            draw_map(figure, name, main=main)
