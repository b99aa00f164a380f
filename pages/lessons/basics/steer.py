"""The Steer view: a voyage sailed by hand, beside the best one."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pages.lessons.basics import GAMMA, LEG_STEPS, MOST_LEGS, START, VOYAGE, charts
from pages.lessons.basics.sea import HEIGHT, harbours, hundredths, problem
from pages.settings import Values
from pages.ui.charts.figure import Figure, Pick
from pages.ui.scene import Numbers, Scene, reading, whole
from core.continuous.experiments.basics import Voyage, best_voyage, held_return, sail
from core.continuous.problems.problem import Problem
from core.continuous.problems.states import Array

STEPS = LEG_STEPS * MOST_LEGS
EXPLANATION = (
    f"**Press a direction, or a harbour, to sail {LEG_STEPS} steps towards it.** The boat's position is its "
    "**state**, and the harbour that it steers for is its **action**. Each step's **reward** is a share of "
    "that harbour's pay, which grows as the boat comes nearer. The **discount** γ makes later rewards count "
    "less: move it, and watch the best voyage change. The next view, *Back up*, shows how to find it."
)


def _sea_figure(sea: Problem, legs: tuple[int, ...], own: Voyage, best: Voyage) -> Figure:
    def path(states: Array) -> pd.DataFrame:
        return pd.DataFrame({"step": range(len(states)), "s1": states[:, 0], "s2": states[:, 1]})

    one_leg_on = [VOYAGE.write((*legs, action)[:MOST_LEGS]) for action in range(sea.actions)]
    figure = charts.voyages(sea.names).fill(
        harbours=harbours(sea).assign(voyage=one_leg_on),
        best=path(best.states[: STEPS + 1]),
        sailed=path(own.states).assign(action=[*(sea.names[action] for action in own.actions), ""]),
    )
    alt = f"A square sea with a harbour in each corner. The best voyage goes {sea.names[best.actions[-1]]}."
    return replace(figure, alt=alt, picks=(Pick(charts.HARBOUR, "voyage", VOYAGE),)).headed(voyage=None)


def _sums_figure(sea: Problem, own: Voyage, best: Voyage, numbers: Numbers) -> Figure:
    is_near_zero = bool(own.returns[-1] < 0.2 * best.returns[-1])
    totals = [
        ("best", best.returns[-1], f"best, sailing for ever: {numbers['best_return']}", True),
        ("own", own.returns[-1], f"yours so far: {numbers['return']}", is_near_zero),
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
        totals=pd.DataFrame(totals, columns=["whose", "total", "text", "above"]),
    )
    return replace(figure, alt="Each step's discounted reward is stacked on those before, up to the return.")


def _takeaway(sea: Problem, own: Voyage, harbour: str, numbers: Numbers) -> str:
    gamma, best = numbers["gamma"], numbers["best_return"]
    if not len(own.actions):
        return (
            "Each step towards a harbour earns a **reward**, which is larger close to it. Each step counts "
            f"γ = {gamma} times as much as the one before, and the total is the **return**. The best voyage "
            f"goes **{harbour}**, and returns **{best}**."
        )
    first, second, third = (hundredths(reward) for reward in own.rewards[:3])
    added = (
        f"In {numbers['steps']} steps, your rewards add up to a **return** of {first} + {gamma} × {second} + "
        f"{gamma}² × {third} + … = **{numbers['return']}**. Keep steering {sea.names[own.actions[-1]]} for "
        f"ever, and it reaches **{numbers['held_return']}**"
    )
    if numbers["held_return"].text == best.text:
        return f"{added}. That matches the best voyage, which goes **{harbour}**."
    return f"{added}. The best voyage goes **{harbour}**, and returns **{best}**."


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
        _takeaway(sea, own, harbour["action"], numbers),
        numbers=numbers,
        height=HEIGHT,
        below=[EXPLANATION],
    )
