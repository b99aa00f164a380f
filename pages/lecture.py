"""How do I teach this?"""

import streamlit as st

from core import Refusal
from pages import shell
from pages.kit import controls, session
from pages.kit.text import plain
from pages.lessons.lecture import rehearsal
from pages.lessons.lecture.lists import list_homework, list_steps
from pages.teaching import clicker, plans
from pages.teaching.settings import LECTURE


def take_upload() -> None:
    """A plan with a mistake leaves the last good one in place."""
    st.session_state.pop("plan error", None)
    if upload := st.session_state["plan file"]:
        try:
            st.session_state[clicker.UPLOADED] = plans.parse(clicker.UPLOADED, upload.getvalue())
        except Refusal as error:
            st.session_state["plan error"] = str(error)
        else:
            session.put(LECTURE, clicker.UPLOADED)


with shell.start("lecture") as values:
    files = plans.files()
    names = [*files, *([clicker.UPLOADED] if clicker.UPLOADED in st.session_state else [])]
    name = values[LECTURE] if values[LECTURE] in names else names[0]
    st.segmented_control(
        "Lecture",
        names,
        default=name,
        required=True,
        format_func=lambda stem: plain(stem.capitalize()),
        label_visibility="collapsed",
        **controls.wire("lecture", name, lambda chosen: session.put(LECTURE, chosen)),
    )
    plan = clicker.find_plan(name)
    minutes = sum(step.minutes for step in plan.steps)
    st.markdown(f"**{plain(plan.title)}**  \n{plain(plan.summary)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Start the lecture", type="primary"):
            clicker.go_to(plan, 1)
        rehearsal.button(plan)
    st.caption(
        "A clicker's PageDown and PageUp move through the steps. Predictions are revealed on the next click."
    )

    steps, homework, own = st.tabs(
        [f"{len(plan.steps)} steps" + f", {minutes} minutes" * bool(minutes), "Homework", "Your own plan"]
    )
    with steps:
        list_steps(plan)
    with homework:
        list_homework(plan)
    with own:
        st.markdown(
            "A plan is a text file. Download one, edit it, and upload it. "
            "A step's link can be pasted from any page's Share menu."
        )
        if name in files:
            st.download_button(
                "Download this plan", files[name].read_bytes, f"{name}.toml", on_click="ignore"
            )
        st.file_uploader("Upload a plan", type="toml", key="plan file", on_change=take_upload)
        if "plan error" in st.session_state:
            st.error(plain(st.session_state["plan error"]))
