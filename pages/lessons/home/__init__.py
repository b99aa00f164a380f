"""The Home page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.lesson import Lesson
from pages.kit.scene import Scene
from pages.kit.settings import Values


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.home import boats

    return [boats.fleet.task(0)]


def finished(values: Values) -> Scene:
    from pages.lessons.home import boats

    return Scene({"the boats": boats.fleet(0)}, "")


LESSON = Lesson("home", "Home", "Bellman Lab", prepare=prepare, finished=finished)
