"""The Regret page: learners over time, against the lock's two sizes, and in the worst case."""

from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from pages.jobs.queue import Task
from pages.kit.charts.encodings import BLUE, COLOURS, GREY, RED
from pages.kit.charts.figure import Figure
from pages.kit.charts.series import DASHED, DASHES, DOTTED, Line, Scale, Series, series_figure
from pages.kit.cures import affordable
from pages.kit.episodic import settings as shared
from pages.kit.episodic.settings import EPISODES, HORIZON, OBSERVATIONS, RUN_SEED, SEEDS
from pages.kit.settings import Values, log_stops
from pages.kit.stage import Scene
from pages.kit.text import number, plain
from pages.lessons.regret.settings import LEARNERS, REGRET_VIEW
from core.episodic import studies
from core.episodic.arrays import Floats
from core.episodic.learners import LEARNERS as ALL_LEARNERS
from core.episodic.studies import Study
from core.episodic.worlds.lock import Lock, shortest_horizon

OPTIMIST = "global_optimism"
SERIES = {
    name: Series(entry.label, colour, dash)
    for (name, entry), colour, dash in zip(ALL_LEARNERS.items(), cycle(COLOURS), cycle(DASHES))
}
SMALLEST_SHOWN = 0.1
"""A regret of zero is drawn here on a log axis."""
WAITING = "Not every learner has finished a run yet."


def _study(
    locks: tuple[Lock, ...], learners: tuple[str, ...], episodes: int, seeds: int, seed: int
) -> Iterator[Study]:
    return studies.study(locks, learners, episodes=episodes, seeds=seeds, seed=seed)


def _task(values: Values) -> Task[Study]:
    lock, learners = shared.lock(values), values[LEARNERS]
    locks: tuple[Lock, ...] = (lock,)
    if values[REGRET_VIEW] == "scaling":
        locks = studies.across_ranks(lock) + studies.across_observations(lock)
    elif values[REGRET_VIEW] == "gaps":
        locks, learners = studies.across_gaps(lock), (OPTIMIST,)
    cost = studies.study_cost(locks, learners, episodes=values[EPISODES], seeds=values[SEEDS])
    return Task(_study, (locks, learners, values[EPISODES], values[SEEDS], values[RUN_SEED]), cost)


def task(values: Values) -> Task[Study]:
    return affordable(_task, values, (SEEDS, EPISODES, OBSERVATIONS, LEARNERS, HORIZON))


def _runs(count: int) -> str:
    return f"measured, mean of {count} runs" if count > 1 else "measured, 1 run"


def finals(study: Study) -> pd.DataFrame:
    """Each learner's total regret on each lock."""
    rows = [
        (
            SERIES[name].name,
            lock.rank,
            lock.observations,
            lock.gap,
            len(ends),
            ends.mean(),
            ends.min(),
            ends.max(),
        )
        for name in study.learners
        for lock in study.locks
        if len(ends := study.curves(name, lock)[:, -1])
    ]
    columns = ["Learner", "Lanes d", "Observations S", "Gap", "Runs", "Mean regret", "Least", "Most"]
    return pd.DataFrame(rows, columns=columns).round({"Gap": 3} | dict.fromkeys(columns[-3:], 1))


def over_time(study: Study, values: Values) -> Scene:
    runs = {name: study.curves(name) for name in study.learners}
    lines: dict[Series, Line] = {SERIES[name]: ([],) * 4 for name in runs}
    totals = {}
    for name, curves in runs.items():
        if len(curves):
            low, mean, high = studies.band(curves)
            lines[SERIES[name]], totals[name] = (study.edges, mean, low, high), mean[-1]
    figure = series_figure(
        lines, Scale("episodes", "episodes played"), Scale("regret", "regret: return lost so far"), columns=5
    )
    takeaway = WAITING
    if len(totals) == len(runs):
        paid = [
            f"{plain(SERIES[name].name)} **{number(totals[name])}**"
            for name in sorted(totals, key=totals.__getitem__)
        ]
        takeaway = (
            f"Return lost in {study.edges[-1]:,} episodes, against always playing best "
            f"({_runs(min(map(len, runs.values())))}): {', '.join(paid)}."
        )
    return Scene({"regret over time": figure}, takeaway, study.progress)


def _regret_axis(values: Floats) -> Scale:
    """A log axis around `values`, with ticks at 1, 3, 10, 30 and so on."""
    ticks = np.array(log_stops(SMALLEST_SHOWN, 1e5, (1, 3)))
    first = max(ticks.searchsorted(values.min(initial=10), "right") - 1, 0)
    last = ticks.searchsorted(values.max(initial=30))
    return Scale("regret", "total regret", log=True, ticks=tuple(ticks[first : last + 1].tolist()))


def _sweep(study: Study, locks: tuple[Lock, ...], x: Scale, listed: tuple[str, ...]) -> Figure:
    lines: dict[Series, Line] = {}
    for name in study.learners:
        ends = {getattr(lock, x.field): study.curves(name, lock)[:, -1] for lock in locks}
        bands = {size: studies.band(runs) for size, runs in ends.items() if len(runs)}
        low, mean, high = np.maximum(np.reshape(list(bands.values()), (-1, 3)).T, SMALLEST_SHOWN)
        lines[SERIES[name]] = list(bands), mean, low, high
    y = _regret_axis(np.array([run[-1] for run in study.runs]))
    return series_figure(
        lines, x, y, columns=3, listed=tuple(SERIES[name].name for name in listed), points=True
    )


