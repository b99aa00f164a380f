"""What does the theorem promise?"""

import streamlit as st

from core.continuous.ladder import ROUNDING
from pages.settings import paper
from pages.settings.kinds import Values
from pages.settings.paper import LEAF_WIDTH
from pages.settings.proof import BOUND_VIEW, DT_POWER, SAMPLES_POWER, WIDTH_POWER
from pages.ui import controls, figures, jobs, layout, shell, state
from pages.views import bound_details as details
from pages.views import bounds as view
from pages.views.training import task as training_task

TABS = ("The theorem", "Each step", "The four parts", "Choosing Δt", "Tighter bounds")
HINTS = {
    "ladder": "Each step of the proof, from what was measured up to its bound.",
    "tighter": "For the constructed and the trained network: the paper's bound, then a tighter one.",
}


def train_and_certify(values: Values) -> view.Trained | None:
    """Draws the jobs' progress. The rest of the page does not wait for them."""
    training = jobs.watch(
        "training",
        training_task(values),
        lambda job: jobs.status(job, job.result.progress if job.result else 0.0, "Training a network"),
    )
    if training.state != "done" or (run := training.result) is None:
        return None
    if run.status == "diverged":
        st.warning("Training diverged, so there is no trained network to show. Lower the learning rate η.")
        return None
    certifying = jobs.watch(
        "certificate",
        view.certificate_task(run),
        lambda job: jobs.status(job, job.result.progress if job.result else 0.0, "Certifying its loss"),
    )
    return view.Trained(run, certifying.result) if certifying.state == "done" and certifying.result else None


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
    with st.container(), layout.refusals():
        trained = train_and_certify(values)
    with lesson:
        if shown == "ruler":
            figures.draw(view.ruler_figure(values, trained), main="the bound's ruler")
            layout.takeaway(view.ruler_takeaway(values))
        elif shown == "ladder":
            figures.draw(view.ladder_figure(view.rungs(values, trained)), main="the proof's ladder")
            layout.takeaway(view.ladder_takeaway(view.rungs(values, trained)))
        else:
            figures.draw(view.tighter_figure(values, trained), main="tighter bounds")
            layout.takeaway(view.tighter_takeaway(values, trained))

    st.caption(
        "The zero network answers 0 everywhere and needs no training, so a bound above its loss is "
        "*vacuous*: true, but no news. The constructed network is the proof's own."
    )
    if shown == "ruler" and view.zero_loss(paper.problem(values)) > ROUNDING:
        st.button(
            "Move the sliders until it is not vacuous", on_click=state.replace, args=(view.reaching(values),)
        )
    with layout.details(*TABS) as tab:
        if tab == "The theorem":
            st.markdown(details.theorem(values))
        elif tab == "Each step":
            st.table(details.rung_table(view.rungs(values, trained)))
            st.markdown(details.rung_notes(values))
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
        else:
            st.markdown(details.tighter(values, trained))
