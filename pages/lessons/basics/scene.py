"""The Basics page's first screen. Each of its three views has a module of its own."""

from pages.jobs.run_task import Results, Tasks
from pages.lessons.basics import VIEW, back_up, sample, steer
from pages.settings import Values
from pages.ui.scene import Scene

VIEWS = {"steer": steer.scene, "backup": back_up.scene, "sample": sample.scene}


def tasks(values: Values) -> Tasks:
    """Return no task: the sea is small enough to solve in a moment."""
    return {}


def scene(values: Values, results: Results) -> Scene:
    """Return the scene of the chosen view."""
    return VIEWS[values[VIEW]](values)
