"""A fleet that sails by the best policy. In the browser, each beat advances the signal `tick`."""

from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from pages.jobs.run_task import as_task
from pages.settings import Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.maps import BOAT
from pages.ui.charts.clock import BEAT, animated
from pages.ui.charts.encodings import action_colour, source
from pages.ui.charts.figure import INK, Figure, template
from core.cache import remember
from core.continuous.problems.problem import Problem
from core.continuous.solutions.optimal import optimal_q, optimal_q_cost
from core.continuous.solutions.policies import rollouts

BOATS, DECISIONS, FRAMES = 9, 32, 3
"""There are FRAMES pictures from one decision to the next."""


def _sea() -> Problem:
    return shared.problem(Values({shared.SCENARIO: "harbours", shared.DT: 0.075}))


@template
def _chart(names: tuple[str, ...]) -> dict[str, Any]:
    """Tables: harbours (s1, s2, action, text) and boats (boat, frame, s1, s2, action)."""
    x = alt.X("s1:Q", scale=alt.Scale(domain=[-0.06, 1.06], nice=False), axis=None)
    y = alt.Y("s2:Q", scale=alt.Scale(domain=[-0.16, 1.16], nice=False), axis=None)
    colour = action_colour(names, legend=False)
    harbours, boats = (source(name).encode(x=x, y=y) for name in ("harbours", "boats"))
    spec = alt.layer(
        harbours.mark_circle(size=2600, opacity=0.45, tooltip=False).encode(color=colour),
        harbours.mark_text(
            align=alt.ExprRef("datum.s1 < 0.5 ? 'left' : 'right'"),
            dx=alt.ExprRef("datum.s1 < 0.5 ? 32 : -32"),
            dy=alt.ExprRef("datum.s2 < 0.5 ? 20 : -20"),
            tooltip=False,
        ).encode(text="text:N"),
        boats.transform_filter("datum.frame <= tick")
        .mark_line(color=INK, opacity=0.25, strokeWidth=1.5)
        .encode(order="frame:Q", detail="boat:N"),
        boats.transform_filter("datum.frame == tick")
        .mark_point(
            shape=BOAT, size=700, filled=True, opacity=1, stroke=INK, strokeWidth=1, tooltip=False, aria=False
        )
        .encode(color=colour),
        view=alt.ViewBackground(fill="#1f84c41c", cornerRadius=8),
    ).to_dict(validate=False)
    last = DECISIONS * FRAMES - 1
    tick = {"name": "tick", "value": 0, "on": [{"events": BEAT, "update": f"min(tick + 1, {last})"}]}
    return animated(spec, [tick], playing=f"tick < {last}")


@as_task(lambda seed: optimal_q_cost(_sea()))
@remember  # For a new server, where each visitor computes it in place of the worker.
def fleet(seed: int) -> Figure:
    """Return the moving picture of nine boats, whose starting places `seed` draws."""
    sea = _sea()
    squares = np.array([divmod(boat, 3) for boat in range(BOATS)])
    starts = 0.08 + 0.28 * (squares + np.random.default_rng(seed).uniform(0.15, 0.85, squares.shape))
    sailed = rollouts(sea, optimal_q(sea), starts, steps=DECISIONS)
    between = replace(sea, dt=sea.dt / FRAMES)
    rows, states = [], starts
    for frame in range(DECISIONS * FRAMES):
        actions = sailed.actions[frame // FRAMES]
        rows += [(boat, frame, *states[boat], sea.names[action]) for boat, action in enumerate(actions)]
        states = between.next_states(states)[range(BOATS), actions]
    pays = sea.rewards(sea.homes).diagonal()
    harbours = [
        (*home, name, f"pays {paid:.2g}") for home, name, paid in zip(sea.homes, sea.names, pays, strict=True)
    ]
    figure = _chart(sea.names).fill(
        harbours=pd.DataFrame(harbours, columns=["s1", "s2", "action", "text"]),
        boats=pd.DataFrame(rows, columns=["boat", "frame", "s1", "s2", "action"]),
    )
    return replace(
        figure, alt="Nine boats sail from random places on a square sea to the harbours in its corners."
    )
