"""The scenes at a slider's stops, computed once for everyone. Nothing here needs a page or a browser."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

from pages.jobs.queue import TIER_SECONDS, Task
from pages.jobs.run_task import Results, Tasks, run_all
from pages.settings import Setting, Settings, Slider, Values
from pages.ui import frames
from pages.ui.frames import Frame, Texts
from pages.ui.scene import Scene
from core import Refusal
from core.cache import remember
from core.cost import Cost

MOST_STOPS = 64
CHEAP = Cost(0.3, 100, "the settings")
"""The most that the tasks of one stop may be estimated to take, if a hand is to follow them."""
FRAME_SECONDS = 0.02
"""About how long it takes to make a scene from its results, and a frame from that."""

Stop = tuple[tuple[Setting[Any], Hashable], ...]
"""The settings at one stop, in a form that can be a cache's key."""


def no_texts(values: Values, scene: Scene) -> Texts:
    """Stands for a page that has no text to follow the slider beyond its scene's."""
    return {}


class Source(NamedTuple):
    """Where scenes come from. Its functions are the same objects for every visitor, so work is shared."""

    tasks: Callable[[Values], Tasks]
    scene: Callable[[Values, Results], Scene]
    texts: Callable[[Values, Scene], Texts] = no_texts
    """Returns what else on the page depends on the slider."""


def settings_at_stops(slider: Slider, values: Values, settings: Settings) -> tuple[Stop, ...]:
    """Return `settings` at each stop. Visitors who differ only in others get the same answer."""
    moved = (slider.moved(values, stop) for stop in slider.stops)
    return tuple(tuple((setting, there[setting]) for setting in settings) for there in moved)


def _seconds(source: Source, stop: Stop) -> float | None:
    """Return the estimated time of the stop's frame, or None if it is refused or is not cheap."""
    try:
        entries = source.tasks(Values(dict(stop))).values()
    except Refusal:
        return None
    costs = [entry.cost for entry in entries if isinstance(entry, Task)]
    seconds = sum(cost.seconds for cost in costs)
    if len(costs) < len(entries) or any(cost.megabytes > CHEAP.megabytes for cost in costs):
        return None
    return seconds + FRAME_SECONDS if seconds <= CHEAP.seconds else None


@remember
def _frame(source: Source, stop: Stop) -> Frame | None:
    values = Values(dict(stop))
    try:
        scene = source.scene(values, run_all(source.tasks(values)))
    except Refusal:
        return None
    return frames.frame(scene, source.texts(values, scene))


def _pack(source: Source, stops: tuple[Stop | None, ...]) -> Iterator[str]:
    made = []
    for stop in stops:
        made.append(None if stop is None else _frame(source, stop))
        yield ""  # A quicker job can take over here.
    yield frames.packed(made)


@remember
def frames_task(source: Source, stops: tuple[Stop, ...]) -> Task[str]:
    """Return the task that packs a frame for each of the `stops` that is cheap.

    Its estimate keeps it out of the queue's first tier, so that it gives way to pictures that pages wait for.
    """
    times = [_seconds(source, stop) for stop in stops]
    cheap = tuple(stop if seconds else None for stop, seconds in zip(stops, times, strict=True))
    seconds = max(sum(filter(None, times)), TIER_SECONDS[0] + FRAME_SECONDS)
    return Task(_pack, (source, cheap), Cost(seconds, CHEAP.megabytes, CHEAP.lower))
