"""The learners, by name. To add one, write its class in this folder and give it a row here."""

from dataclasses import dataclass
from typing import Literal

from .bonuses import LSVIUCB, UCBVI
from .epsilon_greedy import epsilon_greedy
from .global_optimism import global_optimism
from .interface import Factory
from .linear_optimism import LinearOptimism
from .olive import Olive
from .psrl import PSRL
from .team import TeamFactory


@dataclass(frozen=True)
class Entry:
    """A learner's row of the table: its name on screen, and how to build it."""

    label: str
    build: Factory | TeamFactory
    needs: Literal["a finite class", "features", "feature vectors"] | None = None
    """What a world must have for this learner to play it. The lock has features, but not as vectors."""
    effort: float = 1.0
    """The time that its `plan` takes, as a multiple of UCBVI's."""
    draws: float = 0.0
    """The seconds that one run's `plan` spends on random draws, for each state and action that it counts."""
    team: bool = False
    """Whether `build` makes a `Team`, which plays many runs at once, or one run's `Learner`."""


LEARNERS = {
    "global_optimism": Entry("Global optimism", global_optimism, needs="a finite class", team=True),
    "epsilon_greedy": Entry("ε-greedy", epsilon_greedy, team=True),
    "olive": Entry("OLIVE", Olive, needs="a finite class", effort=0.5, team=True),
    "lsvi_ucb": Entry("LSVI-UCB", LSVIUCB, needs="features", team=True),
    "ucbvi": Entry("Tabular UCBVI", UCBVI, team=True),
    "psrl": Entry("Tabular PSRL", PSRL, draws=3e-7, team=True),
    "linear_optimism": Entry("Linear optimism", LinearOptimism, needs="feature vectors", effort=3),
}
