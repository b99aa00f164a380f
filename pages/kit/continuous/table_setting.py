"""A user's own rewards as a setting. docs/rewards.md has the two forms that it takes in a link."""

import base64
import json
import zlib
from dataclasses import dataclass

from pages.kit import store
from pages.kit.settings import Setting
from core import Refusal
from core.cache import remember
from core.continuous.problems.rewards import Curves

WHOLE, STORED = "1.", "2."
# With every other key, a link stays under the 4 kB at which proxies begin to refuse one.
MAX_LINK_CHARACTERS = 3000
MAX_JSON_BYTES = 200_000


def _to_json(table: Curves) -> bytes:
    return json.dumps({"names": table.names, "knots": table.knots, "columns": table.columns}).encode()


@remember
def _from_json(text: bytes) -> Curves:
    content = json.loads(text)
    return Curves(
        tuple(content["names"]),
        tuple(map(float, content["knots"])),
        tuple(tuple(map(float, column)) for column in content["columns"]),
    )


@remember
def _encode(table: Curves) -> str:
    content = _to_json(table)
    if len(content) <= MAX_JSON_BYTES:
        text = WHOLE + base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
        if len(text) <= MAX_LINK_CHARACTERS:
            return text
    return STORED + store.name_of(content)


def _unpack(text: str) -> bytes:
    if not text.startswith(WHOLE) or len(text) > MAX_LINK_CHARACTERS:
        raise ValueError("unknown version or length")
    packed = base64.urlsafe_b64decode(text.removeprefix(WHOLE) + "==")
    return zlib.decompressobj().decompress(packed, MAX_JSON_BYTES)


@dataclass(frozen=True, eq=False)
class Table(Setting[Curves | None]):
    counts: range

    def read(self, text: str) -> tuple[Curves | None, str | None]:
        if not text:
            return None, None
        stored = None
        if text.startswith(STORED):
            try:
                stored = store.get(text.removeprefix(STORED))
            except Refusal:
                return None, "names an upload, and this server cannot read its uploads"
            if stored is None:
                return None, f"names an upload that {store.EXPIRED}"
        try:
            table = _from_json(stored or _unpack(text))
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError, zlib.error):
            return None, "is not a whole reward table (was the link cut short?)"
        if len(table.names) not in self.counts:
            return None, f"must hold {self.counts[0]} to {self.counts[-1]} actions"
        return table, None

    def write(self, value: Curves | None) -> str:
        return _encode(value) if value else ""

    def fits_a_link(self, table: Curves) -> bool:
        return _encode(table).startswith(WHOLE)

    def keep(self, table: Curves) -> None:
        """Put it in the store, where a link that is too short for it will look."""
        store.put(_to_json(table))
