"""The Handout button, which computes every step's picture and then offers the file."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages.teaching import slide_screens
from pages.teaching.plan import Plan
from pages.teaching.site.computing import Computed, compute
from pages.ui import errors
from core import Refusal

MAX_FIGURES = 150


def computed_steps(plan: Plan) -> list[Computed]:
    """Compute each step at its own link, behind a progress bar. Refuse a plan that cannot be printed."""
    steps, figures, bar = [], 0, st.empty()
    try:
        for number, step in enumerate(plan.steps, 1):
            bar.progress(number / len(plan.steps), f"Computing step {number} of {len(plan.steps)}")
            steps.append(compute(number, replace(step, slider=None), slide_screens.scene_of))
            figures += len(steps[-1].stops[0].scene.figures)
            if figures > MAX_FIGURES:
                raise Refusal(f"A handout holds at most {MAX_FIGURES} figures.")
    except Refusal:
        bar.empty()
        raise
    bar.empty()
    return steps


def button(plan: Plan) -> None:
    """Draw the Handout menu. Opening it computes the lecture, and then offers the file."""
    menu = st.popover("Handout", key="handout", on_change="rerun")
    if menu.open:
        from pages.teaching.site import handout

        with menu, st.container(width=340), errors.shown():
            st.caption("One file with the slides, pictures, answers and homework, to read or print.")
            file = partial(handout.file, plan, computed_steps(plan))
            st.download_button(
                "Download the handout", file, f"{plan.name}.html", "text/html", on_click="ignore"
            )
