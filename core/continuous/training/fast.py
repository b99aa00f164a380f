"""The fast method: a fitted-Q warm start, then Levenberg–Marquardt on the paper's objective."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from .jacobian import ROWS, jacobian
from .objective import Objective, Score, Snapshot
from .plan import STAGES, Shape, Stage
from .settings import TrainSettings
from .shared_net import SharedNet
from .solvers import ConjugateGradients, Direct
from .warm_start import fitted_q

TRIES = 8
WARM_START_SHARE = 0.1

Pause = TypeVar("Pause")
Result = TypeVar("Result")


def fast(
    objective: Objective, settings: TrainSettings, rng: np.random.Generator
) -> Iterator[Snapshot | float]:
    shape = Shape(objective.actions, objective.x.shape[1], settings.width, len(objective.x))
    net = SharedNet.zero(shape.actions, shape.inputs, shape.width, rng)
    score, step = objective.score(net), 0
    yield Snapshot("start", step, net, score)

    for net in (yield from _reporting(fitted_q(net, objective), lambda done: WARM_START_SHARE * done)):  # noqa: B020
        score, step = objective.score(net), step + 1
        yield Snapshot("warm start", step, net, score)

    progress, share = WARM_START_SHARE, (1 - WARM_START_SHARE) / sum(stage.steps for stage in STAGES)
    for stage in STAGES:
        if stage.gates:
            net = net.with_gates(objective.x)
        damping, end = stage.damping, progress + share * stage.steps
        for _ in range(stage.steps):
            work = _descend(net, score, objective, stage, damping, direct=shape.solves_directly(stage))
            better = yield from _reporting(work, lambda _, progress=progress: progress)
            if better is None:
                break
            (net, score, damping), step, progress = better, step + 1, progress + share
            yield Snapshot(stage.name, step, net, score)
        progress = end


def _reporting(
    work: Generator[Pause, None, Result], progress: Callable[[Pause], float]
) -> Generator[float, None, Result]:
    """Run `work`, and report the progress at each of its pauses."""
    try:
        while True:
            yield progress(next(work))
    except StopIteration as end:
        result: Result = end.value
        return result


def _penalty_curvature(net: SharedNet, score: Score, objective: Objective) -> Tensor:
    """The penalty as a quadratic Σ curvature·θ²/2 that has its slope at these weights.

    The floors let a weight that is zero move again.
    """
    by_private, by_neuron = net.path_norm_slopes()
    floors = torch.full_like(net.private, 1e-2)
    ungated = sum(net.neurons.shape)
    floors[:, :ungated] = 1e-3 * net.private[:, :ungated].abs().mean() + 1e-100
    curvatures = by_private / (net.private.abs() + floors), by_neuron / (net.neurons.abs() + 1e-3)
    return objective.penalty_slope(score.path_norm) * torch.cat([part.flatten() for part in curvatures])


def _descend(
    net: SharedNet, score: Score, objective: Objective, stage: Stage, damping: float, *, direct: bool
) -> Generator[None, None, tuple[SharedNet, Score, float] | None]:
    """One step: raise the damping until the objective falls. Returns None if it never does."""
    samples, private = len(objective.x), net.private.numel()
    weights = torch.cat([net.private.flatten(), net.neurons.flatten()])
    trained = len(weights) if stage.neurons else private
    curvature = _penalty_curvature(net, score, objective)[:trained]
    gradient = curvature * weights[:trained]
    solver = Direct(trained, samples) if direct else ConjugateGradients(trained, samples)
    pieces = jacobian(net, objective, score.greedy, neurons=stage.neurons)
    for rows, residuals in zip(pieces, score.residuals.split(ROWS), strict=True):
        gradient += rows.transposed_times(residuals) / samples
        solver.add(rows)
        yield

    for _ in range(TRIES):
        step = yield from solver.solve(gradient, curvature + damping)
        if step is not None:
            moved = weights.clone()
            moved[:trained] += step
            trial = replace(
                net,
                private=moved[:private].view_as(net.private),
                neurons=moved[private:].view_as(net.neurons),
            )
            if (trial_score := objective.score(trial)).total < score.total:
                return trial, trial_score, damping / 3
        damping *= 5
    return None
