"""Do the rates hold?"""

from contextlib import suppress

import streamlit as st

from pages import shell
from pages.kit import controls, errors, figures, jobs, layout
from pages.kit.continuous import settings as shared
from pages.kit.continuous.settings import LEAF_WIDTH
from pages.lessons.rates import view, words
from pages.lessons.rates.settings import SWEEP, SWEEP_SEEDS, SWEEP_TRAINED
from core import Refusal
from core.continuous.proof.sweeps import AXES, Sweep, needs_waves


def draw(progress: jobs.Progress[Sweep]) -> None:
    sweep = progress.result or Sweep(axis)
    figures.draw(view.sweep_figure(sweep, trained=trained), main=f"loss against {view.TITLES[axis]}")
    jobs.status(progress, sweep.progress, "Measuring")
    if not progress.active:
        layout.takeaway(words.takeaway(sweep))


with shell.start("rates") as values:
    axis, trained = values[SWEEP], False
    against, training = layout.control_row(7, 3)
    with against:
        controls.choice(SWEEP)
    if AXES[axis].lines:
        with training:
            controls.toggle(SWEEP_TRAINED)

    task = None
    with errors.shown():
        task, trained = view.task(values, trained=view.trains(values)), view.trains(values)
    if task is None and AXES[axis].lines and view.trains(values):
        with suppress(Refusal):  # Too much training was refused, and the untrained lines may still draw.
            task = view.task(values, trained=False)
    ended = None
    if task and not (progress := jobs.watch("sweep", task, draw)).active:
        ended = progress.result

    if ended:
        waves = " Your rewards fix this setting, so this sweep uses waves in their place."
        st.caption(words.caption(ended) + waves * needs_waves(shared.problem(values), axis))
    st.markdown(f"**In theory.** {words.THEORY[axis]} {words.observed(ended) if ended else ''}")
    if axis == "state_dim":
        layout.onward("pages/coverage.py", "Do the values escape the curse too?", coverage_view="dimension")
    leaves, seeds = st.columns(2, gap="medium")
    if axis not in ("width", "learning_rate"):
        with leaves:
            controls.slider(LEAF_WIDTH)
    if view.trains(values):
        with seeds:
            controls.slider(SWEEP_SEEDS)
    if ended and ended.progress == 1:
        st.table(view.slope_table(ended))
    st.markdown(
        "The *Bellman loss* is half the mean square of $f(s,a)-r(s,a)-γ\\max f(s',·)$, and the *effective "
        "loss* is the same with $s'=s$. The theorem's rates belong to the network that its proof constructs. "
        "Trained networks are measured on held-out samples, and follow rates of their own."
    )
