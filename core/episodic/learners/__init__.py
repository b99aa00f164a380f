"""The learners, by name. To add one, write its class in this folder and give it a row here."""

from dataclasses import dataclass

from .bonuses import LSVIUCB, UCBVI
from .epsilon_greedy import EpsilonGreedy
from .global_optimism import GlobalOptimism
from .interface import Factory
from .olive import Olive


@dataclass(frozen=True)
class Entry:
    label: str
    build: Factory
    told_codebook: bool = False
    """Whether its class is cut down to the true codebook. If so, the label says so."""


LEARNERS = {
    "global_optimism": Entry("Global optimism", GlobalOptimism),
    "epsilon_greedy": Entry("ε-greedy", EpsilonGreedy),
    "olive": Entry("OLIVE", Olive),
    "lsvi_ucb": Entry("LSVI-UCB (told the codebook)", LSVIUCB, told_codebook=True),
    "ucbvi": Entry("Tabular UCBVI", UCBVI),
}
