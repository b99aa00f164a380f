"""Fitted Q-iteration that explores by acting at random now and then."""

import numpy as np

from ..arrays import Floats
from ..function_class import FunctionClass
from ..worlds.mdp import Episodes
from .interface import draw_best
from .regression import Regression

EPSILON = 0.1


class EpsilonGreedy:
    """Fit each step from the last to the first, and act uniformly with probability ε at each step."""

    def __init__(self, hypotheses: FunctionClass, rng: np.random.Generator) -> None:
        self.hypotheses, self.rng = hypotheses, rng
        self.regression = Regression(hypotheses)

    def plan(self) -> Floats:
        policy = np.empty(self.hypotheses.shape)
        table = 0  # After the last step every table is zero, so any will do.
        for step in reversed(range(len(policy))):
            fit = draw_best(-self.regression.losses[step, table], self.rng)
            policy[step] = self.hypotheses.policy(fit, step)
            table = self.hypotheses.table_of[fit]
        policy *= 1 - EPSILON
        policy += EPSILON / policy.shape[-1]
        return policy

    def observe(self, episodes: Episodes) -> None:
        self.regression.observe(episodes)
