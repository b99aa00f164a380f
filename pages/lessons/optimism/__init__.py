"""The Optimism page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.episodic.topic import EPISODIC
from pages.kit.lesson import Lesson
from pages.kit.settings import Values
from pages.lessons.optimism.settings import BETA_SCALE, CURE, EPISODE, OPTIMISM_VIEW


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.optimism import view

    return view.prepare(values)


LESSON = Lesson(
    "optimism",
    "Optimism",
    "How does optimism find the way?",
    topic=EPISODIC,
    settings=(OPTIMISM_VIEW, EPISODE, BETA_SCALE, CURE),
    prepare=prepare,
    gist="Play the best guess that fits the data.",
)
