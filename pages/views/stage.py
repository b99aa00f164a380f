"""What the exploration pages put on screen alike: a row of views, and a scene as its run advances."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pages.charts.series import PANEL_HEIGHT
from pages.jobs.queue import Task
from pages.settings.kinds import Choice
from pages.ui import controls, figures, jobs, layout, state
from pages.views.series import Scene


def switch(setting: Choice) -> str:
    """Buttons whose names say enough, so they go without a label."""
    value = state.values()[setting]
    st.segmented_control(
        setting.label,
        list(setting.options),
        format_func=setting.options.__getitem__,
        default=value,
        required=True,
        label_visibility="collapsed",
        **controls.bound(setting.key, value, partial(state.put, setting)),
    )
    return value


def show(scene: Scene) -> None:
    columns = st.columns(scene.widths or len(scene.figures))
    for column, (name, figure) in zip(columns, scene.figures.items(), strict=True):
        with column:
            figures.draw(figure, main=name, height=PANEL_HEIGHT)
    layout.takeaway(scene.takeaway)


def show_run(kind: str, task: Task[Any], compose: Callable[[Any], Scene]) -> jobs.Progress[Any]:
    """Follow the task, and show the scene that `compose` makes of its result so far."""

    def draw(progress: jobs.Progress[Any]) -> None:
        scene = None if progress.result is None else compose(progress.result)
        with st.container(gap="xsmall"):
            if scene:
                show(scene)
        jobs.status(progress, scene.progress if scene else 0, "Playing episodes")

    return jobs.watch(kind, task, draw)
