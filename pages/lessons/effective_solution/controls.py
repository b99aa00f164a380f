"""The Δt → 0 page's row of controls."""

import streamlit as st

from pages.lessons.effective_solution import ANCHOR_DT, HOLD, held
from pages.settings import Slider, Values
from pages.topics.continuous import widgets
from pages.topics.continuous.settings import DT, GAMMA
from pages.ui import controls, layout
from pages.ui.frames import Texts
from pages.ui.scene import Scene
from pages.ui.text import number
from core.continuous.solutions.effective import horizon

WIDGETS = widgets.WIDGETS


def horizon_stops(values: Values) -> dict[float, str]:
    """Return the stops of the horizon's slider: each anchor Δt, with the horizon that it stands for."""
    anchors = {*ANCHOR_DT.stops, values[ANCHOR_DT]}
    names = {
        number(horizon(values[GAMMA], dt), 2): dt
        for dt in sorted(anchors, key=lambda dt: dt == values[ANCHOR_DT])
    }
    return {dt: name for name, dt in sorted(names.items(), key=lambda pair: pair[1])}


def step_stops(values: Values) -> dict[float, str]:
    """Return each Δt at which some γ keeps the horizon, with its label. Both limits are among them."""
    first, last = (held(values.having(DT, DT.stops[end]))[1] for end in (0, -1))
    between = (
        dt
        for dt in DT.stops
        if first < dt < last and number(dt, 2) not in (number(first, 2), number(last, 2))
    )
    return {dt: number(dt, 2) for dt in (first, *between, last)}


def _horizon_text(values: Values) -> str:
    """Return the horizon that γ gives or, if the horizon is held, the label of its slider."""
    if values[HOLD] == "gamma":
        return f"γ = {number(values[GAMMA], 4)}, horizon {number(horizon(values[GAMMA], values[DT]), 2)}"
    return f"Horizon (γ = {number(held(values)[0])})"


def dragged(values: Values) -> list[Slider]:
    """Return the slider that the picture follows, which is the step size."""
    return [Slider.of(DT, DT.stops if values[HOLD] == "gamma" else list(step_stops(values)))]


def texts(values: Values, scene: Scene) -> Texts:
    """Return the text beside the step size, which follows it too."""
    return {"horizon": [_horizon_text(values)]}


def above(values: Values) -> None:
    """Draw the step size, what is held as it moves, and the horizon."""
    step, switch, last = layout.control_row(4, 4, 3)
    with switch:
        controls.choice(HOLD)
    if values[HOLD] == "gamma":
        with step:
            controls.slider(DT)
        last.container(key="horizon").markdown(_horizon_text(values))
        return
    steps, horizons = step_stops(values), horizon_stops(values)
    with step:
        controls.slider(DT, stops=list(steps), marks=steps)
    with last, st.container(key="horizon"):
        controls.slider(ANCHOR_DT, label=_horizon_text(values), stops=list(horizons), marks=horizons)
