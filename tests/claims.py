"""Tie each step of a lecture to the check that vouches for it."""

import re
from functools import cache

import numpy as np

from pages.teaching.plan import Step
from pages.teaching.slides import as_text, filled


class Claims:
    def __init__(self):
        self.checks, self.right_choices, self.prose_checks = {}, {}, {}

    def __call__(self, title, *phrases, correct=None):
        """Register a check of the step's settings. `phrases` are its figures, as the step words them.

        For a prediction, `correct` is the choice that the check bears out.
        """

        def register(check):
            self.checks[title] = check, phrases
            self.right_choices[title] = correct

        return register

    def check(self, step):
        assert step.title in self.checks, "this step has no check"
        check, phrases = self.checks[step.title]
        for phrase in phrases:
            assert phrase in as_text(f"{step.question} {step.answer}")
        check(step.values)
        if isinstance(step, Step):
            self.check_prose(step)

    def in_prose(self, title, *phrases):
        """Register a check of `phrases` in a reader's paragraphs. It gets the scene at each slider stop."""

        def register(check):
            self.prose_checks[title] = check, phrases

        return register

    def check_prose(self, step):
        """Every quoted number exists wherever the slider stands, and the paragraphs are true there."""
        stops = [step.slider.moved(step.values, stop) for stop in step.slider.stops] if step.slider else []
        scenes = [step.page.finished(values, finish) for values in stops or [step.values]]
        for scene in scenes:
            assert "{{" not in filled(step.paragraphs, scene.numbers)
        if step.slider or step.title in self.prose_checks:
            check, phrases = self.prose_checks[step.title]
            for phrase in phrases:
                assert phrase in step.paragraphs
            check(scenes)

    def check_for_a_reader(self, plan):
        """Each step can be read alone, and each prediction marks the choice that its check bears out."""
        for step in plan.steps:
            assert step.prose, step.title
            assert not re.search(
                r"\b(on the (left|right)|click|slide)\b", f"{step.prose} {step.afterwards}", re.I
            )
            if step.predict:
                assert step.correct and step.choices[step.correct - 1] == self.right_choices[step.title]
        assert set(self.prose_checks) <= {step.title for step in claimed(plan) + slides_with_sliders(plan)}


def series(scenes, name):
    """The number called `name`, in each of the scenes."""
    return np.array([scene.numbers[name].value for scene in scenes])


def rises(numbers):
    return bool((np.diff(numbers) > 0).all())


def falls(numbers):
    return rises(numbers[::-1])


@cache
def finish(task):
    *_, result = task.steps(*task.args)
    return result


def claimed(plan):
    """Everything but the slides, whose numbers are the pages' own."""
    return [step for step in plan.steps if not step.slide] + list(plan.homework)


def slides_with_sliders(plan):
    return [step for step in plan.steps if step.slide and step.slider]
