"""One guess at what the lock's lanes pay, and its Bellman error in each lane."""

import numpy as np
import pandas as pd

from pages.jobs.run_task import as_task
from pages.lessons.bellman_rank.charts import guess_chart
from pages.ui.scene import Numbers, Scene, reading
from core.cost import Cost
from core.episodic.by_hand import last_step
from core.episodic.worlds.lock import Lock

EXPLANATION = (
    "A learner does not know which lane has the prize, so it guesses what each lane pays.\n\n"
    "It tests a guess by playing. The guess's **Bellman error** is what it predicts, minus what follows on "
    "average. At the last step, what follows is the lane's pay.\n\n"
    "Move the slider to find the guess that has no error."
)
CAPTION = (
    "At an earlier step, what follows is that step's reward plus the guess's own prediction one step later. "
    "A player finds only the error of the lane that it reaches, so the error that a learner measures depends "
    "on how it plays. The next view tries every guess with many ways of playing."
)


def _signed(error: float) -> str:
    return f"{error:+g}".replace("-", "−") if error else "0"


def _takeaway(number: int, lane: int, wrong: int, lanes: int, numbers: Numbers) -> str:
    if not wrong:
        return (
            f"**Guess {number} is right, so its Bellman error is 0 in every lane.** It predicts "
            f"{numbers['predicted']} in lane {lane}, and that is what the lane pays (computed exactly)."
        )
    return (
        f"**Guess {number} is wrong in {wrong} of the {lanes} lanes.** It predicts {numbers['predicted']} in "
        f"lane {lane}, which pays {numbers['paid']}. Its Bellman error there is the difference, "
        f"**{numbers['error']}** (computed exactly)."
    )


@as_task(lambda lock, number: Cost(0.01, 1, "the lanes"))
def scene(lock: Lock, number: int) -> Scene:
    """Return guess `number`, counted from 1, beside what each lane pays at the last step."""
    found = last_step(lock, number - 1)
    errors = found.errors.round(9)
    lane = int(np.abs(errors).argmax()) if errors.any() else lock.prize_lane
    numbers = {
        "predicted": reading(found.predicted[lane]),
        "paid": reading(found.paid[lane]),
        "error": reading(errors[lane]),
    }
    lanes = pd.DataFrame(
        {
            "lane": range(lock.rank),
            "predicted": found.predicted,
            "paid": found.paid,
            "error": errors,
            "text": [f"error {_signed(error)}" for error in errors],
        }
    )
    return Scene(
        {"one guess": guess_chart().fill(lanes=lanes).headed(text=None)},
        _takeaway(number, lane, int(np.count_nonzero(errors)), lock.rank, numbers),
        numbers=numbers,
        aside=[EXPLANATION],
        below=[CAPTION],
    )
