"""Two networks learn to balance a pole from one log, with the penalty for the width and without it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pages.jobs.queue import Task
from pages.jobs.run_task import Results, Tasks
from pages.lessons.uncertainty import PENALTY, SEED, STEP
from pages.lessons.uncertainty.charts import CAREFUL, LIMIT, LOG, PLAIN, POLE_COLOURS, log_chart, poles_chart
from pages.settings import Values
from pages.ui.charts.encodings import GREY
from pages.ui.charts.figure import Figure
from pages.ui.charts.series import DASHED, Line, Scale, Series, series_figure
from pages.ui.player import END
from pages.ui.scene import Caption, Numbers, Scene, Timeline, share, whole
from core.continuous.experiments.uncertainty_pole import (
    BALANCE_COST,
    COVERED_SHARE,
    EPISODES,
    RANDOM_SHARE,
    ROWS,
    TIME_LIMIT,
    TRACK,
    Attempt,
    Balance,
    balance,
)
from core.continuous.problems.states import Array
from core.evidence import compare

DOTS = 1250
TRAIL = range(12, -1, -2)
"""A pole is also drawn as it stood this many steps earlier."""
VERDICTS = {
    "higher": "The penalty keeps the pole up longer.",
    "no clear difference": "On this log the penalty makes no clear difference.",
    "lower": "On this log the penalty does harm.",
}


def tasks(values: Values) -> Tasks:
    """Return a task for each network. The seed gives both the same log, neurons and starts."""
    penalties = {PLAIN: 0.0, CAREFUL: values[PENALTY]}
    return {name: Task(balance, (penalty, values[SEED]), BALANCE_COST) for name, penalty in penalties.items()}


def _drawn(results: Results) -> dict[str, Attempt]:
    """Return both attempts from one start: that from which the network with no penalty has its median."""
    start = np.argsort([attempt.steps for attempt in results[PLAIN].attempts], kind="stable")[EPISODES // 2]
    return {name: results[name].attempts[start] for name in POLE_COLOURS}


def _places(states: Array) -> pd.DataFrame:
    return pd.DataFrame({"position": states[:, 0], "angle": np.degrees(states[:, 2])})


def _runs_off(attempt: Attempt) -> bool:
    return bool(abs(attempt.episode.states[-1, 0]) > TRACK)


def _outcome(attempt: Attempt, step: int) -> str:
    """Say how the attempt stands at this step."""
    if step < attempt.steps or not attempt.episode.terminated:
        return f"still up at step {min(step, attempt.steps)}"
    failure = "runs off" if _runs_off(attempt) else "falls"
    return f"{failure} at step {attempt.steps}"


def _poles_figure(drawn: dict[str, Attempt], step: int) -> Figure:
    carts, headings = [], []
    for row, (name, attempt) in enumerate(drawn.items()):
        moments = np.maximum(min(step, attempt.steps) - np.array(TRAIL), 0)
        places = _places(attempt.episode.states[moments])
        carts.append(places.assign(series=name, row=row, now=np.equal(TRAIL, 0)))
        headings.append(f"{name.capitalize()}: {_outcome(attempt, step)}")
    figure = poles_chart().fill(
        carts=pd.concat(carts), headings=pd.DataFrame({"row": [0, 1], "text": headings})
    )
    alt = f"Two carts, each with a pole. {'. '.join(headings)}."
    return replace(figure, alt=alt).headed(headings=None, row=None)


def _log_figure(found: Balance, drawn: dict[str, Attempt], step: int) -> Figure:
    """Draw the cart's two coordinates if the cart with no penalty runs off, and otherwise the pole's."""
    of_cart = _runs_off(drawn[PLAIN])
    across, up = (
        ("cart's position", "cart's speed") if of_cart else ("pole's angle (°)", "its turning speed (°/s)")
    )

    def plane(states: Array) -> pd.DataFrame:
        return pd.DataFrame(states[:, :2] if of_cart else np.degrees(states[:, 2:]), columns=["x", "y"])

    paths = {name: plane(attempt.episode.states[: step + 1]) for name, attempt in drawn.items()}
    outside = paths[PLAIN].iloc[np.flatnonzero(drawn[PLAIN].outside[: step + 1])]
    every_state = np.vstack([found.log.states, *(attempt.episode.states for attempt in drawn.values())])
    reach = 1.05 * np.abs(every_state).max(axis=0)
    figure = log_chart(across, up).fill(
        dots=plane(found.log.states[:: ROWS // DOTS]).assign(series=LOG),
        paths=pd.concat(path.assign(series=name, step=path.index) for name, path in paths.items()),
        outside=outside,
        departure=outside[:1],
        corners=plane(np.array([-reach, reach])),
    )
    return figure.headed(x=across, y=up, corners=None)


def widths_figure(results: Results) -> Figure:
    """Return the width at each step of the two episodes that are drawn, and the edge of the data."""
    lines: dict[Series, Line] = {
        Series(name, POLE_COLOURS[name]): (range(attempt.steps), attempt.widths)
        for name, attempt in _drawn(results).items()
    }
    lines[Series("edge of the data", GREY, DASHED)] = (0, TIME_LIMIT), results[PLAIN].edge
    return series_figure(lines, Scale("step", "step"), Scale("width", "width"), columns=3)


def _numbers(name: str, found: Balance) -> Numbers:
    return {
        f"{name}_return": whole(sum(attempt.steps for attempt in found.attempts) / len(found.attempts)),
        f"{name}_outside": share(np.concatenate([attempt.outside for attempt in found.attempts]).mean()),
    }


def _story(attempt: Attempt, step: int) -> str:
    """Say what the policy with no penalty has done up to this step."""
    outcome = _outcome(attempt, step)
    if outcome.startswith("still"):
        outcome = f"is {outcome}"
    if attempt.departure is None or attempt.departure > step:
        return f"stays within the data, and {outcome}"
    return f"first leaves the data at step {attempt.departure}, and {outcome}"


def _caption(found: Balance) -> Caption:
    return Caption(
        f"A cart is pushed left or right to keep a pole up. It *falls* once it leans {LIMIT}°, the cart "
        f"must not *run off* the track, and {TIME_LIMIT} steps are a full score. Both networks learn only "
        f"from a *log*: {ROWS:,} recorded steps of a good controller that pushes at random "
        f"{RANDOM_SHARE:.0%} of the time. This log shows a failure in **{int(found.log.terminated.sum())}** "
        "of them, so it says little about what leads to one. **The width is how little the log says about "
        "a push in a state**, and the penalty makes such pushes look worse. A thick dot is a step outside "
        f"the data: its width is above that of {COVERED_SHARE:.0%} of the log's own. The map shows two of a "
        f"state's four numbers, so such a step can lie among the grey dots, which are {DOTS:,} of the log's "
        f"steps. Of {EPISODES} starts, the one drawn gives the median result with no penalty."
    )


def scene(values: Values, results: Results) -> Scene:
    """Return the two poles at the chosen step, beside their paths through the log."""
    plain, careful, drawn = results[PLAIN], results[CAREFUL], _drawn(results)
    first_end, last_end = sorted(attempt.steps for attempt in drawn.values())
    step = last_end if values[STEP] == END else min(values[STEP], last_end)
    stops = np.union1d(np.linspace(0, first_end, 21).round(), np.linspace(first_end, last_end, 9).round())
    numbers = {**_numbers("plain", plain), **_numbers("careful", careful)}
    verdict = compare(*([attempt.steps for attempt in found.attempts] for found in (careful, plain)))
    headline = VERDICTS[verdict] if values[PENALTY] else "At a penalty of 0 the two networks are the same."
    return Scene(
        {
            "the two poles": _poles_figure(drawn, step),
            "their paths through the log": _log_figure(plain, drawn, step),
        },
        f"**{headline}** With it, {EPISODES} tries last **{numbers['careful_return']}** steps on average, "
        f"and without it **{numbers['plain_return']}** (measured). The upper pole "
        f"{_story(drawn[PLAIN], step)}.",
        numbers=numbers,
        height=345,
        timeline=Timeline(STEP, stops.astype(int).tolist(), SEED, replay=True),
        below=[_caption(plain)],
        extra={"the width along the way": widths_figure(results)},
    )
