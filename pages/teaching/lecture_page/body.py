"""How do I teach this?"""

import streamlit as st

from pages.settings import Values
from pages.teaching import clicker, homework_panel, hosts, solutions
from pages.teaching.lecture_page import TAB, handout, lists, picker, rehearsal, task_list
from pages.teaching.reading import navigation
from pages.teaching.reading.bookmark import Bookmark
from pages.teaching.settings import TASK
from pages.ui import controls
from pages.ui.app_address import app_address
from pages.ui.text import counted, plain


def draw(values: Values) -> None:
    """Draw the whole page."""
    plan = picker.pick()
    st.markdown(f"**{plain(plan.title)}**  \n{plain(plan.summary)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        clicker.start_button(plan)
        navigation.button(Bookmark(plan), "Read", "read")
        clicker.presenter_button()
        handout.button(plan)
        rehearsal.button(plan)
    rehearsal.report(plan)
    st.caption(
        "A clicker's PageDown and PageUp move through the steps. Predictions are revealed on the next click."
    )
    if advice := hosts.advice_for_phones(app_address("lectures")):
        st.caption(advice)

    # Outside the tabs, so that what is on its way to the browser's storage arrives whichever is open.
    with_solutions, work = solutions.are_shown(plan), homework_panel.kept(plan)
    length = counted(len(plan.steps), "step")
    if minutes := sum(step.minutes for step in plan.steps):
        length += f", {counted(minutes, 'minute')}"
    tab, container = controls.tabs(TAB, {**TAB.options, "steps": length}, "homework" if values[TASK] else "")
    with container:
        if tab == "steps":
            lists.steps(plan)
        elif tab == "homework":
            task_list.draw(plan, work, with_solutions=with_solutions)
        else:
            picker.own_plan(plan, with_solutions=with_solutions)
