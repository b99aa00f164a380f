"""The settings of the Regret page."""

from typing import Any

from pages.kit.episodic.constants import AUTOMATIC, constant_settings, replan_setting
from pages.kit.episodic.settings import GAP, STEP
from pages.kit.settings import Choice, Choices, Setting, Values
from core.episodic.learners import LEARNERS as ALL_LEARNERS

REGRET_VIEW = Choice(
    "regret_view",
    "View",
    "curves",
    {"curves": "Over time", "scaling": "Against d and S", "gaps": "Worst case and √T"},
)
LEARNERS = Choices(
    "learners",
    "Learners",
    tuple(name for name in ALL_LEARNERS if name != "psrl"),
    {name: entry.label for name, entry in ALL_LEARNERS.items()},
)
FAIR_REPLAN = 1
"""Even a plan that lasts two episodes raises LSVI-UCB's regret on the default lock by a fifth."""
REPLAN = replan_setting("regret", AUTOMATIC)
LOCK_CONSTANTS = constant_settings(
    "regret",
    {
        "global_optimism": 0.2,
        "epsilon_greedy": 0.003,
        "olive": 25.0,
        "lsvi_ucb": 0.3,
        "ucbvi": 0.03,
        "psrl": 0.003,
    },
)


def idle(values: Values) -> list[Setting[Any]]:
    if values[REGRET_VIEW] == "gaps":
        return [STEP, GAP, LEARNERS, REPLAN, *LOCK_CONSTANTS.values()]
    return [STEP, *(setting for name, setting in LOCK_CONSTANTS.items() if name not in values[LEARNERS])]
