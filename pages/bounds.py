"""What does the theorem promise?"""

import streamlit as st

from pages import shell
from pages.kit import controls, errors, figures, layout, session
from pages.kit.continuous import settings as shared
from pages.kit.continuous.settings import LEAF_WIDTH
from pages.lessons.bounds import tabs, view
from pages.lessons.bounds.certify import train_and_certify
from pages.lessons.bounds.settings import BOUND_VIEW, DT_POWER, SAMPLES_POWER, WIDTH_POWER
from core.continuous.solutions.losses import NEGLIGIBLE_LOSS

HINTS = {
    "ladder": "Each step of the proof, from what was measured up to its bound.",
    "tighter": "For the constructed and the trained network: the paper's bound, then a tighter one.",
}


with shell.start("bounds") as values:
    shown = values[BOUND_VIEW]
    switch, *columns = layout.control_row(*((4, 3, 3, 3) if shown == "ruler" else (4, 3, 6)))
    with switch:
        controls.choice(BOUND_VIEW)
    sliders = (WIDTH_POWER, DT_POWER, SAMPLES_POWER) if shown == "ruler" else (LEAF_WIDTH,)
    for column, setting in zip(columns, sliders, strict=False):
        with column:
            controls.slider(setting)
    if shown in HINTS:
        columns[-1].markdown(HINTS[shown])

    lesson, trained = st.container(gap="xsmall"), None
    with st.container(), errors.shown():
        trained = train_and_certify(values)
    with lesson:
        if shown == "ruler":
            figures.draw(view.ruler_figure(values, trained), main="the bound's ruler")
            layout.takeaway(view.ruler_takeaway(values))
        elif shown == "ladder":
            figures.draw(view.ladder_figure(view.proof_steps(values, trained)), main="the proof's ladder")
            layout.takeaway(view.ladder_takeaway(view.proof_steps(values, trained)))
        else:
            figures.draw(view.tighter_figure(values, trained), main="tighter bounds")
            layout.takeaway(view.tighter_takeaway(values, trained))

    if shown != "ladder":
        st.caption(
            "The zero network answers 0 everywhere and needs no training, so a bound above its loss is "
            "*vacuous*: true, but no news. The constructed network is the proof's own."
        )
    if shown == "ruler" and view.zero_loss(shared.problem(values)) > NEGLIGIBLE_LOSS:
        controls.button(
            "Move the sliders until it is not vacuous", lambda: session.replace(view.reaching(values))
        )
    tabs.draw(values, trained)
