"""How hard is a reward?"""

from dataclasses import replace

from pages.lessons import Page
from pages.settings import InUse, Number, OpenTab, Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import (
    ACTION_COUNTS,
    CONTINUOUS,
    GAMMA,
    LEAF_WIDTH,
    ONLY_TRAINING,
    START_X,
    START_Y,
)

ACTION = Number("action", "Action", 16, range(1, ACTION_COUNTS[-1] + 1))
"""The reward in focus, counted from 1. Past the action count it means the last."""
TAB = OpenTab.of("rewards", {"error": "The error against m", "neurons": "The neurons, added up"})


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    found = shared.in_use(values, (ACTION, LEAF_WIDTH), unused=(*ONLY_TRAINING, GAMMA, START_X, START_Y))
    return replace(found, notice="")  # The editor on this page says when there is no table.


PAGE = Page(
    "rewards",
    "Rewards",
    "How hard is a reward?",
    __name__,
    topic=CONTINUOUS,
    settings=(ACTION,),
    tab=TAB,
    in_use=in_use,
    numbers=("norm", "error", "average_error", "bound"),
    statements=("barron", "leaves"),
    gist="Approximate a reward with a few neurons.",
)
