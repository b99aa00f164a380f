"""The settings of the Training page."""

from pages.kit.continuous.settings import TRAINING_SETTINGS
from pages.kit.player import END
from pages.kit.settings import Number

TRAINING_STEP = Number(
    "training_step",
    "Scrub through the run",
    END,
    range(END, 100_001),
    show=lambda step: "the last step" if step == END else f"step {step:,}",
    reset_by=TRAINING_SETTINGS,
)
