"""Follow all of a scene's tasks from a page, and draw as they advance."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from pages.jobs import follow
from pages.jobs.follow import Progress
from pages.jobs.queue import TIER_SECONDS
from pages.jobs.run_task import AnyTask, Results, Tasks, Watched
from pages.settings import session
from pages.ui import controls, errors
from pages.ui.text import plain
from core import Refusal

CROWD = 3
"""Past this many visitors on one short job, the others wait for its end instead of watching it."""


@dataclass(frozen=True)
class Followed:
    """A scene's tasks at one moment."""

    finished: dict[str, Any]
    """The results of the tasks that the page waited for, by name."""
    watched: dict[str, tuple[Watched, Progress[Any]]] = field(default_factory=dict)
    refusals: list[Refusal] = field(default_factory=list)
    """Why tasks that the scene can go without were refused."""
    earlier: Results = field(default_factory=Results)
    """The results of another part of the page, whose tasks that part follows."""

    @property
    def results(self) -> Results:
        jobs = {name: progress for name, (_, progress) in self.watched.items()}
        return Results(
            {**self.earlier.latest, **self.finished, **{name: job.result for name, job in jobs.items()}},
            self.earlier.running | {name for name, job in jobs.items() if job.active},
            self.earlier.cut_short
            | {name for name, job in jobs.items() if job.state in ("failed", "stopped")},
        )

    @property
    def active(self) -> list[Progress[Any]]:
        """The jobs that are waiting or running."""
        return [progress for _, progress in self.watched.values() if progress.active]

    @property
    def redraws(self) -> bool:
        """Whether the scene changes as the active jobs advance."""
        return any(watched.redraws and progress.active for watched, progress in self.watched.values())

    @property
    def poll_seconds(self) -> float:
        return min(progress.poll_seconds for progress in self.active)


def _add(followed: Followed, name: str, kind: str, task: AnyTask) -> None:
    if not isinstance(task, Watched):
        followed.finished[name] = follow.result_of(task, kind)
        return
    progress = follow.follow(kind, task.task, wait=follow.QUICK_SECONDS)
    if progress.active and progress.followers > CROWD and task.task.cost.seconds <= TIER_SECONDS[-1]:
        progress = follow.wait_out(kind, task.task)
    followed.watched[name] = task, progress


def start(tasks: Tasks, part: str, earlier: Results) -> Followed:
    """Start or join `tasks`, and wait for those that are not watched.

    `part` names the part of the page that needs them, and `earlier` holds results that it has already.
    """
    followed = Followed({}, earlier=earlier)
    for name, entry in tasks.items():
        if not callable(entry):
            _add(followed, name, f"{part}-{name}", entry)
        elif not followed.active:
            try:
                if task := entry(followed.results):
                    _add(followed, name, f"{part}-{name}", task)
            except Refusal as refusal:
                followed.refusals.append(refusal)
    return followed


def poll(first: Followed, draw: Callable[[Followed], object]) -> None:
    """Call `draw` now, and again as the jobs advance. The whole page reruns when one of them ends."""
    if not first.active:
        with st.container(gap="xsmall"):
            draw(first)
        return
    values, interval, unused = session.values(), first.poll_seconds, [first]

    def latest() -> Followed:
        now = replace(first, watched=dict(first.watched))
        for name, (watched, progress) in first.watched.items():
            now.watched[name] = watched, follow.follow(progress.kind, progress.task)
        # Only a rerun of the page can start the next task, end the timer or change its pace.
        if len(now.active) != len(first.active) or not 1 / 3 < now.poll_seconds / interval < 3:
            st.rerun()
        return now

    @st.fragment(run_every=interval)
    def live() -> None:
        if session.values() != values:  # A control in this fragment has moved.
            st.rerun()
        with st.container(gap="xsmall"), errors.shown():
            now = unused.pop() if unused else latest()
            if all(progress.queued for progress in now.active):
                status(now)  # Redrawing empty charts for a whole queue would starve the worker.
            else:
                draw(now)

    live()


def status(
    followed: Followed,
    *,
    on_stop: Callable[[], None] = lambda: None,
    on_restart: Callable[[], None] = lambda: None,
) -> None:
    """Draw a row for each job that is not done: a bar with Stop, or why it ended with Run again."""

    def stop(progress: Progress[Any]) -> None:
        on_stop()
        follow.stop(progress)

    def restart(kind: str) -> None:
        on_restart()
        follow.restart(kind)

    for watched, progress in followed.watched.values():
        if progress.state == "done":
            continue
        kind = progress.kind
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"status-{kind}"):
            if progress.active:
                fraction = 0.0 if progress.result is None else min(max(progress.result.progress, 0.0), 1.0)
                st.progress(fraction, text=progress.wait_text if progress.queued else watched.doing)
                controls.button("Stop", stop, args=(progress,), key=f"stop:{kind}")
                continue
            if progress.state == "failed":
                st.error(plain(str(progress.refusal)) if progress.refusal else errors.OUR_FAULT)
            else:
                st.markdown("Stopped.")
            controls.button("Run again", restart, args=(kind,), key=f"again:{kind}")
