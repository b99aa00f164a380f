"""Do the rates hold?"""

import streamlit as st

from core.continuous.proof.sweeps import AXES, Sweep, needs_waves
from pages import shell
from pages.jobs.budget import check_budget
from pages.kit import controls, errors, figures, jobs, layout
from pages.kit.continuous import settings as shared
from pages.kit.continuous.settings import LEAF_WIDTH
from pages.lessons.rates import view
from pages.lessons.rates.settings import SWEEP, SWEEP_SEEDS, SWEEP_TRAINED


def draw(progress: jobs.Progress[Sweep]) -> None:
    sweep = progress.result or Sweep(axis)
    figures.draw(view.sweep_figure(sweep, trained=trained), main=f"loss against {view.TITLES[axis]}")
    jobs.status(progress, sweep.progress, "Measuring")
    if not progress.active:
        layout.takeaway(view.takeaway(sweep))


with shell.start("rates") as values:
    axis, trained = values[SWEEP], False
    against, training = layout.control_row(7, 3)
    with against:
        controls.choice(SWEEP)
    if AXES[axis].lines:
        with training:
            controls.toggle(SWEEP_TRAINED)

    if view.trains(values):
        with errors.shown():  # Too much training is refused, and the untrained lines still draw.
            check_budget(view.task(values, trained=True).cost)
            trained = True
    sweep = jobs.watch("sweep", view.task(values, trained=trained), draw)

    waves = needs_waves(shared.problem(values), axis)
    st.caption(
        "Points are means over seeds, and a band holds the middle 80% of them. Thick lines are least-squares "
        "fits, and dashed ones have the theory's slope."
        + (" Your rewards fix this setting, so this sweep uses waves in their place." if waves else "")
    )
    st.markdown(view.LESSONS[axis])
    leaves, seeds = st.columns(2, gap="medium")
    if axis not in ("width", "learning_rate"):
        with leaves:
            controls.slider(LEAF_WIDTH)
    if view.trains(values):
        with seeds:
            controls.slider(SWEEP_SEEDS)
    if sweep.result and not sweep.active:
        st.table(view.slope_table(sweep.result))
    st.markdown(
        "The *Bellman loss* is half the mean square of $f(s,a)-r(s,a)-γ\\max f(s',·)$, and the *effective "
        "loss* is the same with $s'=s$. The theorem's rates belong to the network that its proof constructs. "
        "Trained networks are measured on held-out samples, and follow rates of their own."
    )
