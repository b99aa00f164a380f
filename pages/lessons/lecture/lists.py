"""A plan's steps and homework, as cards that link to their pages."""

import streamlit as st

from pages.kit.settings import Values
from pages.kit.text import plain
from pages.shell import links
from pages.teaching.places import Place
from pages.teaching.plan import Homework, Plan, Step


def _link(label: str, step: Step | Homework, values: Values) -> None:
    st.page_link(step.page.script, label=f"**{plain(label)}**", query_params=links.encode(values, step.page))


def steps(plan: Plan) -> None:
    for count, step in enumerate(plan.steps, 1):
        with st.container(border=True, key=f"landmark-step-{count}"):
            _link(f"{count} · {step.title}", step, Place(plan, count).values)
            st.markdown(f"{'**Predict:** ' * step.predict}{plain(step.question) or 'A slide.'}")
            st.caption(plain(f"{step.minutes} min. {step.note}" if step.minutes else step.note))


def homework(plan: Plan) -> None:
    for count, task in enumerate(plan.homework, 1):
        with st.container(border=True, key=f"landmark-task-{count}"):
            _link(f"{count} · {task.title}", task, task.values)
            st.markdown(plain(task.question))
            if task.answer:
                st.expander("Solution", type="compact").markdown(plain(task.answer))
