"""Animation in the browser that costs nothing while it is paused or out of sight.

Vega's own timer cannot be stopped, so no chart uses it. clock.js sends a chart the event `BEAT` instead.
"""

from collections.abc import Sequence
from typing import Any

BEAT = "beat"
"""The Vega event that moves an animation on, twenty times a second."""


def animated(spec: dict[str, Any], params: Sequence[dict[str, Any]], *, playing: str) -> dict[str, Any]:
    """Return the layered `spec` with `params`, which get `BEAT` while the expression `playing` is true.

    The chart asks for beats by drawing an unseen mark, which clock.js looks for.
    """
    request = {
        "name": "wants_beats",
        "data": {"sequence": {"start": 0, "stop": 1}},
        "transform": [{"filter": playing}],
        "mark": {"type": "arc", "radius": 0, "opacity": 0, "tooltip": False, "aria": False},
    }
    return spec | {"layer": [*spec["layer"], request], "params": [*spec.get("params", ()), *params]}
