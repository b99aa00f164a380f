"""The lock, as a topic."""

from pages.kit import controls
from pages.kit.episodic.settings import SETTINGS, in_use
from pages.kit.lesson import Topic

EPISODIC = Topic(
    SETTINGS,
    lambda own, added: controls.panel([one for one in (*added, *SETTINGS) if one not in own]),
    in_use,
)
