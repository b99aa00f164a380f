"""The Bounds page's row of controls, and its button that makes the bound useful."""

from functools import partial

import streamlit as st

from pages.jobs.run_task import Results
from pages.lessons.bounds import BOUND_VIEW, sliders
from pages.lessons.bounds.findings import size
from pages.lessons.bounds.scene import needed_sizes, not_vacuous, zero_loss
from pages.settings import Values, session
from pages.topics.continuous import settings as shared
from pages.topics.continuous import widgets
from pages.ui import controls, layout
from core.continuous.solutions.losses import NEGLIGIBLE_LOSS

WIDGETS = widgets.WIDGETS


def above(values: Values) -> None:
    """Draw the choice of view, and that view's sliders."""
    view, *columns = layout.control_row(4, 3, 3, 3)
    with view:
        controls.choice(BOUND_VIEW, look="bare")
    controls.row(columns, sliders(values))


def below(values: Values, results: Results) -> None:
    """Under the ruler, draw a button that moves its sliders far enough, and say how far that is."""
    if values[BOUND_VIEW] != "ruler" or not results["construction"]:
        return
    problem = shared.problem(values)
    if zero_loss(problem) <= NEGLIGIBLE_LOSS:
        return
    controls.button("Move the sliders until it is not vacuous", partial(session.replace, not_vacuous(values)))
    needed = needed_sizes(values)
    st.markdown(
        f"That takes a width of about {size(needed.width)} neurons, steps of Δt = {size(needed.dt)} and "
        f"{size(needed.samples)} samples, all at once."
    )
