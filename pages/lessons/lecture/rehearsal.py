"""Compute a lecture's results ahead of time, and keep them for the lecturer's session."""

from typing import Any

import streamlit as st

from core import Refusal
from pages.kit import errors, jobs
from pages.kit.text import plain
from pages.teaching.plans import Plan, Step


def _is_ready(step: Step) -> bool:
    """Follow the step's first unfinished task, if it has one."""
    tasks = step.page.prepare(step.values)
    while tasks:
        task = tasks.pop(0)
        progress = jobs.follow("rehearsal", task, wait=jobs.QUICK_SECONDS, keep=True)
        if progress.state == "failed":
            raise progress.refusal or Refusal(errors.OUR_FAULT)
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
    @errors.shown()
    def advance() -> None:
        count, step = record["ready"] + 1, plan.steps[record["ready"]]
        st.progress(
            count / len(plan.steps), f"Computing step {count} of {len(plan.steps)}; stay on this page"
        )
        try:
            record["ready"] += _is_ready(step)
        except Refusal as error:
            record["problems"].append(plain(f'Step {count} ("{step.title}") cannot be computed. {error}'))
            record["ready"] += 1
        if record["ready"] == len(plan.steps):
            st.rerun()

    advance()
