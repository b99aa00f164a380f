"""The Rates page's first screen."""

from pages.jobs.door import result
from pages.kit.scene import Reading, Scene
from pages.kit.settings import Values
from pages.lessons.rates import view, words
from core.continuous.proof.sweeps import BELLMAN, TRAINED, Sweep


def scene(sweep: Sweep, *, trained: bool) -> Scene:
    numbers = {
        "trained_slope" if line.name == TRAINED else "slope": Reading(
            line.fit.slope, view.slope_text(line.fit)
        )
        for line in view.lines_of(sweep)
        if line.fit and line.straight and line.name != BELLMAN
    }
    figure = view.sweep_figure(sweep, trained=trained)
    return Scene({f"loss against {view.TITLES[sweep.axis]}": figure}, words.takeaway(sweep), numbers=numbers)


def finished(values: Values) -> Scene:
    return scene(result(view.task(values, trained=view.trains(values))), trained=view.trains(values))
