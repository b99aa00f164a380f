"""Follow the two jobs that give the bounds page its trained network."""

import streamlit as st

from pages.kit import jobs
from pages.kit.continuous.training import training_task
from pages.kit.settings import Values
from pages.lessons.bounds import view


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
