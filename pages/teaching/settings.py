"""The place in a lecture or its homework, and the room of a poll."""

from pages.settings import Flag, Name, Number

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

READING = Flag("reading", "Reading mode", False, reset_by=(LECTURE,))
CHOICE = Number("lecture_choice", "Choice", 0, range(6), reset_by=(LECTURE,))
"""A reader's answer to a prediction, counted from 1."""

TASK = Number("task", "Homework task", 0, range(MAX_STEPS + 1), reset_by=(LECTURE,))
"""The one in view, counted from 1."""
ROOM = Name("room", "Room code", "")
"""The room that a phone has joined. A lecturer's own is never in a link."""

PLACE = (LECTURE, TEACHING, STEP, REVEALED, LINE, EDITION, READING, CHOICE, TASK)
