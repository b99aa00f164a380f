"""What a computation is expected to take, known before it allocates anything."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    """Estimated CPU seconds on one core, and peak megabytes beyond the imports."""

    seconds: float
    megabytes: float
    lower: str
    """The settings that bring this cost down most, as a phrase: "the width or the action count"."""
