"""Show an exploration page's scene: its figures side by side and its takeaway, as the run advances."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.charts.series import PANEL_HEIGHT
from pages.jobs.queue import Task
from pages.ui import figures, jobs, layout
from pages.views.series import Scene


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
