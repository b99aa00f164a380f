"""The Coverage page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.lesson import Lesson
from pages.kit.settings import Values
from pages.lessons.coverage.settings import SETTINGS, VIEW, idle


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.coverage import car, dimension, waves

    if values[VIEW] == "car":
        return car.prepare(values)
    return [waves.task(values) if values[VIEW] == "waves" else dimension.task(values)]


LESSON = Lesson(
    "coverage",
    "Coverage",
    "What if the data miss something?",
    settings=SETTINGS,
    prepare=prepare,
    idle=idle,
    gist="A small loss, and wrong values.",
)
