"""When does a huge MDP act like a small one?"""

from typing import Any

from pages.lessons import Page
from pages.settings import Choice, InUse, Name, Number, OpenTab, Setting, Settings, Values
from pages.settings.session import PRESENT
from pages.topics.lock import settings as shared
from pages.topics.lock.settings import LOCK

RANK_VIEW = Choice(
    "rank_view",
    "View",
    "lock",
    {"lock": "1. The lock", "guess": "2. One guess", "matrix": "3. Every guess"},
    left_out="matrix",
)
GUESS = Number("rank_guess", "Guess number", 1, range(1, 2 * shared.RANK.stops[-1] + 2))
KIND = Choice(
    "kind",
    "Type of error",
    "V",
    {"V": "V-type: the guess acts", "Q": "Q-type: the policy acts"},
    help="Who picks the action at the step where the error is measured.",
)
MOVES_PLAYED = Name("lock_moves", "Moves played", "", reset_by=shared.SETTINGS)
"""A digit for each move: its action, counted from 1."""
TAB = OpenTab.of(
    "bellman_rank",
    {"lock": "The lock in full", "matrix": "Reading the table", "types": "V-type and Q-type"},
)


def moves(values: Values) -> list[int]:
    """Return the actions that the visitor has played, counted from 0."""
    actions = "12345678"[: values[shared.ACTIONS]]
    return [actions.index(digit) for digit in values[MOVES_PLAYED] if digit in actions]


def guesses(values: Values) -> range:
    """Return the numbers of the guesses on offer: two for each lane, and one that expects no prize."""
    return range(1, 2 * values[shared.RANK] + 2)


def guess(values: Values) -> int:
    """Return the number of the chosen guess, clipped to those on offer."""
    return min(values[GUESS], guesses(values)[-1])


def lecture_sliders(values: Values) -> list[Setting[Any]]:
    """Return the lock's settings that stand above the matrix in lecture mode, which has no sidebar."""
    shown = values[PRESENT] and values[RANK_VIEW] == "matrix"
    return [shared.RANK, shared.OBSERVATIONS, shared.LEAK] if shown else []


def in_use(values: Values) -> InUse:
    """Return the settings that count at `values`."""
    unused = (shared.EPISODES, shared.SEEDS)
    if values[RANK_VIEW] == "lock":
        return shared.in_use(
            values, (RANK_VIEW, MOVES_PLAYED) if moves(values) else (RANK_VIEW,), unused=unused
        )
    if values[RANK_VIEW] == "guess":
        return InUse(
            (RANK_VIEW, GUESS),
            sidebar=(shared.RANK, shared.GAP),
            more=(shared.LOCK_SEED, shared.OBSERVATIONS, shared.HORIZON),  # The last two limit the lanes.
            actual={GUESS: guess(values)},
        )
    page: Settings = (RANK_VIEW, shared.STEP, *lecture_sliders(values))
    return shared.in_use(values, page, unused=(*unused, shared.RUN_SEED), more=(KIND,))


PAGE = Page(
    "bellman_rank",
    "Bellman rank",
    "When does a huge MDP act like a small one?",
    __name__,
    topic=LOCK,
    settings=(RANK_VIEW, GUESS, KIND, MOVES_PLAYED),
    tab=TAB,
    in_use=in_use,
    numbers=("rank", "pit", "odds", "earned", "predicted", "paid", "error", "guesses"),
    statements=("episodic", "bellman_rank"),
    gist="Why a huge world can be easy to learn.",
)
