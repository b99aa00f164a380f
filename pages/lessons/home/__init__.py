"""The Home page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.continuous.topic import CONTINUOUS
from pages.kit.lesson import Lesson
from pages.kit.settings import Values


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.home import view

    return view.prepare(values)


LESSON = Lesson("home", "Home", "Bellman Lab", topic=CONTINUOUS, prepare=prepare)
