"""The most that one job may take. A host sets it in the environment."""

import os
from dataclasses import dataclass

from core import Refusal
from core.checks import check_real
from core.cost import Cost
from pages.kit.text import number


def _from_environment(name: str, default: float) -> float:
    text = os.environ.get(name, default)
    try:
        return check_real(name, float(text), 0, ends="()")
    except ValueError:
        raise Refusal(f"The host's {name} must be a number above 0; got {text!r}") from None


@dataclass(frozen=True)
class Budget:
    seconds: float
    megabytes: float

    @classmethod
    def of_host(cls) -> "Budget":
        return cls(
            _from_environment("BELLMAN_LAB_MAX_SECONDS", 60), _from_environment("BELLMAN_LAB_MAX_MB", 1000)
        )


def check_budget(cost: Cost) -> None:
    """Refuse work that is estimated to exceed the budget, naming the setting to lower."""
    budget = Budget.of_host()
    for need, limit, unit in ((cost.megabytes, budget.megabytes, "MB"), (cost.seconds, budget.seconds, "s")):
        if need > limit:
            raise Refusal(
                f"This would take about {number(need)} {unit}, and this server allows "
                f"{number(limit)} {unit}. Lower {cost.lower}."
            )
