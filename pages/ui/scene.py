"""What a page or one of its tabs shows, as plain data: figures, a takeaway, named numbers and text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from pages.settings import Number, Setting
from pages.ui.charts.figure import Figure
from pages.ui.text import number, percent

if TYPE_CHECKING:
    from pandas import DataFrame

HEIGHT = 355
"""Of a figure, in pixels. It leaves room in 720 for the title, the controls and a two-line takeaway."""


class Reading(NamedTuple):
    """A number, and how the screen writes it."""

    value: float
    text: str

    def __str__(self) -> str:
        return self.text


Numbers = Mapping[str, Reading]


def reading(value: float, digits: int = 3) -> Reading:
    """Return `value`, written to a few significant digits."""
    return Reading(float(value), number(value, digits))


def whole(value: float) -> Reading:
    """Return `value`, written as a whole number."""
    return Reading(float(value), f"{round(value):,}".replace("-", "−"))


def share(fraction: float) -> Reading:
    """Return `fraction` as a percentage. The reading's value is in percent too, as a student types it."""
    return Reading(100 * float(fraction), percent(fraction))


class Caption(NamedTuple):
    """Markdown that explains a picture."""

    text: str


class Notice(NamedTuple):
    """Markdown in a warning's box."""

    text: str


class Code(NamedTuple):
    """Python, in a box of this many pixels."""

    text: str
    height: int


class Pictures(NamedTuple):
    """More figures, side by side, by name."""

    figures: Mapping[str, Figure]
    height: int = HEIGHT


class Table(NamedTuple):
    """A table. Its cells are Markdown, unless it is a `grid` that the visitor can sort."""

    frame: "DataFrame"
    grid: bool = False


class Link(NamedTuple):
    """A link to the page with this name. It carries the visitor's settings, and sets these link keys."""

    page: str
    label: str
    keys: Mapping[str, str] = {}


class Download(NamedTuple):
    """A button that saves a file. `content` is called only when it is pressed."""

    label: str
    content: Callable[[], bytes | str]
    file_name: str
    mime: str


class Row:
    """Blocks side by side: in equal columns, or with `packed`, each as wide as it needs."""

    def __init__(self, *columns: "Sequence[Block]", packed: bool = False) -> None:
        self.columns, self.packed = columns, packed


Block = str | Caption | Notice | Code | Pictures | Table | Link | Download | Row | Setting[Any]
"""A string is Markdown, and a setting stands for its control."""


class Timeline(NamedTuple):
    """A scrubber through a training run, with the run's progress bar and a button for a new seed."""

    step: Number[int]
    stops: Sequence[int]
    """The steps of the checkpoints so far."""
    seed: Number[int]
    replay: bool = False
    """Whether it has a button that plays through the run."""


@dataclass(frozen=True)
class Scene:
    """Drawn from top to bottom: `above`, `figures`, `readings`, `timeline`, `takeaway`, `below`.

    A slide or a handout shows only the figures and the takeaway.
    """

    figures: Mapping[str, Figure] = field(default_factory=dict)
    """Side by side, by name."""
    takeaway: str = ""
    """The answer to the page's question, in Markdown. Two lines in lecture mode hold about 210 characters."""
    numbers: Numbers = field(default_factory=dict, kw_only=True)
    """By the names that plans quote."""
    widths: tuple[float, ...] = field(default=(), kw_only=True)
    """The figures' relative widths. They are equal if this is empty."""
    height: int = field(default=HEIGHT, kw_only=True)
    above: Sequence[Block] = field(default=(), kw_only=True)
    aside: Sequence[Block] = field(default=(), kw_only=True)
    """To the right of the figures, which then take half of the width."""
    readings: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """A few labelled numbers, in large type on one line."""
    timeline: Timeline | None = field(default=None, kw_only=True)
    below: Sequence[Block] = field(default=(), kw_only=True)
    extra: Mapping[str, Figure] = field(default_factory=dict, kw_only=True)
    """Figures that the page does not draw here, and that a slide's `picture` counts after the others."""
