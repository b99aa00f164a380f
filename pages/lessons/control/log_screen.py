"""A visitor's own log: upload or paste it, and see the policy that it trains."""

from functools import partial

import streamlit as st

from pages.kit import controls, errors, figures, jobs, layout, session
from pages.kit.continuous.progress import loss_figure
from pages.kit.settings import Number, Values
from pages.kit.text import plain
from pages.lessons.control import log_view, screen, tabs
from pages.lessons.control.settings import ACROSS, GAMMA, LOG, UP
from core import Refusal
from core.continuous.problems.log_table import MAX_MEGABYTES, MAX_ROWS
from core.continuous.problems.systems import System
from core.continuous.problems.transitions import Transitions
from core.continuous.training import Run
from core.tables import FILE_TYPES

OFFERED, FAULT, FILE, PASTED = "log on offer", "log fault", "log file", "log text"


def _offer(content: bytes) -> None:
    """Reading is the queue's work, so it waits for the page."""
    st.session_state[OFFERED] = content


def _offer_file() -> None:
    if file := st.session_state.get(FILE):
        _offer(file.getvalue())


def _offer_example() -> None:
    _offer(log_view.example())
    session.put(GAMMA, round(System.pendulum().gamma, 2))


def _take_offer() -> None:
    """A log with a mistake leaves the last good one in place, and its message stays until the next."""
    if (content := st.session_state.get(OFFERED)) is None:
        return
    st.session_state.pop(FAULT, None)
    try:
        name = log_view.accept(content)
    except Refusal as refusal:
        st.session_state[FAULT] = str(refusal)
    else:
        session.put(LOG, name)
    del st.session_state[OFFERED]
    st.rerun()


def _entry() -> None:
    entry, guide = st.columns([3, 2], gap="medium")
    upload, paste = entry.tabs(["Upload", "Paste"])
    upload.file_uploader(
        f"A CSV file or a workbook, of up to {MAX_ROWS:,} rows",
        FILE_TYPES,
        key=FILE,
        on_change=_offer_file,
        max_upload_size=MAX_MEGABYTES,
    )
    with paste, st.form("log paste", border=False):
        st.text_area(
            "Rows with their header",
            key=PASTED,
            height=160,
            placeholder="x,action,reward,next_x\n0.5,left,1,0.4",
        )
        st.form_submit_button(
            "Use the pasted log",
            type="primary",
            on_click=lambda: _offer(st.session_state.get(PASTED, "").encode()),
        )
    with guide:
        st.markdown(
            "A row has the state's columns, `action`, `reward`, a `next_` partner for each of the state's "
            "columns, and optionally `terminated`. With an `episode` column instead of the partners, the "
            "next row is the next state."
        )
        with st.container(horizontal=True):
            controls.button("Use the example", _offer_example)
            st.download_button(
                "Download the example", log_view.example, "pendulum_log.csv", "text/csv", on_click="ignore"
            )


def _axis(setting: Number[int], data: Transitions) -> int:
    names = data.state_names
    chosen = min(session.values()[setting], len(names))
    if len(names) > 2:
        st.selectbox(
            setting.label,
            range(1, len(names) + 1),
            chosen - 1,
            format_func=lambda counted: names[counted - 1],
            **controls.wire(f"{setting.key} of {hash(names)}", chosen, partial(session.put, setting)),
        )
    return chosen - 1


def _draw_run(data: Transitions, axes: tuple[int, int], progress: jobs.Progress[Run[None]]) -> None:
    if run := screen.shown(progress):
        policy, losses = st.columns([3, 2])
        with policy:
            figures.draw(log_view.policy_figure(run, axes), main="the policy", height=screen.HEIGHT)
        with losses:
            figures.draw(loss_figure(progress.result, run.history[-1]), main="loss", height=screen.HEIGHT)
    screen.transport(progress)
    if run:
        layout.takeaway(log_view.takeaway(run, len(data)))


def draw(values: Values) -> None:
    _take_offer()
    with st.container():
        if FAULT in st.session_state:
            st.error(plain(st.session_state[FAULT]))
    with st.container(gap="xsmall"), errors.shown():
        if values[LOG]:
            data, picture = log_view.read(values[LOG]), st.container(gap="xsmall")
            with st.container(horizontal=True):
                axes = _axis(ACROSS, data), _axis(UP, data)
            with picture:
                progress = jobs.watch("control", log_view.task(values), partial(_draw_run, data, axes))
            st.caption(log_view.caption(data, axes))
            tabs.network(None if progress.active else screen.shown(progress))
    _entry()
