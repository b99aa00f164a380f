"""The training run that the settings describe, as a job."""

from core.continuous.training import Run, training_cost, training_steps
from pages.jobs.queue import Task
from pages.kit.continuous import settings as shared
from pages.kit.settings import Values


def training_task(values: Values) -> Task[Run]:
    job = shared.problem(values), shared.train_settings(values)
    return Task(training_steps, job, training_cost(*job))
