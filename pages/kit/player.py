"""Follow a job that records frames; once it has ended, scrub through them or replay them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from pages.jobs.queue import Task
from pages.ui import controls, jobs

T = TypeVar("T")

FRAME_SECONDS = 0.35


@dataclass
class _Position:
    task: Task[Any]
    frame: int = -1
    playing: bool = False


def _position() -> _Position:
    position: _Position = st.session_state["player"]
    return position


def play(kind: str, task: Task[T], draw: Callable[[jobs.Progress[T], int], None]) -> jobs.Progress[T]:
    """Like `jobs.watch`, but `draw` also gets the frame to show, which is −1 for the last."""
    progress = jobs.follow(kind, task)
    if "player" not in st.session_state or _position().task != task or progress.active:
        st.session_state["player"] = _Position(task)
    if not _position().playing:
        return jobs.watch(kind, task, lambda now: draw(now, _position().frame))

    @st.fragment(run_every=FRAME_SECONDS)
    def replay() -> None:
        draw(progress, _position().frame)

    replay()
    return progress


def transport(labels: Sequence[str]) -> None:
    """A scrubber over the frames, and Replay. Call it from `draw`: it also moves a replay on."""
    position, last = _position(), len(labels) - 1

    def seek(frame: int, *, playing: bool = False) -> None:
        position.frame, position.playing = frame if frame < last else -1, playing and frame < last

    frame, playing = position.frame % len(labels), position.playing
    if playing:
        st.progress(frame / last, text=labels[frame])
    elif last:
        st.select_slider(
            "Scrub through the run",
            range(len(labels)),
            frame,
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            **controls.bound("frame", frame, seek),
        )
    # Starting or ending the timer takes a rerun of the whole page.
    if st.button("Pause" if playing else "Replay", key="replay", disabled=not last):
        seek(frame if playing else max(position.frame, 0), playing=not playing)
        st.rerun()
    if playing and frame == last:
        seek(last)
        st.rerun()
    elif playing:
        position.frame = frame + 1
