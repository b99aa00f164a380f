"""The settings of the effective solution page."""

from core.continuous.problems.problem import Problem
from pages.kit.continuous.settings import (
    DT,
)
from pages.kit.settings import Choice, Number

HOLD = Choice(
    "hold",
    "As Δt moves, hold fixed",
    "gamma",
    {"gamma": "the discount γ", "horizon": "the horizon"},
    help="The horizon is how far ahead the agent looks in time, about Δt/(1 − γ).",
)
ANCHOR_DT = Number("anchor_dt", "The Δt at which the horizon is held", Problem.dt, DT.stops)
