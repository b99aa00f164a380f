"""The Rewards page's row of controls, and the place of its editor."""

import streamlit as st

from pages.jobs.run_task import Results
from pages.lessons.rewards import ACTION, editor
from pages.lessons.rewards.scene import chosen_action
from pages.settings import Slider, Values, session
from pages.topics.continuous import settings as shared
from pages.topics.continuous import widgets
from pages.topics.continuous.settings import LEAF_WIDTH, NORMS, SCENARIO, TABLE
from pages.ui import controls, layout
from pages.ui.text import number

WIDGETS = {**widgets.WIDGETS, NORMS: lambda: widgets.norms(on_page=chosen_action(session.values()))}
NORM_STOPS = (NORMS.low, 0.5, *map(float, range(1, int(NORMS.high) + 1)))
ON_TOP = "the visit in which the editor came first"


def _editor_comes_first(values: Values) -> bool:
    """Someone who has no table yet meets the editor first, and it stays there until they leave the page."""
    if not values[TABLE]:
        st.session_state[ON_TOP] = session.state().visit
    return st.session_state.get(ON_TOP) == session.state().visit


def _norm_slider(action: int) -> Slider:
    def moved(values: Values, norm: float) -> Values:
        norms = (norm if index == action else old for index, old in enumerate(values[NORMS]))
        return values.changing(NORMS, tuple(norms))

    return Slider(
        f"chosen norm{action}",
        "Its Barron norm B",
        NORM_STOPS,
        "{:g}".format,
        lambda values: values[NORMS][action],
        moved,
    )


def dragged(values: Values) -> list[Slider]:
    """Return the sliders that the picture follows: the norm, unless the rewards fix it, and the width."""
    fixed = shared.problem(values, least_actions=1).source
    return [*([] if fixed else [_norm_slider(chosen_action(values))]), Slider.of(LEAF_WIDTH)]


def above(values: Values) -> None:
    """Draw the editor if it comes first, and then the action, its norm and the leaf width."""
    with st.container():
        if values[SCENARIO] == "table" and _editor_comes_first(values):
            editor.draw(values)
    problem, action = shared.problem(values, least_actions=1), chosen_action(values)
    picker, norm, leaves = layout.control_row(2, 4, 4)
    with picker:
        controls.one_of(ACTION, problem.names)
    with norm:
        if problem.source:
            st.markdown(f"Its Barron norm is **{number(problem.norms[action], 4)}** (exact).")
        else:
            controls.slider_of(_norm_slider(action))
    with leaves:
        controls.slider(LEAF_WIDTH)


def below(values: Values, results: Results) -> None:
    """Draw the editor, for someone who arrived with a table."""
    if values[SCENARIO] == "table" and not _editor_comes_first(values):
        with st.container():
            editor.draw(values)
