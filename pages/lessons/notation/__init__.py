"""The Notation page."""

from pages.kit.lesson import Lesson

LESSON = Lesson("notation", "Notation", "What do the symbols mean?")
