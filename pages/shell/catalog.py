"""The pages, in menu order."""

from dataclasses import dataclass
from typing import Literal

Half = Literal["paper", "lock"]


@dataclass(frozen=True)
class Entry:
    name: str
    label: str
    question: str
    half: Half | None
    """Whose settings the page shares."""

    @property
    def script(self) -> str:
        return "app.py" if self.name == "home" else f"pages/{self.name}.py"

    @property
    def route(self) -> str:
        return "" if self.name == "home" else self.name


PAGES = {
    entry.name: entry
    for entry in (
        Entry("home", "Home", "Bellman Lab", "paper"),
        Entry("rewards", "Rewards", "How hard is a reward?", "paper"),
        Entry("effective_solution", "Δt → 0", "What is left when Δt → 0?", "paper"),
        Entry("max_tree", "Max tree", "How can a ReLU network take a max?", "paper"),
        Entry("training", "Training", "Does a trained network find Q*?", "paper"),
        Entry("bounds", "Bounds", "What does the theorem promise?", "paper"),
        Entry("rates", "Rates", "Do the rates hold?", "paper"),
        Entry("bellman_rank", "Bellman rank", "When does a huge MDP act like a small one?", "lock"),
        Entry("optimism", "Optimism", "How does optimism find the way?", "lock"),
        Entry("regret", "Regret", "What does exploration cost?", "lock"),
        Entry("lecture", "Lectures", "How do I teach this?", None),
        Entry("notation", "Notation", "What do the symbols mean?", None),
    )
}
