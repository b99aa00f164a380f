"""The settings of the rates page."""

from pages.kit.settings import Choice, Flag, Number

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
