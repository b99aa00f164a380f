"""The Lectures page."""

from pages.kit.lesson import Lesson

LESSON = Lesson("lecture", "Lectures", "How do I teach this?")
