"""A lecture, once its plan has been read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pages.lessons import Page
from pages.settings import Setting, Slider, Values


class View(NamedTuple):
    """A page at given settings, which may name one of its tabs."""

    page: Page
    values: Values


@dataclass(frozen=True)
class Step:
    """A page at given settings with a question about it, or a slide.

    Its question, answer and choices are each one line of Markdown with LaTeX, safe to draw as it is. Its
    title and note are plain text.
    """

    title: str
    page: Page
    values: Values
    question: str = ""
    answer: str = ""
    note: str = ""
    minutes: int = 0
    predict: bool = False
    slide: tuple[str, ...] = ()
    """Markdown, a piece for each click."""
    before: View | None = None
    """What is in view while the room predicts."""
    picture: int = 0
    """Which of the page's figures stands by the slide or the prediction, counted from 1."""
    show: tuple[Setting[Any], ...] = ()
    """The settings that the question mentions."""
    choices: tuple[str, ...] = ()
    correct: int = 0
    """The right one of the choices, counted from 1, if the plan says."""
    prose: str = ""
    """Markdown for a reader, in place of the lecturer's voice. It comes before any question."""
    afterwards: str = ""
    """Markdown for a reader who has seen the answer."""
    slider: Slider | None = None
    """What a reader may move."""

    @property
    def views(self) -> list[View]:
        """All that the step puts on screen: `before`, if it has one, and its own link."""
        return [*filter(None, [self.before]), View(self.page, self.values)]

    @property
    def paragraphs(self) -> str:
        """All of its Markdown that may quote numbers."""
        return "\n\n".join([self.prose, "\n".join(self.slide), self.afterwards])


@dataclass(frozen=True)
class Homework:
    """One task. Without a `number` or a `value` its answer is text, for the lecturer to mark.

    Its question and answer are Markdown with LaTeX, safe to draw as it is.
    """

    title: str
    page: Page | None
    values: Values
    question: str
    answer: str = ""
    vary: Mapping[Setting[Any], tuple[Any, ...]] = field(default_factory=dict)
    """Each student gets one of each setting's values."""
    number: str = ""
    at: Mapping[Setting[Any], Any] = field(default_factory=dict)
    """What the student must set before that number is the answer."""
    tolerance: float = 0.05
    """As a share of the right answer."""
    value: str = ""
    """The right answer, as arithmetic in the keys of `vary`."""

    @property
    def is_marked(self) -> bool:
        """Whether the answer is a number, which the `mark` command checks."""
        return bool(self.number or self.value)


@dataclass(frozen=True)
class Plan:
    name: str
    title: str
    summary: str
    steps: tuple[Step, ...]
    homework: tuple[Homework, ...]
    edition: str = ""
    """Changes with the list of steps. It is empty for an upload, whose name does, and in format 1."""
