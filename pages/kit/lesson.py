"""What the shell knows of a page."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pages.jobs.queue import Task
from pages.kit.settings import Setting, Values


@dataclass(frozen=True, eq=False)
class Topic:
    """Settings that several lessons share: what is set on one holds on the next."""

    settings: tuple[Setting[Any], ...]
    draw_panel: Callable[[Collection[Setting[Any]], Sequence[Setting[Any]]], None]
    """Draws them in the sidebar, given those that the page draws itself, and the page's own to add."""
    in_use: Callable[[Values], Mapping[Setting[Any], Any]]
    """The ones that count at these values, for a picture's caption. Raises a Refusal if they cannot be."""


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    label: str
    question: str
    topic: Topic | None = None
    settings: tuple[Setting[Any], ...] = ()
    """Those that belong to this page alone."""
    prepare: Callable[[Values], list[Task[Any]]] = lambda values: []
    """The tasks that its first screen waits for, so that a lecture can be computed ahead.

    It imports the view when called: the catalog loads before the first paint, and views load slowly.
    """
    derived: Callable[[Values], Mapping[Setting[Any], Any]] = lambda values: {}
    """The shared settings that this page works out for itself, at these values."""
    idle: Callable[[Values], Collection[Setting[Any]]] = lambda values: ()
    """Those of its own that a picture's caption leaves out, at these values."""
    gist: str = ""
    """One line of Markdown, for Home's map."""

    @property
    def script(self) -> str:
        return "app.py" if self.name == "home" else f"pages/{self.name}.py"

    @property
    def route(self) -> str:
        return "" if self.name == "home" else self.name
