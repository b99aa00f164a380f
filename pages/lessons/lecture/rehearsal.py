"""Compute a lecture's results ahead of time, and keep them for the lecturer's session."""

from importlib import import_module
from typing import Any

import streamlit as st

from pages.jobs.queue import Task
from pages.lectures.plans import Plan, Step
from pages.text import plain
from pages.ui import jobs


def _tasks(step: Step) -> list[Task[Any]]:
    if step.page.half is None:
        return []
    tasks: list[Task[Any]] = import_module(f"pages.views.{step.page.name}").prepare(step.values)
    return tasks


def _is_ready(step: Step) -> bool:
    """Follow the step's first unfinished task, if it has one."""
    tasks = _tasks(step)
    while tasks:
        task = tasks.pop(0)
        progress = jobs.follow("rehearsal", task, wait=jobs.QUICK_SECONDS, keep=True)
        if progress.state == "failed":
            raise ValueError(progress.error)
        if progress.state != "done":
            return False
        if task.then:
            tasks.append(task.then(progress.result))
    return True


def button(plan: Plan) -> None:
    """The button, then its progress, then word that the lecture is ready."""
    record: dict[str, Any] = st.session_state.setdefault("rehearsal", {})
    if record.get("plan") != plan:
        if not st.button("Compute every step now"):
            return
        record.update(plan=plan, ready=0, problems=[])
        st.rerun()
    if record["ready"] == len(plan.steps):
        if record["problems"]:
            st.error("  \n".join(record["problems"]))
        else:
            st.markdown("✓ Computed. No step will wait.")
        return

    @st.fragment(run_every=jobs.poll_seconds())
    def advance() -> None:
        count, step = record["ready"] + 1, plan.steps[record["ready"]]
        st.progress(
            count / len(plan.steps), f"Computing step {count} of {len(plan.steps)}; stay on this page"
        )
        try:
            record["ready"] += _is_ready(step)
        except ValueError as error:
            record["problems"].append(plain(f'Step {count} ("{step.title}") cannot be computed. {error}'))
            record["ready"] += 1
        if record["ready"] == len(plan.steps):
            st.rerun()

    advance()
