"""The presenter view."""

from pages.kit.lesson import Lesson

LESSON = Lesson("presenter", "Presenter view", "Presenter view", bare=True)
