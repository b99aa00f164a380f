"""The Training page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.continuous.settings import LEAF_WIDTH
from pages.kit.continuous.topic import CONTINUOUS
from pages.kit.lesson import Lesson
from pages.kit.scene import Scene
from pages.kit.settings import Values
from pages.lessons.training.settings import TRAINING_STEP


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.training import view

    return view.prepare(values)


def finished(values: Values) -> Scene:
    from pages.lessons.training import view

    return view.finished(values)


LESSON = Lesson(
    "training",
    "Training",
    "Does a trained network find Q*?",
    topic=CONTINUOUS,
    settings=(TRAINING_STEP,),
    prepare=prepare,
    finished=finished,
    numbers=("error", "constant_error", "agreement", "loss"),
    statements=("mdp", "optimal_q", "bellman_loss", "objective"),
    idle=lambda values: (LEAF_WIDTH,),
    gist="Fit a network to samples. *Eq. (6)*",
)
