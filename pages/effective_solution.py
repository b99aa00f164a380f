"""What is left when Δt → 0?"""

import streamlit as st

from pages import shell
from pages.kit import controls, figures, layout, session
from pages.kit.continuous import sea
from pages.kit.continuous import settings as shared
from pages.kit.continuous.settings import DT
from pages.lessons.effective_solution import tabs, view
from pages.lessons.effective_solution.settings import ANCHOR_DT, HOLD


def hold(what: str) -> None:
    """The horizon to hold is the one on screen when the switch is thrown."""
    session.put(HOLD, what)
    if what == "horizon":
        session.put(ANCHOR_DT, session.values()[DT])


with shell.start("effective_solution", own=[DT]) as values:
    problem = view.shown_problem(values)
    step, switch, note = layout.control_row(4, 4, 3)
    with step:
        controls.slider(DT)
    with switch:
        controls.choice(HOLD, store=hold)
    note.markdown(view.horizon_note(problem, values[DT]))

    if problem.state_dim == 2:
        sea.draw_maps(view.maps(problem, shared.boat_start(values)), main=True)
    else:
        figures.draw(view.values_figure(problem), main="f* and Q*")
    layout.takeaway(view.takeaway(problem, values[HOLD]))

    hint = " Colour shows the action taken; click a map to move the boat." if problem.state_dim == 2 else ""
    st.caption(
        r"Q\* is the best total of discounted rewards. The *effective solution* f\* is what Q\* would be if "
        f"no action moved the state.{hint}"
    )
    tabs.draw(values, problem)
