"""One number that a hand can move, and what moving it does to the settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pages.settings.kinds import Number
from pages.settings.values import Values


@dataclass(frozen=True, eq=False)
class Slider:
    """Most sliders are one `Number`. Others move part of a setting, such as the length of a list."""

    key: str
    """Its name in a plan."""
    label: str
    stops: Sequence[float]
    show: Callable[[Any], str]
    position: Callable[[Values], float]
    """Returns where the thumb stands at given settings."""
    moved: Callable[[Values, Any], Values]
    """Returns the settings once the thumb has moved to a stop."""

    @classmethod
    def of(cls, setting: Number[Any], stops: Sequence[float] = ()) -> "Slider":
        """Return the slider that moves `setting` over `stops`, or else over its own.

        A value past the ends of `stops` stands at the nearer end.
        """
        track = stops or setting.stops
        return cls(
            setting.key,
            setting.label,
            track,
            setting.show,
            lambda values: min(max(values[setting], track[0]), track[-1]),
            lambda values, stop: values.changing(setting, stop),
        )
