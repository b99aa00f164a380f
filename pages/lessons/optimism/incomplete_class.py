"""Global optimism on the two small MDPs: the linear one, and the one whose class is not complete."""

import numpy as np
import pandas as pd

from core.episodic.incomplete import CURES, VALUES, CureRun, expected_losses
from core.episodic.linear import THETA, LinearRun, ellipse
from core.episodic.simulation import schedule
from pages.charts.common import BLUE, GREY, ORANGE, PINK, RED
from pages.charts.figure import Figure
from pages.charts.optimism import POINTS, ellipse_chart, two_step_chart
from pages.charts.series import DASHED, DOTTED, Scale, Series
from pages.settings.kinds import Values
from pages.settings.lock import CURE, EPISODE, EPISODES
from pages.text import number
from pages.views.series import EPISODE_AXIS, Scene, series_figure

REGRET_AXES = Scale("episodes", "episodes played"), Scale("regret", "total regret")


def _ellipse_figure(run: LinearRun, t: int, step: int) -> Figure:
    rim = ellipse(run.centres[t, step], run.grams[t, step], run.beta)[:, ::4]
    rim = np.hstack([rim, rim[:, :1]])
    points = np.array([run.centres[t, step], run.played[t, step], THETA[step]])
    return ellipse_chart(f"Plausible θ at step {step}").fill(
        ellipse=pd.DataFrame({"order": range(rim.shape[1]), "weight_1": rim[0], "weight_2": rim[1]}),
        points=pd.DataFrame({"point": POINTS, "weight_1": points[:, 0], "weight_2": points[:, 1]}),
    )


def ellipses(run: LinearRun, values: Values) -> Scene:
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


def _two_step_figure(names: tuple[str, ...]) -> Figure:
    places = {"s": (0.27, 0.17), "s′": (0.33, 0.77), "L": (0.82, 0.06), "R": (0.82, 0.45)}
    nodes = [
        (0.05, 0.47, "start"),
        (0.12, 0.25, "½"),
        (0.12, 0.69, "½"),
        (*places["s"], "s"),
        (*places["s′"], "s′ pays 0.1"),
        (0.5, 0.17, "u"),
        (*places["L"], "L pays 0.9"),
        (*places["R"], "R pays 0.1"),
    ]
    links = [(0.09, 0.4, 0.24, 0.21), (0.09, 0.54, 0.21, 0.7), (0.3, 0.17, 0.47, 0.17)]
    links += [(0.53, 0.16, 0.69, 0.07), (0.53, 0.21, 0.69, 0.42)]
    beliefs = [
        (x, y + 0.085 * (row + 1), name, value)
        for row, name in enumerate(names)
        for (x, y), value in zip(places.values(), np.ravel(VALUES[name]), strict=True)
    ]
    return two_step_chart(names).fill(
        links=pd.DataFrame(links, columns=["x", "y", "x2", "y2"]),
        nodes=pd.DataFrame(nodes, columns=["x", "y", "text"]),
        beliefs=pd.DataFrame(beliefs, columns=["x", "y", "hypothesis", "value"]),
    )


def _cure_takeaway(run: CureRun) -> str:
    losses = {name: number(loss, 2) for name, loss in expected_losses().items()}
    why = {
        "none": f"The optimist misses its own targets (squared error {losses['optimist']}), but the only "
        rf"other hypothesis, Q\*, misses them by more ({losses['Q*']}).",
        "complete": f"The added backup fits the optimist's targets (squared error {losses['backup']}, "
        f"against {losses['optimist']}), so the optimist's misfit shows.",
        "average": "The optimist's errors keep one sign, so their sum outgrows the noise, with no better "
        "fit needed.",
    }[run.cure]
    fate = (
        "is **never dropped**"
        if run.dropped_after is None
        else f"is **out after {run.dropped_after:,}** episodes"
    )
    return f"{why} It {fate}, and regret is **{number(run.cumulative_regret[-1])}** (measured)."


def incomplete_class(runs: tuple[CureRun, ...], values: Values) -> Scene:
    chosen = runs[min(CURES.index(values[CURE]), len(runs) - 1)]
    lines = {Series("no cure", RED): (runs[0].edges, runs[0].cumulative_regret)}
    if chosen.cure != "none":
        lines[Series("with the cure", BLUE, DASHED)] = chosen.edges, chosen.cumulative_regret
    names = tuple(VALUES)[: 2 + (chosen.cure == "complete")]
    figures = {
        "two-step MDP": _two_step_figure(names),
        "regret": series_figure(lines, *REGRET_AXES, columns=2),
    }
    return Scene(figures, _cure_takeaway(chosen), len(runs) / len(CURES))
