"""Read the fields of a step that only a reader meets: its paragraphs, the right choice and its slider."""

from dataclasses import replace
from typing import Any

from pages.settings import Number, Slider
from pages.shell.catalog import LINKED
from pages.teaching.plan import View
from core import Refusal

FIELDS: dict[str, type] = {"prose": str, "afterwards": str, "correct": int, "slider": str, "stops": list}
PARAGRAPHS = ("prose", "afterwards")
MAX_STOPS = 24


def check_correct(where: str, correct: int, choices: list[Any]) -> None:
    """Refuse a `correct` that is not the number of one of the choices."""
    if not choices:
        raise Refusal(f"{where}: correct needs choices.")
    if not 1 <= correct <= len(choices):
        raise Refusal(f"{where}: correct must be the number of a choice, from 1 to {len(choices)}.")


def _stops(where: str, slider: Slider, stops: list[Any], view: View) -> tuple[float, ...]:
    """Return the plan's own stops in order, as the kind of number that the slider holds."""
    low, high = slider.stops[0], slider.stops[-1]
    kind = type(slider.position(view.values))
    fit = all(type(stop) in (int, float) and low <= stop <= high and kind(stop) == stop for stop in stops)
    if not (fit and 2 <= len(set(stops)) == len(stops) <= MAX_STOPS):
        numbers = "whole numbers" if kind is int else "numbers"
        raise Refusal(
            f"{where}: stops must be 2 to {MAX_STOPS} different {numbers} from {low:g} to {high:g}."
        )
    return tuple(sorted(map(kind, stops)))


def read_slider(where: str, key: str, stops: list[Any] | None, view: View) -> Slider:
    """Return the page's slider named `key`, with `stops` in place of its own if they are given."""
    page = view.page
    sliders = {one.key: Slider.of(one) for one in LINKED[page] if isinstance(one, Number)}
    sliders |= {one.key: one for one in (page.topic.sliders if page.topic else ())}
    if key not in sliders:
        used = [name for name, one in sliders.items() if moves_something(one, view)]
        known = f"At this link it has {', '.join(used)}." if used else "It needs a link to a lesson."
        raise Refusal(f'{where}: its page has no slider "{key}". {known}')
    slider = sliders[key]
    if stops is not None:
        return replace(slider, stops=_stops(where, slider, stops, view))
    if len(slider.stops) > MAX_STOPS:
        raise Refusal(f'{where}: the slider "{key}" has too many stops. List at most {MAX_STOPS} as stops.')
    return slider


def moves_something(slider: Slider, view: View) -> bool:
    """Return whether the settings that count on the page differ between the slider's two ends."""
    ends = (slider.moved(view.values, stop) for stop in (slider.stops[0], slider.stops[-1]))
    first, last = (view.page.in_use(values).counted(values) for values in ends)
    return first != last
