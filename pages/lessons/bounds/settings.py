"""Settings of the max tree, bounds and rates pages."""

from typing import Any

from pages.settings.kinds import Choice, Flag, Number, Setting
from pages.text import number

TREE_STATE = Number("tree_state", "State", 0.6, tuple(step / 100 for step in range(101)))
TREE_MATCH = Number("tree_match", "Match, counted from the root", 1, range(1, 16))

BOUND_VIEW = Choice(
    "bound_view", "Show", "ruler", {"ruler": "Ruler", "ladder": "Ladder", "tighter": "Tighter"}
)
WIDTH_POWER = Number(
    "width_power",
    "Wider by",
    0,
    tuple(range(25)),
    show=lambda power: f"× {number(10.0**power)}",
    help="Multiplies the width m in the bound alone. The measured networks stay as they are.",
)
DT_POWER = Number(
    "dt_power",
    "Shorter steps by",
    0,
    tuple(range(16)),
    show=lambda power: f"÷ {number(10.0**power)}",
    help="Divides Δt in the bound alone.",
)
SAMPLES_POWER = Number(
    "samples_power",
    "More samples by",
    0,
    tuple(range(71)),
    show=WIDTH_POWER.show,
    help="Multiplies the sample size n in the bound alone.",
)

SWEEP = Choice(
    "sweep",
    "Loss against",
    "width",
    {
        "width": "m",
        "dt": "Δt",
        "samples": "n",
        "norms": "norms",
        "actions": "actions",
        "state_dim": "dimension",
        "learning_rate": "Adam's η",
    },
    help="m is the width, Δt the time between decisions, n the sample size and η the learning rate.",
)
SWEEP_TRAINED = Flag("sweep_trained", "Train networks too", False)
SWEEP_SEEDS = Number("sweep_seeds", "Trained networks at each point", 2, range(1, 9))

SETTINGS: tuple[Setting[Any], ...] = (
    *(TREE_STATE, TREE_MATCH),
    *(BOUND_VIEW, WIDTH_POWER, DT_POWER, SAMPLES_POWER),
    *(SWEEP, SWEEP_TRAINED, SWEEP_SEEDS),
)
