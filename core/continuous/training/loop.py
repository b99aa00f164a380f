"""Draw the sample, drive an optimiser, and keep the record."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from ..problems.problem import Problem
from ..problems.transitions import sample_transitions
from .plan import HELD_OUT, Shape
from .run import Checkpoint, Run
from .settings import TrainSettings


@contextmanager
def _one_thread() -> Iterator[None]:
    """Sums round differently when threads share them, so every run does its sums on one."""
    import torch

    threads = torch.get_num_threads()
    if threads > 1:
        torch.set_num_threads(1)
    try:
        with torch.inference_mode(False), torch.enable_grad():
            yield
    finally:
        if threads > 1:
            torch.set_num_threads(threads)


def _thinned(history: tuple[Checkpoint, ...], limit: int) -> tuple[Checkpoint, ...]:
    """Past the limit, drop the checkpoint whose neighbours are closest together."""
    if len(history) <= limit:
        return history
    dropped = min(range(1, len(history) - 1), key=lambda k: history[k + 1].step - history[k - 1].step)
    return history[:dropped] + history[dropped + 1 :]


def training_steps(problem: Problem, settings: TrainSettings) -> Iterator[Run]:
    """Yield the run so far, many times a second. The last one has finished or diverged."""
    from .adam import adam
    from .fast import fast
    from .objective import Objective, Snapshot

    for_sample, for_held_out, for_optimiser = np.random.default_rng(settings.seed).spawn(3)
    sample = sample_transitions(problem, settings.samples, for_sample)
    objective, held_out = (
        Objective.on(transitions, actions=problem.actions, gamma=problem.gamma, penalty=settings.penalty)
        for transitions in (sample, sample_transitions(problem, HELD_OUT, for_held_out))
    )
    limit = Shape(problem.actions, problem.state_dim + 1, settings.width, settings.samples).checkpoints
    events = (fast if settings.method == "fast" else adam)(objective, settings, for_optimiser)

    run = Run(problem, settings, sample, history=(), progress=0.0, status="running")
    while run.status == "running":
        with _one_thread():
            event = next(events, "finished")
            if isinstance(event, str):
                run = replace(run, progress=1.0, status="finished")
            elif isinstance(event, Snapshot):
                checkpoint = Checkpoint(
                    stage=event.stage,
                    q=event.model.network(),
                    train_loss=event.score.loss,
                    held_out_loss=held_out.score(event.model).loss,
                    path_norm=event.score.path_norm,
                    step=event.step,
                )
                # A network that has overflowed ends the run without joining its history.
                finite = math.isfinite(
                    checkpoint.train_loss + checkpoint.held_out_loss + checkpoint.path_norm
                )
                history = _thinned((*run.history, checkpoint), limit) if finite else run.history
                run = replace(run, history=history, status="diverged" if event.diverged else "running")
            elif event is not None:
                run = replace(run, progress=max(run.progress, event))
        yield run


def train(
    problem: Problem,
    *,
    width: int = TrainSettings.width,
    samples: int = TrainSettings.samples,
    method: str = TrainSettings.method,
    learning_rate: float = TrainSettings.learning_rate,
    penalty: float = TrainSettings.penalty,
    seed: int = TrainSettings.seed,
    on_progress: Callable[[Run], object] | None = None,
    cancel: Callable[[], bool] | None = None,
) -> Run:
    """Minimise the objective of Theorem 3.2 on `samples` i.i.d. transitions.

    `method` is "fast", "adam" or "adam_target", and only the last two use `learning_rate`.
    Between pieces of work, `on_progress` is called with the run so far and then `cancel` is
    asked: once it answers True, that run is returned with the status "cancelled".
    """
    for run in training_steps(problem, TrainSettings(width, samples, method, learning_rate, penalty, seed)):
        if on_progress is not None:
            on_progress(run)
        if run.status == "running" and cancel is not None and cancel():
            return replace(run, status="cancelled")
    return run
