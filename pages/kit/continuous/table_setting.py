"""A user's own rewards as a setting.

In a link, version 1 is "1." and then URL-safe base64 of zlib-compressed JSON:
{"names": [...], "knots": [...], "columns": [[...], ...]}.
"""

import base64
import json
import zlib
from dataclasses import dataclass

from core.cache import remember
from core.continuous.problems.rewards import Curves
from pages.kit.settings import Setting

VERSION = "1."
# With every other key, a link stays under the 4 kB at which proxies begin to refuse one.
MAX_LINK_CHARACTERS = 3000
MAX_JSON_BYTES = 200_000


@remember
def _encode(table: Curves) -> str:
    content = json.dumps({"names": table.names, "knots": table.knots, "columns": table.columns})
    if len(content) > MAX_JSON_BYTES:
        return ""
    text = VERSION + base64.urlsafe_b64encode(zlib.compress(content.encode(), 9)).decode().rstrip("=")
    return text if len(text) <= MAX_LINK_CHARACTERS else ""


def _decode(text: str) -> Curves:
    if not text.startswith(VERSION) or len(text) > MAX_LINK_CHARACTERS:
        raise ValueError("unknown version or length")
    packed = base64.urlsafe_b64decode(text.removeprefix(VERSION) + "==")
    content = json.loads(zlib.decompressobj().decompress(packed, MAX_JSON_BYTES))
    return Curves(
        tuple(content["names"]),
        tuple(map(float, content["knots"])),
        tuple(tuple(map(float, column)) for column in content["columns"]),
    )


@dataclass(frozen=True, eq=False)
class Table(Setting[Curves | None]):
    counts: range

    def read(self, text: str) -> tuple[Curves | None, str | None]:
        if not text:
            return None, None
        try:
            table = _decode(text)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError, zlib.error):
            return None, "is not a whole reward table (was the link cut short?)"
        if len(table.names) not in self.counts:
            return None, f"must hold {self.counts[0]} to {self.counts[-1]} actions"
        return table, None

    def write(self, value: Curves | None) -> str:
        """Empty if there is no table, or if it is too large for a link."""
        return _encode(value) if value else ""
