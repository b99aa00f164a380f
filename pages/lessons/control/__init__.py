"""The Control page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.lesson import Lesson
from pages.kit.settings import Values
from pages.lessons.control.settings import SETTINGS, SYSTEM, idle


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.control import log_view, view

    return log_view.prepare(values) if values[SYSTEM] == "log" else view.prepare(values)


LESSON = Lesson(
    "control",
    "Control",
    "Does it work on a real system?",
    settings=SETTINGS,
    prepare=prepare,
    idle=idle,
    gist="A pendulum, a car, or your log.",
)
