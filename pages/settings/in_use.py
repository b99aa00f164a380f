"""Which settings count on a page, and where their controls stand."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pages.settings.kinds import Setting
from pages.settings.slider import Slider
from pages.settings.values import Values

Settings = Sequence[Setting[Any]]


@dataclass(frozen=True)
class InUse:
    """The settings that count on a page at given values.

    A setting that is named nowhere here gets no control, and is left out of a saved picture's caption.
    """

    page: Settings = ()
    """Set on the page itself: by the lesson's own controls, by its scene, or by a click in a chart."""
    sidebar: Settings = ()
    """In the sidebar, which lecture mode folds into a Settings menu."""
    more: Settings = ()
    """In the sidebar, under "More settings"."""
    actual: Mapping[Setting[Any], Any] = field(default_factory=dict)
    """The value that counts, for each setting whose stored value the page overrules."""
    locked: Collection[Setting[Any]] = ()
    """Those in the sidebar that show their actual value, and cannot be moved."""
    notice: str = ""
    """A warning that the page shows something other than what the settings ask for."""

    def counted(self, values: Values) -> dict[Setting[Any], Any]:
        """Return every setting that counts, with the value that counts."""
        with_controls = (*self.sidebar, *self.page, *self.more)
        return {setting: values[setting] for setting in with_controls} | dict(self.actual)


@dataclass(frozen=True, eq=False)
class Topic:
    """Settings that several lessons share: what is set on one holds on the next."""

    settings: Settings
    check: Callable[[Values], object]
    """Raises a Refusal if the values describe nothing that can exist."""
    sliders: Sequence[Slider] = ()
    """Those that a plan may name besides the settings that are one number."""
