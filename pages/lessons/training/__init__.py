"""The Training page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.continuous.topic import CONTINUOUS
from pages.kit.lesson import Lesson
from pages.kit.settings import Values
from pages.lessons.training.settings import TRAINING_STEP


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.training import view

    return view.prepare(values)


LESSON = Lesson(
    "training",
    "Training",
    "Does a trained network find Q*?",
    topic=CONTINUOUS,
    settings=(TRAINING_STEP,),
    prepare=prepare,
    gist="Fit a network to samples. *Eq. (6)*",
)
