"""A reader's place in a plan, and the link that holds it.

The link names the step, and of the step's settings only those that the reader has moved.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from pages.settings import Values
from pages.settings.session import PRESENT
from pages.shell import links
from pages.shell.catalog import ALL, BY_KEY
from pages.teaching import plans
from pages.teaching.plan import Plan, Step
from pages.teaching.settings import CHOICE, LECTURE, PLACE, READING, REVEALED, STEP
from pages.ui.layout import VIA_MENU


@dataclass(frozen=True)
class Bookmark:
    """A step of a plan, counted from 1. One past the last is the closing screen."""

    plan: Plan
    number: int = 1

    @classmethod
    def of(cls, values: Values) -> "Bookmark":
        """Return the place that `values` name, or the nearest that their plan has."""
        plan = plans.load(values[LECTURE])
        return cls(plan, min(values[STEP], len(plan.steps) + 1))

    @property
    def step(self) -> Step | None:
        """None on the closing screen."""
        return self.plan.steps[self.number - 1] if self.number <= len(self.plan.steps) else None

    @property
    def query(self) -> dict[str, str]:
        """The link keys that open this place afresh."""
        return {LECTURE.key: self.plan.name, READING.key: "1", STEP.key: str(self.number)}

    @property
    def values(self) -> Values:
        """All the settings with which this place opens."""
        own = self.step.values if self.step else Values()
        return own.having(LECTURE, self.plan.name).having(READING, True).having(STEP, self.number)


def opened(query: Mapping[str, str]) -> Values:
    """Return the settings of a link into a reading: the step's own, and over them those that the link gives.

    A link between pages may carry the visitor's settings along, and those do not count.
    """
    given = links.decode(query)[0]
    named = [] if VIA_MENU in query else [BY_KEY[key] for key in query if key in BY_KEY]
    moved = [setting for setting in named if setting not in (PRESENT, *PLACE)]
    return Bookmark.of(given).values.taking([*moved, REVEALED, CHOICE], given)


def query_of(values: Values) -> dict[str, str]:
    """Return the link keys from which `opened` restores `values`."""
    bookmark = Bookmark.of(values)
    fresh = bookmark.values
    moved = {one.key: one.write(values[one]) for one in ALL if values[one] != fresh[one]}
    return bookmark.query | moved
