"""A cache of finished jobs, bounded by their number and by their size."""

import sys
from collections import OrderedDict
from collections.abc import Hashable, Mapping
from typing import Generic, TypeVar

T = TypeVar("T")

ARRAY_OVERHEAD = 300


def footprint(value: object, seen: set[int] | None = None) -> int:
    """About how many bytes a result holds, its arrays and tensors included."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(size := getattr(value, "nbytes", None), int):
        return size + ARRAY_OVERHEAD
    if isinstance(value, Mapping):
        parts = list(value.values())
    elif isinstance(value, tuple | list):
        parts = list(value)
    else:
        parts = [] if isinstance(value, type) else list(getattr(value, "__dict__", {}).values())
    return sys.getsizeof(value) + sum(footprint(part, seen) for part in parts)


class Results(Generic[T]):
    """Forgets the least recently used first. The caller holds the lock."""

    def __init__(self, *, count: int, megabytes: float) -> None:
        self._count, self._bytes = count, megabytes * 1e6
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: Hashable) -> T | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def put(self, key: Hashable, value: T, size: int) -> None:
        self._entries[key] = value, size
        while len(self._entries) > 1 and (
            len(self._entries) > self._count or sum(s for _, s in self._entries.values()) > self._bytes
        ):
            self._entries.popitem(last=False)
