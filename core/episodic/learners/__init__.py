"""The learners, by name. To add one, write its class in this folder and give it a row here."""

from dataclasses import dataclass

from .bonuses import UCBVI, lsvi_ucb
from .epsilon_greedy import epsilon_greedy
from .global_optimism import global_optimism
from .interface import Factory
from .olive import Olive
from .psrl import PSRL


@dataclass(frozen=True)
class Entry:
    label: str
    build: Factory
    told_codebook: bool = False
    """Whether the lock's class is cut down to the true codebook for it. If so, the label says so."""
    effort: float = 1.0
    """What a plan costs it, in units of UCBVI's."""


LEARNERS = {
    "global_optimism": Entry("Global optimism", global_optimism),
    "epsilon_greedy": Entry("ε-greedy", epsilon_greedy),
    "olive": Entry("OLIVE", Olive),
    "lsvi_ucb": Entry("LSVI-UCB (told the codebook)", lsvi_ucb, told_codebook=True),
    "ucbvi": Entry("Tabular UCBVI", UCBVI),
    "psrl": Entry("Tabular PSRL", PSRL, effort=2),
}
