"""Lecture mode, and the place in a lecture."""

from pages.settings.kinds import Flag, Name, Number

MAX_STEPS = 200

PRESENT = Flag("present", "Lecture mode", False)
LECTURE = Name("lecture", "Lecture", "")
STEP = Number("lecture_step", "Step", 1, range(1, MAX_STEPS + 1))
REVEALED = Flag("revealed", "Answer shown", False)

SETTINGS = (PRESENT, LECTURE, STEP, REVEALED)
