"""Global optimism on the two-step linear MDP, where the set is a pair of ellipses."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pages.kit.charts.encodings import BLUE, GREY, ORANGE, PINK
from pages.kit.charts.figure import Figure
from pages.kit.charts.series import DASHED, DOTTED, Scale, Series, series_figure
from pages.kit.episodic.settings import EPISODES
from pages.kit.settings import Values
from pages.kit.stage import Scene
from pages.kit.text import number
from pages.lessons.optimism.charts import EPISODE_AXIS, POINTS, REGRET_AXES, ellipse_chart
from pages.lessons.optimism.settings import EPISODE
from core.episodic.simulation import schedule
from core.episodic.worlds.linear import THETA, LinearRun, ellipse


def _ellipse_figure(run: LinearRun, t: int, step: int) -> Figure:
    rim = ellipse(run.centres[t, step], run.grams[t, step], run.beta)[:, ::4]
    rim = np.hstack([rim, rim[:, :1]])
    points = np.array([run.centres[t, step], run.played[t, step], THETA[step]])
    figure = ellipse_chart(f"Plausible θ at step {step}").fill(
        ellipse=pd.DataFrame({"order": range(rim.shape[1]), "weight_1": rim[0], "weight_2": rim[1]}),
        points=pd.DataFrame({"point": POINTS, "weight_1": points[:, 0], "weight_2": points[:, 1]}),
    )
    return replace(figure, square=True)


def scene(run: LinearRun, values: Values) -> Scene:
    episode = min(values[EPISODE], len(run.regrets))
    t, shown, potentials = episode - 1, schedule(len(run.regrets))[1:], run.potentials
    potential = series_figure(
        {
            Series("proved bound", GREY, DASHED): (shown, run.bound[shown - 1]),
            Series("potential, step 0", BLUE): (shown, potentials[shown - 1, 0]),
            Series("potential, step 1", PINK, DOTTED): (shown, potentials[shown - 1, 1]),
        },
        EPISODE_AXIS,
        Scale("potential", None),
        here=[episode],
    )
    return Scene(
        {f"ellipse at step {step}": _ellipse_figure(run, t, step) for step in range(2)}
        | {"potential": potential},
        rf"With Q = ⟨θ, features⟩ the set is two nested ellipses. At episode {episode:,}, θ\* is "
        f"**{'inside' if run.covered[t] else 'outside'}**, regret is {number(run.regrets[:episode].sum())}, "
        f"and the potential (the summed novelty of the features) is **{number(potentials[t].max())}** "
        f"(measured; proved at most {number(run.bound[t])}).",
        len(run.regrets) / values[EPISODES],
    )


def linear_regret_figure(optimist: LinearRun, centres: LinearRun) -> Figure:
    lines = {}
    for series, run in (
        (Series("the optimist", ORANGE), optimist),
        (Series("the fit alone", BLUE, DASHED), centres),
    ):
        edges = schedule(len(run.regrets))
        lines[series] = edges, np.append(0, run.regrets.cumsum())[edges]
    return series_figure(lines, *REGRET_AXES, columns=2)


def rival_note(optimist: LinearRun, centres: LinearRun) -> str:
    episodes = min(len(optimist.regrets), len(centres.regrets))
    bold, timid = (number(run.regrets[:episodes].sum()) for run in (optimist, centres))
    return (
        f"A learner that plays the ellipses' centres has no reason to try what is new. In {episodes:,} "
        f"episodes its regret is **{timid}**, and the optimist's is **{bold}** (measured)."
    )
