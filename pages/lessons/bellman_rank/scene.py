"""The Bellman rank page's first screen: the lock to play, one guess, or the error matrix as a product."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from pages.jobs.queue import Task
from pages.jobs.run_task import Results, Tasks, as_task
from pages.jobs.suggestions import affordable
from pages.lessons.bellman_rank import KIND, RANK_VIEW, by_hand, guess, moves, one_guess
from pages.lessons.bellman_rank.charts import picture, product_chart, spectrum_chart
from pages.settings import Values
from pages.topics.lock import settings as shared
from pages.ui.charts.encodings import GREEN
from pages.ui.charts.figure import Figure
from pages.ui.scene import Scene, whole
from core.episodic.arrays import Floats
from core.episodic.worlds.lock import Lock

CAPTION = (
    "Each column of the square table is a guess, and each row is a *policy*: a way of playing. A cell holds "
    "the guess's Bellman error, averaged over where the policy leads. The table is the product of the two "
    "others. Its *rank* is the fewest rows that can be mixed to give all the rest, and equals the number of "
    "its singular values that are not 0. A low rank means that a few policies can test every guess."
)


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
        (side / 2, 0.87, "errors: a column\nfor each guess"),
        (side + 0.035, middle, "="),
        (w_centre, 0.04, f"{size} × {inner}"),
        (w_centre, 0.87, "w: where\nit leads"),
        (w_right + 0.035, middle, "×"),
        (v_centre, middle - half - 0.06, f"{inner} × {size}"),
        (v_centre, middle + half + 0.07, "v: each guess's\nerror there"),
    ]
    placed = pd.DataFrame(blocks, columns=["left", "right", "top", "bottom", "picture"])
    return product_chart().fill(
        blocks=placed.assign(halves=2 * steering <= size),
        labels=pd.DataFrame(labels, columns=["x", "y", "text"]),
    )


@as_task(lambda lock, step, kind: lock.factors_cost())
def _matrix_scene(lock: Lock, step: int, kind: str) -> Scene:
    factors = lock.error_factors(step=step, kind=kind)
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
    takeaway = _matrix_takeaway(lock, step, kind, rank)
    numbers = {"rank": whole(rank), "guesses": whole(lock.class_size)}
    return Scene(figures, takeaway, widths=(7, 3), numbers=numbers, below=[CAPTION])


def _matrix_table(matrix: Floats) -> pd.DataFrame:
    return pd.DataFrame(matrix).add_prefix("hypothesis_").reset_index(names="policy")


def _matrix_takeaway(lock: Lock, step: int, kind: str, rank: int) -> str:
    if kind == "Q":
        why = "Here the policy also picks the action, so more than its lane can matter."
    elif rank > lock.rank:
        why = "The leak lets the last action tilt the observation, so the lane no longer sums up the past."
    elif rank < lock.rank:
        why = "At this step the policies and their errors don't yet tell all the lanes apart."
    elif lock.leak:
        why = "The leak does not raise it here."
    else:
        why = "**A way of playing matters only through the lane that it reaches.**"
    errors = "Q-type errors" if kind == "Q" else "Bellman errors"
    return (
        f"{why} With {lock.observations:,} observations and {lock.rank} lanes, the {errors} at "
        f"step {step} have **rank {rank}** (measured)."
    )


def _task(values: Values) -> Task[Scene]:
    lock = shared.lock(values)
    if values[RANK_VIEW] == "lock":
        return by_hand.scene(lock, tuple(moves(values)), values[shared.RUN_SEED])
    if values[RANK_VIEW] == "guess":
        return one_guess.scene(lock, guess(values))
    return _matrix_scene(lock, shared.step(values), values[KIND])


def view_task(values: Values) -> Task[Scene]:
    """Return the task that makes the chosen view's whole scene, or refuse it if it is past the budget."""
    return affordable(_task, values, (shared.OBSERVATIONS, shared.RANK, shared.LEAK))


def tasks(values: Values) -> Tasks:
    """Return the page's one task. A large lock is slow even to draw, so the task makes the figures too."""
    return {"view": view_task(values)}


def scene(values: Values, results: Results) -> Scene:
    """Return the scene that the task made."""
    made: Scene = results["view"]
    return made
