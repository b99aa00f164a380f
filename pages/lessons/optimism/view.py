"""The Optimism page: one scene for each view, at one episode of one run."""

from collections.abc import Callable, Iterator
from typing import Any

from core.episodic.incomplete import CureRun, compare_cures, cures_cost
from core.episodic.linear import LinearRun, linear_cost, linear_run
from core.episodic.lock import Lock
from core.episodic.simulation import schedule
from core.episodic.trace import Trace, trace, trace_cost
from pages.jobs.queue import Task
from pages.settings import lock as settings
from pages.settings.kinds import Values
from pages.settings.lock import EPISODES, OPTIMISM_VIEW, RUN_SEED
from pages.views import lock_scenes, small_scenes
from pages.views.series import Scene

SCENES: dict[str, Callable[[Any, Values], Scene]] = {
    "set": lock_scenes.confidence_set,
    "decomposition": lock_scenes.decomposition,
    "local": lock_scenes.local_or_global,
    "norms": lock_scenes.two_norms,
    "linear": small_scenes.ellipses,
    "incomplete": small_scenes.incomplete_class,
}


def _trace(lock: Lock, episodes: int, beta_squared: float, seed: int) -> Iterator[Trace]:
    return trace(lock, episodes=episodes, beta_squared=beta_squared, seed=seed)


def _linear(episodes: int, seed: int, optimistic: bool) -> Iterator[LinearRun]:
    return linear_run(episodes=episodes, seed=seed, optimistic=optimistic)


def _cures(episodes: int, seed: int) -> Iterator[tuple[CureRun, ...]]:
    return compare_cures(episodes=episodes, seed=seed)


def linear_task(values: Values, *, optimistic: bool) -> Task[LinearRun]:
    return Task(
        _linear, (values[EPISODES], values[RUN_SEED], optimistic), linear_cost(episodes=values[EPISODES])
    )


def task(values: Values) -> Task[Any]:
    """The run that the current view shows."""
    episodes, seed = values[EPISODES], values[RUN_SEED]
    if values[OPTIMISM_VIEW] == "linear":
        return linear_task(values, optimistic=True)
    if values[OPTIMISM_VIEW] == "incomplete":
        return Task(_cures, (episodes, seed), cures_cost(episodes=episodes))
    lock = settings.lock(values)
    return Task(
        _trace, (lock, episodes, settings.beta_squared(values), seed), trace_cost(lock, episodes=episodes)
    )


def decisions(values: Values) -> tuple[int, ...]:
    """The episodes to step through: each one at which the learner replans, and the last."""
    return tuple(sorted({*(schedule(values[EPISODES])[:-1] + 1).tolist(), values[EPISODES]}))


def prepare(values: Values) -> list[Task[Any]]:
    return [task(values)]
