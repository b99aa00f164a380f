"""Lecture mode, and the place in a lecture."""

from pages.kit.session import PRESENT
from pages.kit.settings import Flag, Name, Number

MAX_STEPS = 200

LECTURE = Name("lecture", "Lecture", "")
STEP = Number("lecture_step", "Step", 1, range(1, MAX_STEPS + 1))
REVEALED = Flag("revealed", "Answer shown", False)

SETTINGS = (PRESENT, LECTURE, STEP, REVEALED)
