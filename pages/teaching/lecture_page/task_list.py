"""A plan's homework, as cards that open each task."""

import re
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from pages.settings import session
from pages.teaching import homework, homework_panel, plans
from pages.teaching.homework import Work
from pages.teaching.lecture_page import PAGE, TAB
from pages.teaching.plan import Homework, Plan
from pages.teaching.settings import LECTURE, TASK
from pages.ui import controls
from pages.ui.app_address import app_address
from pages.ui.text import plain


def _close_task() -> None:
    session.replace(session.values().having(TASK, 0).having(TAB, "homework"))


def _id_and_download(plan: Plan, work: Work | None) -> None:
    student = work.student if work else ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        homework_panel.student_box(plan, work)
        stem = re.sub(r"\W+", "-", student)
        st.download_button(
            "Download your answers",
            partial(homework.answer_file, plan, work or Work()),
            f"answers-{stem}.json",
            "application/json",
            on_click="ignore",
            disabled=not student,
        )
    st.caption(
        "Enter your ID first: it picks your settings. This browser keeps each ID's answers, and the server "
        "keeps nothing. Hand in the file."
    )


def _solution(task: Homework) -> None:
    with st.expander("Solution"):
        if task.answer:
            st.markdown(task.answer)
        if task.value:  # It has been parsed as arithmetic, so it holds no backtick.
            st.markdown(f"Marked against `{' '.join(task.value.split())}`.")


def _for_lecturers(plan: Plan) -> None:
    query = urlencode({LECTURE.key: plan.name, TAB.key: "homework"})
    address = f"{app_address('homework')}{PAGE.route}?{query}"
    st.caption(f"For lecturers: give students `{address}`, which opens on the homework.")
    if plan.name in plans.LECTURES:
        st.caption(
            "Anyone can work out these tasks with the library, so set marked work from a plan of your own. "
            f"`bellman-lab solutions {plan.name}` prints their solutions; in a clone, run "
            f"`python -m pages.teaching.solutions {plan.name}` with the Python in .venv."
        )


def draw(plan: Plan, work: Work | None, *, with_solutions: bool) -> None:
    """Draw the student's ID, the download of their answers, and a card for each task.

    An open task that has no page stands here in their place. `work` is None until the browser has answered.
    """
    opened = session.values()[TASK]
    if 0 < opened <= len(plan.homework) and not plan.homework[opened - 1].page:
        with st.container(key="task", gap="xsmall"):
            homework_panel.panel(plan, opened, work, partial(controls.button, "All tasks", _close_task))
        return
    if not plan.homework:
        st.markdown("This lecture has no homework.")
        return
    student, answers = (work.student, work.answers) if work else ("", {})
    _id_and_download(plan, work)
    for count, task in enumerate(plan.homework, 1):
        with st.container(border=True, key=f"landmark-task-{count}"):
            homework_panel.task_link(f"**{count} · {plain(task.title)}**", plan, count, student)
            st.markdown(homework.question(task, student))
            if answer := answers.get(str(count)):
                st.markdown(f"**Your answer:** {plain(answer)}")
            if (task.answer or task.value) and with_solutions:
                _solution(task)
    _for_lecturers(plan)
