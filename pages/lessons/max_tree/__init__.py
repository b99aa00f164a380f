"""The Max tree page."""

from typing import Any

from pages.jobs.queue import Task
from pages.kit.continuous.topic import CONTINUOUS
from pages.kit.lesson import Lesson
from pages.kit.settings import Values
from pages.lessons.max_tree.settings import TREE_MATCH, TREE_STATE


def prepare(values: Values) -> list[Task[Any]]:
    from pages.lessons.max_tree import view

    return view.prepare(values)


LESSON = Lesson(
    "max_tree",
    "Max tree",
    "How can a ReLU network take a max?",
    topic=CONTINUOUS,
    settings=(TREE_STATE, TREE_MATCH),
    prepare=prepare,
    gist="ReLUs take that max. *Prop. 3.6*",
)
