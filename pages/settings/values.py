"""A value for every setting, and a refusal that other values would cure."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from pages.settings.kinds import Setting
from core import Refusal

T = TypeVar("T")


@dataclass(frozen=True)
class Values:
    """A value for every setting, read as `values[DT]`. A setting that is not in `changed` has its default."""

    changed: Mapping[Setting[Any], Any] = field(default_factory=dict)

    def __getitem__(self, setting: Setting[T]) -> T:
        return cast(T, self.changed.get(setting, setting.default))

    def having(self, setting: Setting[T], value: T) -> "Values":
        """Return a copy in which `setting` has `value`."""
        return Values({**self.changed, setting: value})

    def changing(self, setting: Setting[T], value: T) -> "Values":
        """Return a copy in which `setting` has `value`, and those that it resets have their defaults."""
        stale = [other for other in self.changed if setting in other.reset_by]
        return self.taking(stale).having(setting, value)

    def taking(self, settings: Iterable[Setting[Any]], source: "Values | None" = None) -> "Values":
        """Return a copy in which `settings` are as in `source`, or else at their defaults."""
        return Values({**self.changed, **{setting: (source or Values())[setting] for setting in settings}})


class Mendable(Refusal):
    """A refusal that `changes` would cure. The page offers a button that makes them."""

    def __init__(self, message: str, changes: Mapping[Setting[Any], Any]) -> None:
        super().__init__(message)
        self.changes = changes

    @property
    def cure(self) -> str:
        """The button's label."""
        parts = (f"{setting.label} to {setting.describe(value)}" for setting, value in self.changes.items())
        return f"Set {' and '.join(parts)}"
