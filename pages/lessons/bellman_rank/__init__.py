"""The Bellman rank page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.episodic.topic import EPISODIC
from pages.kit.lesson import Lesson
from pages.kit.settings import Values
from pages.lessons.bellman_rank.settings import KIND, RANK_VIEW


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.bellman_rank import view

    return view.prepare(values)


LESSON = Lesson(
    "bellman_rank",
    "Bellman rank",
    "When does a huge MDP act like a small one?",
    topic=EPISODIC,
    settings=(RANK_VIEW, KIND),
    prepare=prepare,
    gist="Errors live in a few dimensions.",
)
