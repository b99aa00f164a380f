"""The Δt → 0 page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.continuous.topic import CONTINUOUS
from pages.kit.lesson import Lesson
from pages.kit.settings import Values
from pages.lessons.effective_solution.settings import ANCHOR_DT, HOLD, derived


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.effective_solution import view

    return view.prepare(values)


LESSON = Lesson(
    "effective_solution",
    "Δt → 0",
    "What is left when Δt → 0?",
    topic=CONTINUOUS,
    settings=(HOLD, ANCHOR_DT),
    prepare=prepare,
    derived=derived,
    gist=r"Q\* becomes a max of rewards. *Lemma 4.4*",
)
