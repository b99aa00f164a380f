"""The kinds of setting, a visitor's values of them, and the store for what is too large for a link."""

from pages.settings.in_use import InUse, Settings, Topic
from pages.settings.kinds import (
    Choice,
    Choices,
    Flag,
    Name,
    Number,
    Numbers,
    OpenTab,
    Setting,
    doublings,
    log_stops,
)
from pages.settings.slider import Slider
from pages.settings.values import Mendable, Values

__all__ = [
    "Choice",
    "Choices",
    "Flag",
    "InUse",
    "Mendable",
    "Name",
    "Number",
    "Numbers",
    "OpenTab",
    "Setting",
    "Settings",
    "Slider",
    "Topic",
    "Values",
    "doublings",
    "log_stops",
]
