"""The Steer view: a voyage sailed by hand, beside the best one."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pages.lessons.basics import GAMMA, LEG_STEPS, MOST_LEGS, START, VOYAGE, charts
from pages.lessons.basics.sea import HEIGHT, harbours, hundredths, problem
from pages.settings import Values
from pages.ui.charts.figure import Figure, Pick
from pages.ui.scene import Link, Numbers, Scene, reading, whole
from core.continuous.experiments.basics import Voyage, best_voyage, held_return, sail
from core.continuous.problems.problem import Problem

STEPS = LEG_STEPS * MOST_LEGS
EXPLANATION = (
    f"**Press a direction, or a harbour, to sail {LEG_STEPS} steps towards it.** Where the boat is, is its "
    "**state**. The harbour that it steers for is its **action**. Every step pays a **reward**: the nearer "
    "that harbour, the more of its full pay. The **discount** γ makes later rewards count less. "
    "Move γ, and watch the best voyage change."
)


def _sea_figure(sea: Problem, legs: tuple[int, ...], own: Voyage, best: Voyage) -> Figure:
    def path(states: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"step": range(len(states)), "s1": states[:, 0], "s2": states[:, 1]})

    one_leg_on = [VOYAGE.write((*legs, action)[:MOST_LEGS]) for action in range(sea.actions)]
    figure = charts.voyages(sea.names).fill(
        harbours=harbours(sea).assign(voyage=one_leg_on),
        best=path(best.states[: STEPS + 1]),
        sailed=path(own.states).assign(action=[*(sea.names[action] for action in own.actions), ""]),
    )
    alt = f"A square sea with a harbour in each corner. The best voyage ends {sea.names[best.actions[-1]]}."
    return replace(figure, alt=alt, picks=(Pick(charts.HARBOUR, "voyage", VOYAGE),)).headed(voyage=None)


def _sums_figure(sea: Problem, own: Voyage, best: Voyage, numbers: Numbers) -> Figure:
    totals = [
        ("best", best.returns[-1], f"best return: {numbers['best_return']}"),
        ("own", own.returns[-1], f"yours so far: {numbers['return']}"),
    ]
    figure = charts.sums(sea.names, STEPS).fill(
        rewards=pd.DataFrame(
            {
                "step": np.arange(len(own.actions)),
                "action": pd.array([sea.names[action] for action in own.actions], dtype="string"),
                "reward": own.rewards,
                "before": own.returns[:-1],
                "after": own.returns[1:],
            }
        ),
        best=pd.DataFrame({"step": range(STEPS + 1), "total": best.returns[: STEPS + 1]}),
        totals=pd.DataFrame(totals, columns=["whose", "total", "text"]),
    )
    return replace(figure, alt="Each step's discounted reward is stacked on those before, up to the return.")


def _takeaway(own: Voyage, harbour: str, numbers: Numbers) -> str:
    gamma, best = numbers["gamma"], numbers["best_return"]
    if not len(own.actions):
        return (
            f"Every step pays a reward, and counts γ = {gamma} times as much as the step before. The total "
            f"is the **return**. From here, the best voyage ends **{harbour}**, with a return of **{best}**."
        )
    first, second, third = (hundredths(reward) for reward in own.rewards[:3])
    added = (
        f"Your rewards add up to a **return** of {first} + {gamma} × {second} + {gamma}² × {third} + … = "
        f"**{numbers['return']}** in {numbers['steps']} steps. Holding this course for ever makes it "
        f"**{numbers['held_return']}**"
    )
    if numbers["held_return"].text == best.text:
        return f"{added}, as much as the best voyage, which ends **{harbour}**."
    return f"{added}. The best voyage ends **{harbour}**, with **{best}**."


def scene(values: Values) -> Scene:
    """Return the two voyages on the sea, beside their rewards as they add up."""
    sea, legs = problem(values), values[VOYAGE]
    actions = tuple(action for action in legs for _ in range(LEG_STEPS))
    own, best = sail(sea, START, actions), best_voyage(sea, START, STEPS)
    harbour = harbours(sea).iloc[best.actions[-1]]
    numbers = {
        "gamma": reading(values[GAMMA], 5),
        "steps": whole(len(actions)),
        "return": hundredths(own.returns[-1]),
        "held_return": hundredths(held_return(sea, START, actions)),
        "best_return": hundredths(best.returns[-1]),
        "best_pays": reading(harbour["pays"]),
    }
    return Scene(
        {
            "the voyages": _sea_figure(sea, legs, own, best),
            "the return": _sums_figure(sea, own, best, numbers),
        },
        _takeaway(own, harbour["action"], numbers),
        numbers=numbers,
        height=HEIGHT,
        below=[EXPLANATION, Link("basics", "How is the best voyage found?", {"basics_view": "backup"})],
    )
