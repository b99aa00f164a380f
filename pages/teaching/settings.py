"""The place in a lecture."""

from pages.kit.settings import Flag, Name, Number

MAX_STEPS = 200
MAX_LINES = 40

LECTURE = Name("lecture", "Lecture", "")
TEACHING = Flag("teaching", "The lecture is under way", False, reset_by=(LECTURE,))
STEP = Number("lecture_step", "Step", 1, range(1, MAX_STEPS + 2), reset_by=(LECTURE,))
"""One past a plan's last step is its closing screen."""
REVEALED = Flag("revealed", "Answer shown", False, reset_by=(LECTURE,))

LINE = Number("lecture_line", "Lines shown", 1, range(1, MAX_LINES + 1), reset_by=(LECTURE,))
EDITION = Name("lecture_edition", "Edition", "", reset_by=(LECTURE,))
"""Which list of steps the step's number counts in."""

PLACE = (LECTURE, TEACHING, STEP, REVEALED, LINE, EDITION)
