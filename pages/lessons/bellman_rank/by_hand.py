"""The lock, with the visitor's own episode on it: first its rules, and after a move its codebooks."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pages.jobs.run_task import as_task
from pages.lessons.bellman_rank.charts import MOVES, OUTCOMES, codebook_chart, lock_chart, observation_chart
from pages.ui.charts.figure import Figure
from pages.ui.scene import Numbers, Pictures, Scene, reading, share, whole
from pages.ui.text import counted
from core.episodic.by_hand import FALL, Walk, outcome, walk
from core.episodic.worlds.lock import CODEBOOKS, Lock, best_route, random_reach
from core.evidence import compare

SHOWN = 10
"""The most observations in a row of the picture."""
SELDOM = 10
"""What happens clearly less than once in this many episodes happens seldom."""
CODEBOOK_CAPTION = (
    f"A *codebook* says what each action does at every observation. One of these {CODEBOOKS} is true, and a "
    "learner must find out which. The rows that your moves have proved wrong are faint. A fall before the "
    "last step pays a little, which can tempt a learner to stop looking."
)


def _lock_figure(lock: Lock, lanes: list[int]) -> Figure:
    reach, route, pit, last = random_reach(lock), best_route(lock), lock.rank, lock.horizon - 1
    states = [(int(step), int(lane), reach[step, lane]) for step, lane in np.argwhere(reach)]
    moves = [(step, route[step], step + 1, route[step + 1], MOVES[1]) for step in range(last)]
    for step, lane, _ in states:
        if step < last:
            moves.append((step, lane, step + 1, pit, MOVES[2]))
        if step < last and lane != pit:
            moves += [(step, lane, step + 1, to, MOVES[0]) for to in (lane, (lane + lock.jumps[step]) % pit)]
    paid = lock.payouts[lock.hypotheses.table_of[lock.optimal_index]]
    # With many lanes only two labels fit: the prize's, and one that is far from it.
    labelled = range(pit) if pit <= 8 else (lock.prize_lane, (lock.prize_lane + pit // 2) % (pit - 1))
    texts = {lane: f"pays {paid[lane]:g}" for lane in labelled}
    texts[lock.prize_lane] += " ★"
    payouts = [(last, lane, text) for lane, text in texts.items()]
    steps = np.minimum(range(len(lanes)), last)  # A fall at the last step goes straight down.
    return lock_chart(lock.horizon).fill(
        moves=pd.DataFrame(moves, columns=["step", "lane", "next_step", "next_lane", "move"]),
        states=pd.DataFrame(states, columns=["step", "lane", "random_play_chance"]),
        you=pd.DataFrame({"step": steps, "lane": lanes, "left": range(len(lanes))[::-1]}),
        payouts=pd.DataFrame([*payouts, (last, pit, "pays 0")], columns=["step", "lane", "text"]),
    )


def _observation_figure(lock: Lock, seen: int) -> Figure:
    """The observations of the lane that is being visited, up to a hundred around the one seen."""
    if seen == lock.observations:
        title, own = "The pit has one observation", [seen]
    else:
        own = list(range(seen % lock.rank, lock.observations, lock.rank))
        title = f"Lane {seen % lock.rank} has {counted(len(own), 'observation')}"
    first = own.index(seen) // SHOWN**2 * SHOWN**2
    own = own[first : first + SHOWN**2]
    across = int(np.ceil(np.sqrt(len(own))))
    cells = [(place % across, place // across, one, one == seen) for place, one in enumerate(own)]
    subtitle = f"you see no. {seen:,}"
    table = pd.DataFrame(cells, columns=["column", "row", "observation", "seen"])
    figure = observation_chart().fill(cells=table.assign(title=f"{title}|{subtitle}"))
    return replace(figure, alt=f"{title}, and {subtitle}.").headed(title=None)


def _codebook_figure(lock: Lock, played: Walk) -> Figure:
    step = len(played.observations) - 1 - (played.observations[-1] == lock.observations)
    seen = played.observations[step]
    cells = [
        (book + 1, action + 1, OUTCOMES[outcome(lock, book, step, seen, action)], played.possible[book])
        for book in range(CODEBOOKS)
        for action in range(lock.actions)
    ]
    title = f"What actions do at observation {seen:,}"
    table = pd.DataFrame(cells, columns=["codebook", "action", "says", "possible"])
    figure = codebook_chart().fill(cells=table.assign(title=title))
    return replace(figure, alt=f"{title}, by each codebook.").headed(title=None)


def _rules(lock: Lock, seen: int) -> str:
    return (
        f"This game is a combination lock. One try, called an **episode**, takes {lock.horizon} steps. You "
        "start in lane 0, and the lane with the star pays most.\n\n"
        f"At each step you pick one of {lock.actions} actions. One keeps your lane, one jumps to another, "
        "and any other drops you into the pit.\n\n"
        "Which is which depends on a number that you are shown, the **observation**. There are "
        f"{lock.observations:,}, and each belongs to one lane. You now see number {seen:,}. Try an action."
    )


def _takeaway(lock: Lock, played: Walk, numbers: Numbers) -> str:
    left = f"Your moves rule out **{played.possible.count(False)} of the {CODEBOOKS}** codebooks."
    if not played.outcomes:
        luck = "seldom opens" if compare(numbers["odds"].value, SELDOM) == "higher" else "can open"
        return (
            f"**Luck {luck} this lock.** A player who acts at random is in the pit by the last step in "
            f"**{numbers['pit']}** of tries, and reaches the star once in **{numbers['odds']}** "
            "(computed exactly)."
        )
    if "earned" not in numbers:
        seen = played.observations[-1]
        move = ("stayed in", "jumped to")[played.outcomes[-1]]
        return f"**You {move} lane {seen % lock.rank}**, and now see observation {seen:,}. {left}"
    ending = "You fell into the pit" if FALL in played.outcomes else "You got through"
    return (
        f"**{ending}.** That pays **{numbers['earned']}** on average, and the best route pays "
        f"{lock.best_return:g}. {left}"
    )


@as_task(lambda lock, moves, seed: lock.factors_cost())
def scene(lock: Lock, moves: tuple[int, ...], seed: int) -> Scene:
    """Return the lock after the visitor's `moves`. `seed` draws the observations."""
    played, reach = walk(lock, moves, seed), random_reach(lock)[-1]
    odds = 1 / reach[lock.prize_lane]
    numbers = {"pit": share(reach[-1]), "odds": whole(odds) if odds >= 10 else reading(odds, 2)}
    if len(played.outcomes) == lock.horizon or FALL in played.outcomes:
        numbers["earned"] = reading(played.earned)
    codebooks = {"the codebooks": _codebook_figure(lock, played)}
    return Scene(
        {"the lock": _lock_figure(lock, lock.hypotheses.lanes[played.observations].tolist())},
        _takeaway(lock, played, numbers),
        numbers=numbers,
        aside=[Pictures(codebooks) if moves else _rules(lock, played.observations[0])],
        below=[CODEBOOK_CAPTION] if moves else [],
        extra={"an observation": _observation_figure(lock, played.observations[-1]), **codebooks},
    )
