"""What is left when Δt → 0?"""

import streamlit as st

from core.continuous.limit import GapCurves
from pages.settings import paper
from pages.settings.paper import ANCHOR_DT, DT, HOLD, START_X
from pages.text import number
from pages.ui import controls, figures, jobs, layout, shell, state
from pages.views import effective_solution as view


def hold(what: str) -> None:
    """The horizon to hold is the one on screen when the switch is thrown."""
    state.put(HOLD, what)
    if what == "horizon":
        state.put(ANCHOR_DT, state.values()[DT])


def draw_gaps(progress: jobs.Progress[GapCurves]) -> None:
    curves = progress.result or GapCurves()
    figures.draw(view.gap_figure(curves, problem.dt), height=320)
    jobs.status(progress, curves.progress, "Solving for Q\\* at each Δt")


with shell.start("effective_solution", own=[DT]) as values:
    problem = view.shown_problem(values)
    step, switch, note = layout.control_row(4, 4, 3)
    with step:
        controls.slider(DT)
    with switch:
        controls.choice(HOLD, store=hold)
    note.markdown(view.horizon_note(problem, values[DT]))

    if problem.state_dim == 2:
        figures.draw_maps(view.maps(problem, paper.boat_start(values)), main=True)
    else:
        figures.draw(view.values_figure(problem), main="f* and Q*")
    layout.takeaway(view.takeaway(problem, values[HOLD]))

    sea = " Colour shows the action taken; click a map to move the boat." if problem.state_dim == 2 else ""
    st.caption(
        r"Q\* is the best total of discounted rewards. The *effective solution* f\* is what Q\* would be if "
        f"no action moved the state.{sea}"
    )
    with layout.details("The gap as Δt shrinks", "What f\\* is made of", "The flow") as tab:
        if tab == "The gap as Δt shrinks":
            st.markdown(
                "One step moves the state by at most $C_T\\,Δt$, and the agent cares about $1/(1-γ)$ steps. "
                "With γ held it gets nowhere in the time that it cares about, so planning is worth nothing. "
                f"With the horizon held (as at Δt = {number(values[ANCHOR_DT])}), $Δt/(1-γ)$ is about "
                "constant, and so is the bound. $B_a$ is a reward's Barron norm, and $C_T$ the top speed."
            )
            st.latex(r"(1-γ)\,\sup|Q^*-f^*|\;\le\;γ\,\max_a B_a\;C_T\,\frac{Δt}{1-γ}")
            jobs.watch("gap", view.gap_task(values), draw_gaps)
        elif tab == "What f\\* is made of":
            st.latex(
                r"f^*(s,a)=r(s,a)+κ\max_{a'}r(s,a'),\qquad κ=\frac{γ}{1-γ}=\text{"
                + number(problem.kappa)
                + "}"
            )
            for column, figure in zip(st.columns(2), view.split_figures(problem), strict=True):
                with column:
                    figures.draw(figure, height=320)
            st.markdown(
                r"The large part is the same for all actions, so f\* picks the best reward now (Lemma 4.4)."
            )
            if problem.state_dim == 2:
                figures.draw(view.values_figure(problem))
        else:
            figure, miss = view.flow(problem, controls.slider(START_X, label="Start at"))
            figures.draw(figure, height=320)
            st.markdown(
                "Each action steers toward its own home. Two half steps land where one whole step does "
                f"(measured difference: {number(miss, 2)}), and nothing moves faster than "
                f"$C_T$ = {number(problem.speed)}. That is Assumption 2.10."
            )
