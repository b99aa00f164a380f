"""The continuous-time problem, as a topic."""

from pages.kit.continuous import panel
from pages.kit.continuous.settings import SETTINGS, in_use
from pages.kit.lesson import Topic

CONTINUOUS = Topic(SETTINGS, panel.draw, in_use)
