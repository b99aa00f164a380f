"""What a computation is expected to take, known before it allocates anything."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    """Estimated CPU seconds on one core, and peak megabytes beyond the imports."""

    seconds: float
    megabytes: float
    lower: str
    """The settings that bring this cost down most, as a phrase: "the width or the action count"."""

    @classmethod
    def in_turn(cls, costs: Iterable["Cost"], lower: str) -> "Cost":
        """Of pieces of work that follow one another."""
        seconds, megabytes = zip(*((cost.seconds, cost.megabytes) for cost in costs), strict=True)
        return cls(sum(seconds), max(megabytes), lower)
