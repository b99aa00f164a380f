"""Choose a lecture, or upload one."""

from functools import partial

import streamlit as st

from pages.kit import controls, errors, session
from pages.kit.text import plain
from pages.teaching import hosts, plans
from pages.teaching.plan import Plan
from pages.teaching.settings import LECTURE
from core import Refusal

LAST_UPLOAD, FILE, FAULT = "last uploaded plan", "plan file", "plan error"


def pick() -> Plan:
    """The link's lecture, or the first if that cannot be had."""
    names, name = list(plans.files()), session.values()[LECTURE]
    plan = plans.load(names[0])
    try:
        plan = plans.load(name) if name else plan
    except Refusal as refusal:
        st.warning(plain(str(refusal)))
    if plan.name not in names:
        st.session_state[LAST_UPLOAD] = plan.name
    st.segmented_control(
        "Lecture",
        [*names, *filter(None, [st.session_state.get(LAST_UPLOAD)])],
        default=plan.name,
        required=True,
        format_func=lambda stem: plain(stem.capitalize()) if stem in names else "Uploaded",
        label_visibility="collapsed",
        **controls.wire("lecture", plan.name, partial(session.put, LECTURE)),
    )
    return plan


@errors.shown()
def _take_upload() -> None:
    """A plan with a mistake leaves the last good one in place."""
    st.session_state.pop(FAULT, None)
    if upload := st.session_state.get(FILE):
        try:
            session.put(LECTURE, plans.upload(upload.getvalue()))
        except Refusal as refusal:
            st.session_state[FAULT] = str(refusal)


def own_plan(plan: Plan) -> None:
    st.markdown(
        "A plan is a text file. Download one, edit it, and upload it. "
        "A step's link can be pasted from any page's Share menu."
    )
    whole = hosts.shows_solutions()

    def file() -> bytes:
        return plans.source(plan.name) if whole else hosts.without_solutions(plans.source(plan.name))

    st.download_button("Download this plan", file, f"{plan.name}.toml", on_click="ignore")
    if not whole:
        st.caption("This app hides the homework's solutions and its marking fields, in that file too.")
    st.file_uploader("Upload a plan", type="toml", key=FILE, on_change=_take_upload, max_upload_size=1)
    if FAULT in st.session_state:
        st.error(plain(st.session_state[FAULT]))
