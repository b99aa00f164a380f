"""The Optimism page's first screen: the run behind each view, and that view at one episode."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pages.jobs.queue import Task
from pages.jobs.run_task import Results, Tasks, Watched
from pages.jobs.suggestions import affordable
from pages.lessons.optimism import OPTIMISM_VIEW, beta_squared, ellipses, incomplete_class, on_the_lock
from pages.lessons.optimism.captions import CAPTIONS
from pages.settings import Values
from pages.topics.lock import settings as shared
from pages.topics.lock.progress import PLAYING, SoFar
from pages.topics.lock.settings import EPISODES, HORIZON, OBSERVATIONS, RUN_SEED, STEP
from pages.ui.scene import Scene
from core.episodic.trace import Trace, trace, trace_cost
from core.episodic.two_step.incomplete import CURES, CureRun, compare_cures, cures_cost
from core.episodic.two_step.linear import LinearRun, linear_cost, linear_run
from core.episodic.worlds.lock import Lock


def _trace(lock: Lock, episodes: int, beta_squared: float, seed: int) -> Iterator[SoFar[Trace]]:
    for run in trace(lock, episodes=episodes, beta_squared=beta_squared, seed=seed):
        yield SoFar(run, run.edges[-1] / episodes)


def _linear(episodes: int, seed: int, optimistic: bool) -> Iterator[SoFar[LinearRun]]:
    for run in linear_run(episodes=episodes, seed=seed, optimistic=optimistic):
        yield SoFar(run, len(run.regrets) / episodes)


def _cures(episodes: int, seed: int) -> Iterator[SoFar[tuple[CureRun, ...]]]:
    for runs in compare_cures(episodes=episodes, seed=seed):
        yield SoFar(runs, len(runs) / len(CURES))


def linear_task(values: Values, *, optimistic: bool) -> Task[SoFar[LinearRun]]:
    """Return a run on the linear MDP: of the optimist, or of a learner that plays the ellipses' centres."""
    episodes = values[EPISODES]
    return Task(_linear, (episodes, values[RUN_SEED], optimistic), linear_cost(episodes=episodes))


def _task(values: Values) -> Task[Any]:
    episodes, seed = values[EPISODES], values[RUN_SEED]
    if values[OPTIMISM_VIEW] == "linear":
        return linear_task(values, optimistic=True)
    if values[OPTIMISM_VIEW] == "incomplete":
        return Task(_cures, (episodes, seed), cures_cost(episodes=episodes))
    lock = shared.lock(values)
    return Task(_trace, (lock, episodes, beta_squared(values), seed), trace_cost(lock, episodes=episodes))


def tasks(values: Values) -> Tasks:
    """Return the run that the chosen view shows, and for the two norms the factors of the error matrix."""
    run = Watched(affordable(_task, values, (EPISODES, OBSERVATIONS, HORIZON)), PLAYING)
    if values[OPTIMISM_VIEW] == "norms":
        return {"factors": on_the_lock.q_type_factors(shared.lock(values), shared.step(values)), "run": run}
    return {"run": run}


def _view(values: Values, results: Results) -> Scene:
    run = results["run"].found
    match values[OPTIMISM_VIEW]:
        case "set":
            return on_the_lock.confidence_set(run, values)
        case "decomposition":
            return on_the_lock.decomposition(run, values)
        case "local":
            return on_the_lock.local_or_global(run, values)
        case "norms":
            return on_the_lock.two_norms(run, results["factors"], values)
        case "linear":
            return ellipses.scene(run, values)
    return incomplete_class.scene(run, values)


def scene(values: Values, results: Results) -> Scene:
    """Return the chosen view of the run so far, over its caption."""
    shown = _view(values, results) if results["run"] else Scene()
    caption = CAPTIONS[values[OPTIMISM_VIEW]]
    return replace(shown, below=[STEP, caption] if values[OPTIMISM_VIEW] == "norms" else [caption])
