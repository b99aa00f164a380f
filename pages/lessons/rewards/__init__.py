"""The Rewards page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.continuous.topic import CONTINUOUS
from pages.kit.lesson import Lesson
from pages.kit.settings import Values
from pages.lessons.rewards.settings import ACTION


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.rewards import view

    return view.prepare(values)


LESSON = Lesson(
    "rewards",
    "Rewards",
    "How hard is a reward?",
    topic=CONTINUOUS,
    settings=(ACTION,),
    prepare=prepare,
    gist="A few neurons copy each one. *Eq. (16)*",
)
