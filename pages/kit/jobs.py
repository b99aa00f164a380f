"""A visitor's view of background jobs: follow one, draw it as it goes, stop it."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st

from core import Refusal
from pages.jobs.queue import QUEUE, Job, State, Task
from pages.kit import controls, errors
from pages.kit.text import plain

T = TypeVar("T")

QUICK_SECONDS = 0.1
"""A job that ends this soon is drawn at once, without polling."""


@dataclass(frozen=True)
class Progress(Generic[T]):
    """A job at one moment. `result` is None until its first step."""

    kind: str
    task: Task[T]
    state: State
    result: T | None
    ahead: int = 0
    refusal: Refusal | None = None

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def queued(self) -> bool:
        return self.state == "waiting" and self.ahead > 0 and self.result is None


@dataclass
class _Visitor:
    identity: uuid.UUID = field(default_factory=uuid.uuid4)
    jobs: dict[str, Job[Any]] = field(default_factory=dict)
    stopped: dict[str, Progress[Any]] = field(default_factory=dict)
    kept: dict[Task[Any], Job[Any]] = field(default_factory=dict)
    on_page: set[str] = field(default_factory=set)


def _visitor() -> _Visitor:
    visitor: _Visitor = st.session_state.setdefault("visitor", _Visitor())
    return visitor


def follow(kind: str, task: Task[T], *, wait: float = 0.0, keep: bool = False) -> Progress[T]:
    """Start or join the task, and cancel this visitor's older one of the same kind.

    Raises a Refusal past the budget. With `keep`, the result stays for the rest of the session.
    """
    visitor = _visitor()
    visitor.on_page.add(kind)
    if kind in visitor.stopped and visitor.stopped[kind].task == task:
        return visitor.stopped[kind]
    visitor.stopped.pop(kind, None)
    job = visitor.kept.get(task) or visitor.jobs.get(kind)
    if job and job.task == task and job.state in ("done", "failed"):
        QUEUE.leave(visitor.identity, kind)
    else:
        job = QUEUE.follow(visitor.identity, kind, task)
        job.ended.wait(wait)
    visitor.jobs[kind] = job
    if keep and job.state == "done":
        visitor.kept[task] = job
    return Progress(kind, task, job.state, job.result, QUEUE.ahead_of(job), job.refusal)


def poll_seconds() -> float:
    """Polls share the processor with the work, so a crowd polls more slowly."""
    return min(0.3 + 0.06 * QUEUE.audience, 6.0)


def watch(kind: str, task: Task[T], draw: Callable[[Progress[T]], None]) -> Progress[T]:
    """Follow the task, and call `draw` now and as it advances. The whole page reruns when it ends."""
    first, interval = follow(kind, task, wait=QUICK_SECONDS), poll_seconds()
    if not first.active:
        with st.container(), errors.shown():
            draw(first)
        return first
    fresh = [first]

    @st.fragment(run_every=interval)
    def live() -> None:
        with errors.shown():
            progress = fresh.pop() if fresh else follow(kind, task)
            # Only a rerun of the whole page can end the timer, or slow it for a crowd that came later.
            if not progress.active or (progress is not first and poll_seconds() > 3 * interval):
                st.rerun()
            if progress.queued:
                status(progress)  # Redrawing empty charts for a whole queue would starve the worker.
            else:
                draw(progress)

    live()
    return first


def _stop(progress: Progress[T], then: Callable[[T | None], None]) -> None:
    then(progress.result)
    visitor = _visitor()
    QUEUE.leave(visitor.identity, progress.kind)
    visitor.stopped[progress.kind] = Progress(progress.kind, progress.task, "stopped", progress.result)


def _restart(kind: str, then: Callable[[None], None]) -> None:
    then(None)
    _visitor().stopped.pop(kind, None)
    _visitor().jobs.pop(kind, None)


def status(
    progress: Progress[T],
    fraction: float = 0.0,
    text: str = "Computing",
    *,
    then: Callable[[T | None], None] = lambda result: None,
) -> None:
    """One row: the place in the queue or a bar with Stop, then nothing, or why it ended and Run again.

    Stop calls `then` with the result so far, and Run again with None.
    """
    if progress.state == "done":
        return
    with st.container(
        horizontal=True, vertical_alignment="center", wrap=False, key=f"status-{progress.kind}"
    ):
        if progress.active:
            label = f"Number {progress.ahead} in the queue" if progress.queued else text
            st.progress(min(max(fraction, 0.0), 1.0), text=label)
            controls.button("Stop", partial(_stop, progress, then), key=f"stop:{progress.kind}")
            return
        if progress.state == "failed":
            st.error(plain(str(progress.refusal)) if progress.refusal else errors.OUR_FAULT)
        else:
            st.markdown("Stopped.")
        controls.button("Run again", partial(_restart, progress.kind, then), key=f"again:{progress.kind}")


def begin_page() -> None:
    _visitor().on_page.clear()


def end_page() -> None:
    """Stop waiting for the jobs that this page did not ask for."""
    visitor = _visitor()
    for kind in visitor.jobs.keys() - visitor.on_page:
        QUEUE.leave(visitor.identity, kind)
        del visitor.jobs[kind]
