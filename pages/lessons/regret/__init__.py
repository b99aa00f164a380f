"""The Regret page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.episodic.topic import EPISODIC
from pages.kit.lesson import Lesson
from pages.kit.settings import Values
from pages.lessons.regret.settings import LEARNERS, LOCK_CONSTANTS, REGRET_VIEW, REPLAN, idle


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.regret import view

    return view.prepare(values)


LESSON = Lesson(
    "regret",
    "Regret",
    "What does exploration cost?",
    topic=EPISODIC,
    settings=(REGRET_VIEW, LEARNERS, REPLAN, *LOCK_CONSTANTS.values()),
    idle=idle,
    prepare=prepare,
    gist="Pay for the rank, not for the states.",
)
