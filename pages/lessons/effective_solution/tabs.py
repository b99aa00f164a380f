"""The effective solution page's tabs."""

from functools import partial

import streamlit as st

from pages.kit import controls, figures, jobs, layout
from pages.kit.continuous.settings import GAMMA, START_X
from pages.kit.settings import Values
from pages.kit.text import number
from pages.lessons.effective_solution import view
from pages.lessons.effective_solution.settings import ANCHOR_DT
from core.continuous.problems.problem import Problem
from core.continuous.solutions.effective import horizon
from core.continuous.solutions.gap import GapCurves


def _draw_gaps(dt: float, progress: jobs.Progress[GapCurves]) -> None:
    curves = progress.result or GapCurves()
    figures.draw(view.gap_figure(curves, dt), height=320)
    if progress.state == "done":
        st.markdown(view.gap_note(curves))
    jobs.status(progress, curves.progress, "Solving for Q\\* at each Δt")


def draw(values: Values, problem: Problem) -> None:
    with layout.details("The gap as Δt shrinks", "What f\\* is made of", "The flow") as tab:
        if tab == "The gap as Δt shrinks":
            st.markdown(
                "One step moves the state by at most $C_T\\,Δt$, and the agent cares about $1/(1-γ)$ steps. "
                "With γ held, a short step gets it nowhere in that time, so planning is worth little. "
                f"With the horizon held at {number(horizon(values[GAMMA], values[ANCHOR_DT]), 2)}, "
                "$Δt/(1-γ)$ is about constant, and so is the bound. $B_a$ is a reward's Barron norm, and "
                "$C_T$ the top speed."
            )
            st.latex(r"(1-γ)\,\sup|Q^*-f^*|\;\le\;γ\,\max_a B_a\;C_T\,\frac{Δt}{1-γ}")
            jobs.watch("gap", view.gap_task(values), partial(_draw_gaps, problem.dt))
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
                r"The second part is the same for all actions, so f\* picks the best reward now (Lemma 4.4)."
            )
            if problem.state_dim == 2:
                figures.draw(view.values_figure(problem))
        else:
            label = (
                "Start at (this is also the boat's s₁ on the maps)" if problem.state_dim == 2 else "Start at"
            )
            figure, miss = view.flow(problem, controls.slider(START_X, label=label))
            figures.draw(figure, height=320)
            st.markdown(
                "Each action steers toward its own home. Two half steps land where one whole step does "
                f"(measured difference: {number(miss, 2)}), and nothing moves faster than "
                f"$C_T$ = {number(problem.speed)}. That is Assumption 2.10."
            )
