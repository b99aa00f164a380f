"""The Bellman rank page: the lock, and its error matrix as a product."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pages.jobs.door import queued, result
from pages.jobs.queue import Task
from pages.kit.charts.encodings import GREEN
from pages.kit.charts.figure import Figure
from pages.kit.cures import affordable
from pages.kit.episodic import settings as shared
from pages.kit.settings import Values
from pages.kit.stage import Scene
from pages.kit.text import percent
from pages.lessons.bellman_rank.charts import MOVES, lock_chart, picture, product_chart, spectrum_chart
from pages.lessons.bellman_rank.settings import KIND, RANK_VIEW
from core.episodic.arrays import Floats
from core.episodic.error_factors import bellman_error_factors, factors_cost
from core.episodic.worlds.lock import Lock, best_route, random_reach


def _product(w: Floats, v: Floats, steering: int) -> Figure:
    """ε = w × v. Where the inner size is small it is drawn to scale, so that thin factors look thin.

    The first `steering` rows are few but hold most of the structure, so they get half of the height.
    """
    size, inner = w.shape
    w = np.repeat(
        w, np.where(np.arange(size) < steering, max(1, round(size / max(steering, 1)) - 1), 1), axis=0
    )
    thickness = min(max(inner / size, 0.08), 0.55)
    side, top, bottom = 0.86 / (2 + thickness), 0.1, 0.8
    w_left, v_left, middle = side + 0.07, 1 - side, (top + bottom) / 2
    w_right, half = w_left + side * thickness, thickness * (bottom - top) / 2
    blocks = [
        (0, side, top, bottom, picture(w @ v.T)),
        (w_left, w_right, top, bottom, picture(w, GREEN)),
        (v_left, 1, middle - half, middle + half, picture(v.T)),
    ]
    w_centre, v_centre = (w_left + w_right) / 2, 1 - side / 2
    labels = [
        (side / 2, 0.04, f"{size} × {size}"),
        (side / 2, 0.87, "Bellman error of\neach hypothesis f"),
        (side + 0.035, middle, "="),
        (w_centre, 0.04, f"{size} × {inner}"),
        (w_centre, 0.87, "w: where\nπ goes"),
        (w_right + 0.035, middle, "×"),
        (v_centre, middle - half - 0.06, f"{inner} × {size}"),
        (v_centre, middle + half + 0.07, "v: f's error there"),
    ]
    return product_chart(2 * steering <= size).fill(
        blocks=pd.DataFrame(blocks, columns=["left", "right", "top", "bottom", "picture"]),
        labels=pd.DataFrame(labels, columns=["x", "y", "text"]),
    )


@queued(lambda lock, step, kind: factors_cost(lock))
def _matrix_scene(lock: Lock, step: int, kind: str) -> Scene:
    factors = bellman_error_factors(lock, step=step, kind=kind)
    by_table = lock.hypotheses.table_of.argsort(kind="stable")
    rank = factors.rank
    shown = factors.singular_values[: max(12, 2 * rank)]
    spectrum = spectrum_chart().fill(
        spectrum=pd.DataFrame({"index": np.arange(1, len(shown) + 1), "singular_value": shown}),
        rank=pd.DataFrame({"rank": [rank], "text": [f"rank {rank}"]}),
    )
    product = _product(factors.w[factors.policy_order()], factors.v[by_table], int(factors.steering.sum()))
    figures = {
        "error matrix": replace(product, numbers=partial(_matrix_table, factors.matrix)),
        "singular values": spectrum,
    }
    return Scene(figures, _matrix_takeaway(lock, step, kind, rank), widths=(7, 3))


def _matrix_table(matrix: Floats) -> pd.DataFrame:
    return pd.DataFrame(matrix).add_prefix("hypothesis_").reset_index(names="policy")


def _matrix_takeaway(lock: Lock, step: int, kind: str, rank: int) -> str:
    if kind == "Q":
        why = "π also picks the action, so its codebook can matter as well as its lane."
    elif rank > lock.rank:
        why = "The leak lets the last action tilt the observation, so the lane no longer sums up the past."
    elif rank < lock.rank:
        why = "At this step the policies and their errors don't yet tell all the lanes apart."
    elif lock.leak:
        why = "The leak does not raise it here."
    else:
        why = "All that matters of a policy is which lane it reaches, so S plays no part."
    return (
        f"With {lock.observations:,} observations and {lock.rank} lanes, the {kind}-type errors at step "
        f"{step} have **rank {rank}** (measured on the exact matrix). {why}"
    )


def _lock_figure(lock: Lock) -> Figure:
    reach, route, pit, last = random_reach(lock), best_route(lock), lock.rank, lock.horizon - 1
    states = [(int(step), int(lane), reach[step, lane]) for step, lane in np.argwhere(reach)]
    moves = [(step, route[step], step + 1, route[step + 1], MOVES[1]) for step in range(last)]
    for step, lane, _ in states:
        if step < last:
            moves.append((step, lane, step + 1, pit, MOVES[2]))
        if step < last and lane != pit:
            moves += [(step, lane, step + 1, to, MOVES[0]) for to in (lane, (lane + lock.jumps[step]) % pit)]
    paid = lock.payouts[lock.hypotheses.table_of[lock.optimal_index]]
    # With many lanes there is room to label only the prize and one that is far from it.
    labelled = range(pit) if pit <= 8 else (lock.prize_lane, (lock.prize_lane + pit // 2) % (pit - 1))
    payouts = [(last, lane, f"pays {paid[lane]:g}" + " ★" * (lane == lock.prize_lane)) for lane in labelled]
    return lock_chart(lock.rank, lock.horizon).fill(
        moves=pd.DataFrame(moves, columns=["step", "lane", "next_step", "next_lane", "move"]),
        states=pd.DataFrame(states, columns=["step", "lane", "random_play_chance"]),
        payouts=pd.DataFrame([*payouts, (last, pit, "pays 0")], columns=["step", "lane", "text"]),
    )


def _lock_takeaway(lock: Lock) -> str:
    reach = random_reach(lock)[-1]
    return (
        f"Random play ends in the pit in **{percent(reach[-1])}** of episodes, and reaches the prize lane "
        f"once in **{1 / reach[lock.prize_lane]:,.0f}** (computed exactly). Nobody hands this learner "
        "uniform samples: it sees only the places that it steers to."
    )


@queued(factors_cost)
def _lock_scene(lock: Lock) -> Scene:
    return Scene({"the lock": _lock_figure(lock)}, _lock_takeaway(lock))


def _task(values: Values) -> Task[Scene]:
    lock = shared.lock(values)
    if values[RANK_VIEW] == "lock":
        return _lock_scene.task(lock)
    return _matrix_scene.task(lock, shared.step(values), values[KIND])


def task(values: Values) -> Task[Scene]:
    return affordable(_task, values, (shared.OBSERVATIONS, shared.RANK, shared.LEAK))


def scene(values: Values) -> Scene:
    return result(task(values))


def prepare(values: Values) -> list[Task[Any]]:
    return [task(values)]
