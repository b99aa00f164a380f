"""The time and memory of a run, before it starts."""

from ...cost import Cost
from ..problem import Problem
from .plan import Shape
from .settings import TrainSettings


def training_cost(problem: Problem, settings: TrainSettings) -> Cost:
    shape = Shape(problem.actions, problem.state_dim + 1, settings.width, settings.samples)
    cells = shape.samples * shape.neurons
    seconds = cells * 5e-6 if settings.method == "fast" else 5 + shape.actions * shape.neurons * 0.01
    return Cost(seconds, 50 + cells * 4e-5, "the width, the samples or the action count")