def against_sizes(study: Study, values: Values) -> Scene:
    lock = shared.lock(values)
    ranks, sizes = studies.across_ranks(lock), studies.across_observations(lock)
    lanes = Scale("rank", f"lanes d, at S = {lock.observations:,}", log=True, ticks=studies.RANKS)
    seen = Scale("observations", f"observations S, at d = {lock.rank}", log=True, ticks=studies.SIZES)
    # One legend runs across both charts.
    half = (len(study.learners) + 1) // 2
    figures = {
        "regret against lanes": _sweep(study, ranks, lanes, study.learners[:half]),
        "regret against observations": _sweep(study, sizes, seen, study.learners[half:]),
    }
    name, takeaway = study.learners[0], WAITING
    compared = [study.curves(name, one)[:, -1] for one in (ranks[0], ranks[-1], sizes[0], sizes[-1])]
    if count := min(map(len, compared)):
        narrow, wide, few, many = (number(runs.mean()) for runs in compared)
        by_size = (
            f"**{few} → {many}** as the observations go from {sizes[0].observations:,} to "
            f"{sizes[-1].observations:,} ({_runs(count)})."
        )
        takeaway = f"{plain(SERIES[name].name)} pays "
        if len(ranks) > 1:
            takeaway += (
                f"**{narrow} → {wide}** as the lanes go from {ranks[0].rank} to {ranks[-1].rank}, and "
                f"{by_size}"
            )
        else:
            short = "horizon" if lock.horizon < shortest_horizon(studies.RANKS[1]) else "observations"
            takeaway += (
                f"{by_size} Only d = {ranks[0].rank} fits this lock: raise its {short} to compare lanes."
            )
    return Scene(figures, takeaway, study.progress)


def worst_case(study: Study, values: Values) -> Scene:
    worst = studies.worst_case(study, OPTIMIST)
    late = (study.edges >= 10) & (worst > 0)
    episodes = study.edges[late]
    lines: dict[Series, Line] = {
        Series("worst gap", BLUE): (episodes, worst[late]),
        Series("slope of √T", GREY, DASHED): (
            episodes,
            worst[-1] * np.sqrt(episodes / study.edges[-1]),
        ),
    }
    runs = [study.curves(OPTIMIST, lock) for lock in study.locks]
    widest = runs[0].mean(axis=0) if len(runs[0]) else worst
    lines[Series(f"gap {study.locks[0].gap:g} alone", RED, DOTTED)] = (
        episodes,
        np.maximum(widest[late], SMALLEST_SHOWN),
    )
    x, y = Scale("episodes", "episodes T", log=True), _regret_axis(np.append(worst[late], widest[late]))

    by_gap = [
        (lock.gap, *studies.band(curves[:, -1]))
        for lock, curves in zip(study.locks, runs, strict=True)
        if len(curves)
    ]
    gaps, low, mean, high = np.array(by_gap).reshape(-1, 4).T
    figures = {
        "worst case over time": series_figure(lines, x, y, columns=3),
        "regret against gap": series_figure(
            {SERIES[OPTIMIST]: (gaps, mean, low, high)},
            Scale("gap", "prize gap", log=True, ticks=(0.015, 0.03, 0.06, 0.125, 0.25)),
            Scale("regret", f"regret at T = {study.edges[-1]:,}"),
            points=True,
        ),
    }
    takeaway = WAITING
    if count := min(map(len, runs)):
        powers = np.nan_to_num([studies.growth_exponent(study.edges, curve) for curve in (worst, widest)])
        slopes = [f"{power:.2f}" for power in np.abs(powers)]
        takeaway = (
            f"A gap of **{number(gaps[mean.argmax()], 2)}** has cost most by now. The worst of {len(runs)} "
            f"gaps grows as T to the power **{slopes[0]}** (√T is 0.5), and gap {study.locks[0].gap:g} alone "
            f"as **{slopes[1]}** (estimated from {count} run{'s' * (count > 1)} each)."
        )
    return Scene(figures, takeaway, study.progress, (3, 2))


SCENES: dict[str, Callable[[Study, Values], Scene]] = {
    "curves": over_time,
    "scaling": against_sizes,
    "gaps": worst_case,
}


def prepare(values: Values) -> list[Task[Any]]:
    return [task(values)]


def caption(values: Values) -> str:
    bands = " Lines are means; bands run from the 10th to the 90th percentile of the runs."
    return {
        "curves": "*Regret* adds up how much less each episode's policy earns than the best one, so a flat "
        "curve means that the lock is solved.",
        "scaling": "The number of lanes d is the lock's Bellman rank. Both charts share one log scale of "
        "regret, the return lost against always playing best.",
        "gaps": "Global optimism alone. The *gap* is how much more the prize lane pays: a wide one is easier "
        "to find, and a narrow one cheaper to miss. A rate like √T describes the worst lock for each length "
        "of run T. The dashed line is a slope, not a bound.",
    }[values[REGRET_VIEW]] + bands * (values[SEEDS] > 1)
