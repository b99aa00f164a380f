"""Let the picture follow a slider while it is dragged, which Streamlit reports only when it is let go.

When a hand comes near, dragging.js asks for the frames at all of the slider's stops. It shows them during the
drag, and gives the page back once the rerun that follows has drawn it.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from pages.jobs import follow, stops
from pages.jobs.queue import QUEUE, Task
from pages.jobs.stops import Source, Stop
from pages.settings import Settings, Slider, Values
from pages.ui import frames, internals
from pages.ui.scene import Scene
from core import Refusal

UI = Path(frames.__file__).parent
SCRIPT = "".join(
    (
        internals.VEGA_VIEW,
        internals.SEND_AT_ONCE,
        *map(internals.asset, (UI / "frames.js", UI / "stand_ins.js", Path(__file__).with_suffix(".js"))),
    )
)
KEY, ASKED = "dragging", "frames asked for"
CROWD = 4
"""With more visitors than this waiting for jobs, no frames are computed. Those that exist are still sent."""


def _answer(task: Task[str]) -> dict[str, Any]:
    """Return the task's `frames`, or the seconds to `wait` before asking again, or neither for a no."""
    if job := QUEUE.finished(task):
        return {"frames": job.result}
    if QUEUE.audience > CROWD:
        return {}
    try:
        progress = follow.follow("frames", task, wait=follow.QUICK_SECONDS)
    except Refusal:
        return {}
    if progress.active:
        return {"wait": progress.poll_seconds if progress.queued else follow.QUICK_SECONDS}
    return {"frames": progress.result} if progress.state == "done" else {}


def _note_request() -> None:
    st.session_state[ASKED] = st.session_state.get(KEY, {}).get("ask")


@st.fragment
def _mount(source: Source, offered: Mapping[str, tuple[Stop, ...]], page: Mapping[str, Any]) -> None:
    """A request reruns only this. Frames are sent once, in the run that answers it."""
    asked, answer = st.session_state.pop(ASKED, None), None
    if isinstance(asked, str) and asked in offered:
        answer = {"pack": asked, **_answer(stops.frames_task(source, offered[asked]))}
    sent = st.session_state["frames messages"] = st.session_state.get("frames messages", 0) + 1
    component = st.components.v2.component("bellman_lab_dragging", js=SCRIPT)
    component(key=KEY, data={**page, "answer": answer, "serial": sent}, on_ask_change=_note_request)


def offer(
    sliders: Sequence[Slider], source: Source, values: Values, settings: Settings, shown: Scene
) -> None:
    """Make the scene just drawn, `shown`, follow the `sliders` with those labels. This computes nothing.

    `settings` are all that the scene depends on. It stands in a container whose key is "scene".
    """
    offered, described = {}, []
    for slider in sliders:
        if not 1 < len(slider.stops) <= stops.MOST_STOPS:
            continue
        at_stops = stops.settings_at_stops(slider, values, settings)
        pack = str(hash((source, at_stops)))
        offered[pack] = at_stops
        position = slider.position(values)
        places = sorted({position, *slider.stops})  # A value between two stops has a place on the track too.
        track = [None if place == position else slider.stops.index(place) for place in places]
        described.append({"label": slider.label, "pack": pack, "track": track})
    with st.container(key="browser-dragging"):
        drawn = {"specs": frames.specs(shown.figures), "blocks": frames.blocks(shown)}
        _mount(source, offered, {"sliders": described, **drawn})
