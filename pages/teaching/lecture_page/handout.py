"""The Handout button, which computes every step's picture and then offers the file."""

from functools import partial

import streamlit as st

from pages.teaching import slide_screens, slides
from pages.teaching.plan import Plan, View
from pages.ui import errors
from pages.ui.scene import Scene
from core import Refusal

MAX_FIGURES = 150


def scenes(plan: Plan) -> list[Scene]:
    """Compute and return each step's scene, behind a progress bar. Refuse a step that cannot be printed."""
    found, bar = [], st.empty()
    for number, step in enumerate(plan.steps, 1):
        bar.progress(number / len(plan.steps), f"Computing step {number} of {len(plan.steps)}")
        try:
            found.append(scene := slide_screens.scene_of(View(step.page, step.values)))
            slide_screens.chosen(scene, step.picture if step.slide and scene.figures else 0)
            slides.filled(step.paragraphs, scene.numbers)
            if sum(len(one.figures) for one in found) > MAX_FIGURES:
                raise Refusal(f"A handout holds at most {MAX_FIGURES} figures.")
        except Refusal as refusal:
            bar.empty()
            raise Refusal(f'Step {number} ("{step.title}") cannot be printed. {refusal}') from None
    bar.empty()
    return found


def button(plan: Plan) -> None:
    """Draw the Handout menu. Opening it computes the lecture, and then offers the file."""
    menu = st.popover("Handout", key="handout", on_change="rerun")
    if menu.open:
        from pages.teaching.lecture_page import printing

        with menu, st.container(width=340), errors.shown():
            st.caption("One file with the slides, pictures, answers and homework, to read or print.")
            file = partial(printing.document, plan, scenes(plan))
            st.download_button(
                "Download the handout", file, f"{plan.name}.html", "text/html", on_click="ignore"
            )
