"""What is an action worth?"""

from dataclasses import dataclass
from typing import Any

from pages.lessons import Page
from pages.settings import Choice, InUse, Number, OpenTab, Setting, Values

HEADINGS = ("sw", "se", "nw", "ne")
"""The harbours' actions, in their order, as a link writes them."""
LEG_STEPS, MOST_LEGS = 5, 8
"""A press holds one action for a leg of this many steps, and a voyage has at most this many legs."""
START = (0.2, 0.3)
"""From here, each of three harbours is the best at some γ."""
COORDINATES = tuple(stop / 20 for stop in range(21))


@dataclass(frozen=True, eq=False)
class Legs(Setting[tuple[int, ...]]):
    """The action of each leg of a voyage. A link holds their headings, with commas."""

    def read(self, text: str) -> tuple[tuple[int, ...], str | None]:
        asked = text.split(",") if text else []
        legs = tuple(HEADINGS.index(heading) for heading in asked if heading in HEADINGS)[:MOST_LEGS]
        fault = f"must list at most {MOST_LEGS} of {', '.join(HEADINGS)}, with commas"
        return legs, None if len(legs) == len(asked) else fault

    def write(self, value: tuple[int, ...]) -> str:
        return ",".join(HEADINGS[action] for action in value)

    def describe(self, value: tuple[int, ...]) -> str:
        return ", ".join(HEADINGS[action].upper() for action in value) or "not begun"


VIEW = Choice("basics_view", "View", "steer", {"steer": "Steer", "backup": "Back up", "sample": "Sample"})
GAMMA = Number(
    "basics_gamma",
    "Discount γ",
    0.9,
    (0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.88, 0.9, 0.92, 0.94, 0.95),
    help="How patient the sailor is. A reward that comes one step later counts γ times as much.",
)
VOYAGE = Legs("basics_voyage", "Voyage", ())
BACKUPS = Number(
    "basics_backups",
    "Backups",
    0,
    (*range(11), 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200),
    help="How many times every value on the sea has been worked out afresh from the values before.",
)
SPOT_X = Number("basics_x", "Spot, from west to east", START[0], COORDINATES)
SPOT_Y = Number("basics_y", "Spot, from south to north", START[1], COORDINATES)
SAMPLES = Number(
    "basics_samples",
    "Samples",
    50,
    (1, 2, 3, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000),
    help="How many single steps the learner has been shown, each from a random spot with a random action.",
)

VIEW_SETTINGS: dict[str, tuple[Setting[Any], ...]] = {
    "steer": (GAMMA, VOYAGE),
    "backup": (BACKUPS, GAMMA, SPOT_X, SPOT_Y),
    "sample": (SAMPLES,),
}
TAB = OpenTab.of("basics", {"symbols": "The same in symbols"})


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    return InUse((VIEW, *VIEW_SETTINGS[values[VIEW]]))


PAGE = Page(
    "basics",
    "Basics",
    "What is an action worth?",
    __name__,
    settings=(VIEW, GAMMA, VOYAGE, BACKUPS, SPOT_X, SPOT_Y, SAMPLES),
    tab=TAB,
    in_use=in_use,
    numbers=(
        *("gamma", "steps", "return", "held_return", "best_return", "best_pays"),
        *("backups", "reward", "next_value", "value", "best_value", "gap"),
        *("samples", "tried"),
    ),
    statements=("mdp", "optimal_q"),
    gist="Steer a boat, and find what each action is worth.",
)
