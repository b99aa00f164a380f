"""The bounds page's tabs."""

import streamlit as st

from pages.kit import figures, layout, statements
from pages.kit.continuous.settings import LEAF_WIDTH
from pages.kit.settings import Values
from pages.lessons.bounds import details, view

TABS = ("The theorem", "Each step", "The four parts", "Choosing Δt", "Tighter bounds")


def draw(values: Values, trained: view.Trained | None) -> None:
    with layout.details(*TABS) as tab:
        if tab == "The theorem":
            statements.show("theorem")
            statements.show("theorem_constants")
            st.markdown(details.theorem(values))
        elif tab == "Each step":
            st.table(details.step_table(view.proof_steps(values, trained)))
            st.markdown(details.step_notes(values))
        elif tab == "The four parts" and trained:
            table, note = details.parts(trained, values[LEAF_WIDTH])
            st.markdown("Eq. (12) splits the trained network's loss in four, and the proof bounds each part.")
            st.table(table)
            st.markdown(note)
        elif tab == "The four parts":
            st.markdown("Eq. (12) splits the loss of a trained network, and there is none yet.")
        elif tab == "Choosing Δt":
            figure, advice = details.step_advice(values)
            st.markdown(advice)
            figures.draw(figure, height=320)
            layout.onward("pages/control.py", "Test that advice on a pendulum")
        else:
            st.markdown(details.tighter(values, trained))
