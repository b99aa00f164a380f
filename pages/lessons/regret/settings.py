"""The settings of the Regret page."""

from pages.kit.settings import Choice, Choices
from core.episodic.learners import LEARNERS as ALL_LEARNERS

REGRET_VIEW = Choice(
    "regret_view",
    "View",
    "curves",
    {"curves": "Over time", "scaling": "Against d and S", "gaps": "Worst case and √T"},
)
LEARNERS = Choices(
    "learners", "Learners", tuple(ALL_LEARNERS), {name: entry.label for name, entry in ALL_LEARNERS.items()}
)
