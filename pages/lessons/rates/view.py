"""The rates page: one sweep, with its fitted and theoretical slopes."""

import math
from typing import Any

import numpy as np
import pandas as pd

from core.cache import remember
from core.continuous.proof.slopes import Fit, Line, sweep_lines
from core.continuous.proof.sweeps import (
    AXES,
    BELLMAN,
    EFFECTIVE,
    GAP,
    SOLUTION,
    TRAINED,
    Sweep,
    SweepSettings,
    sweep_cost,
    sweep_steps,
)
from pages.jobs.queue import Task
from pages.kit.charts.figure import Figure
from pages.kit.continuous import settings as shared
from pages.kit.continuous.settings import LEAF_WIDTH, SEED
from pages.kit.settings import Values
from pages.kit.text import number, percent
from pages.lessons.rates.charts import FITTED, THEORY, sweep_chart
from pages.lessons.rates.settings import SWEEP, SWEEP_SEEDS, SWEEP_TRAINED

TITLES = {
    "width": "width m",
    "dt": "step size Δt",
    "samples": "samples n",
    "norms": "largest Barron norm",
    "actions": "action count A",
    "state_dim": "state dimension",
    "learning_rate": "Adam's learning rate η",
}
SUBJECTS = {
    EFFECTIVE: "The construction's effective loss",
    GAP: "The construction's sampling gap",
    SOLUTION: r"The Bellman loss of f\*",
}
LESSONS = {
    "width": "A leaf is a mean of m random neurons, so its squared error falls as 1/m, and so does the "
    r"effective loss. The Bellman loss levels off at that of f\*, which only a shorter Δt lowers.",
    "dt": r"f\* ignores where a step leads, so its residual is of order Δt and its loss of order Δt². The "
    "slope is fitted up to Δt = 0.01. The construction follows it until the leaves' own error takes over. A "
    r"trained network aims at Q\*, not f\*, so Δt puts no floor under its loss.",
    "samples": "The construction uses no samples. Its *sampling gap* is how far its loss on n samples lies "
    "from its true loss, which is what the sample term bounds, and it falls as 1/√n like any Monte Carlo "
    "error.",
    "norms": "All the norms are scaled together. The bound grows as their square; a measured slope can be "
    "lower, since the bound is only a ceiling.",
    "actions": "Every action gets the mean of your norms. The direct bound on the effective loss, B²/(2Am), "
    "then does not grow with A, while the paper's width term grows as A⁶.",
    "state_dim": "The norms stay the same in every dimension, and the construction's bound depends on "
    "nothing else: there is no curse of dimension. The theorem does not say that training will find such a "
    "network.",
    "learning_rate": "η is the optimiser's step, and Δt is the problem's. The theorem assumes an exact "
    "minimiser, so it says nothing of η.",
}

lines_of = remember(sweep_lines)


def trains(values: Values) -> bool:
    return values[SWEEP_TRAINED] or not AXES[values[SWEEP]].lines


def task(values: Values, *, trained: bool) -> Task[Sweep]:
    problem = shared.problem(values)
    training = (shared.train_settings(values), values[SWEEP_SEEDS]) if trained else ()
    settings = SweepSettings(values[SWEEP], values[LEAF_WIDTH], values[SEED], *training)
    return Task(sweep_steps, (problem, settings), sweep_cost(problem, settings))


def _slope(fit: Fit) -> str:
    return f"{round(fit.slope, 2) + 0.0:.2f}".replace("-", "−")


def sweep_figure(sweep: Sweep, *, trained: bool) -> Figure:
    points, guides, slopes = [], [], []
    for line in lines_of(sweep):
        points += [(line.name, *row) for row in zip(line.x, line.mean, line.low, line.high, strict=True)]
        # The construction's Bellman loss bends toward a floor, so its fit is left to the table.
        if (fit := line.fit) and line.name != BELLMAN:
            span, middle = (fit.first, fit.last), math.sqrt(fit.first * fit.last)
            guides += [(line.name, FITTED, x, fit(x)) for x in span]
            note = ""
            if line.theory is not None:
                guides += [(line.name, THEORY, x, fit(x, slope=line.theory)) for x in span]
                note = f" (theory: {number(line.theory)})"
            slopes.append((line.name, middle, fit(middle), fit.slope, f"slope {_slope(fit)}", note))
    # The axis labels only powers of ten, so it must reach one on each side.
    powers = [math.log10(loss) for point in points for loss in point[2:]]
    ends = [10.0 ** math.floor(min(powers)), 10.0 ** (math.floor(max(powers)) + 1)] if powers else [0.01, 1.0]
    axis = AXES[sweep.axis]
    names = (*axis.lines, *([TRAINED] if trained or not axis.lines else []))
    return sweep_chart(TITLES[sweep.axis], axis.points or axis.trained_points, names).fill(
        points=pd.DataFrame(points, columns=["line", "x", "mean", "low", "high"]),
        ends=pd.DataFrame({"loss": ends}),
        guides=pd.DataFrame(guides, columns=["line", "kind", "x", "loss"]),
        slopes=pd.DataFrame(slopes, columns=["line", "x", "loss", "slope", "label", "note"]),
    )


def _best_rate(line: Line) -> str:
    best, worst = np.argmin(line.mean), np.argmax(line.mean)
    return (
        f"After {percent(AXES['learning_rate'].share)} of its steps, Adam is best at "
        f"**η = {number(line.x[best])}**: its measured loss is {number(line.mean[best], 2)}, against "
        f"{number(line.mean[worst], 2)} at η = {number(line.x[worst])}."
    )


def takeaway(sweep: Sweep) -> str:
    sentences = []
    for line in lines_of(sweep):
        if line.theory is not None and line.fit:
            bound = "direct bound" if line.name == EFFECTIVE else "bound"
            sentences.append(
                f"{SUBJECTS[line.name]} has a measured slope of **{_slope(line.fit)}** in the "
                f"{TITLES[sweep.axis]}, where its {bound} has **{number(line.theory)}**."
            )
        elif line.theory is not None and not len(line.x):
            sentences.append(f"{SUBJECTS[line.name]} is **zero** for these rewards, so it has no slope.")
        elif line.name == TRAINED and line.fit:
            sentences.append(f"Trained networks have a slope of **{_slope(line.fit)}**, outside the theory.")
        elif sweep.axis == "learning_rate" and len(line.x) > 1:
            sentences.append(_best_rate(line))
    if count := len(sweep.diverged):
        where = f"{SWEEP.options[sweep.axis]} = " + ", ".join(map(number, sorted(set(sweep.diverged))))
        sentences.append(f"Not drawn: {count} run{'s' * (count > 1)} that diverged, at {where}.")
    return " ".join(sentences) or "There are too few points yet to tell."


def slope_table(sweep: Sweep) -> pd.DataFrame:
    rows = [
        (
            line.name,
            str(line.seeds),
            f"{_slope(line.fit)} ± {line.fit.error:.2f}" if line.fit else "none",
            "none" if line.theory is None else number(line.theory),
        )
        for line in lines_of(sweep)
    ]
    return pd.DataFrame(rows, columns=["line", "seeds", "fitted slope", "theory"]).set_index("line")


def prepare(values: Values) -> list[Task[Any]]:
    return [task(values, trained=trains(values))]
