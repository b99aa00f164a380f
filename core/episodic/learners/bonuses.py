"""Local optimism: value iteration on the data, with a bonus wherever the data are few."""

import numpy as np

from ...checks import check_real
from ..arrays import Floats
from .interface import Briefing, Learner
from .model import Model, ModelBased

BONUS = 0.5
"""The bonus's scale, in units of the range of rewards. A practical one: the proofs ask for much more."""
RIDGE = 0.1


class UCBVI(ModelBased):
    """Tabular UCBVI (Azar, Osband and Munos), with the bonus c/√visits. What is untried pays all it could."""

    def __init__(self, told: Briefing, rng: np.random.Generator, constant: float = BONUS) -> None:
        self.model, self.bonus = Model(told), check_real("constant", constant, 0)

    def plan(self) -> Floats:
        model = self.model
        weights = 1 / np.maximum(model.counts, 1)
        gains = np.where(model.counts > 0, model.rewards * weights + self.bonus * np.sqrt(weights), np.inf)
        return _iterate(model, gains, weights)


class LaneLSVIUCB(ModelBased):
    """LSVI-UCB with a feature for each lane and slot of the class's first codebook. Σ is then diagonal."""

    def __init__(self, told: Briefing, rng: np.random.Generator, constant: float = BONUS) -> None:
        self.model = Model(told, told.hypotheses.lanes, told.hypotheses.cells[0])
        self.bonus = check_real("constant", constant, 0)

    def plan(self) -> Floats:
        weights = 1 / (self.model.counts + RIDGE)
        return _iterate(self.model, self.model.rewards * weights + self.bonus * np.sqrt(weights), weights)


def _iterate(model: Model, gains: Floats, weights: Floats) -> Floats:
    return model.policy(
        lambda layer, values: gains[layer] + weights[layer] * model.moves[layer].total(values, model.size)
    )


class LSVIUCB(ModelBased):
    """LSVI-UCB (Jin, Yang, Wang and Jordan): ridge regression on φ, plus c‖φ‖ in Σ⁻¹.

    The features are scaled to a largest norm of 1, as the paper assumes.
    """

    def __init__(self, told: Briefing, features: Floats, constant: float = BONUS) -> None:
        self.model, self.bonus = Model(told), check_real("constant", constant, 0)
        flat = features.reshape(self.model.size, -1)
        self.features = flat / (np.linalg.norm(flat, axis=1).max() or 1)

    def plan(self) -> Floats:
        model, phi = self.model, self.features
        gram = (phi.T * model.counts[0]) @ phi + RIDGE * np.eye(phi.shape[1])
        solved = phi @ np.linalg.inv(gram)
        bonuses = self.bonus * np.sqrt((solved * phi).sum(axis=1))

        def backup(layer: int, values: Floats) -> Floats:
            targets = model.rewards[0] + model.moves[0].total(values, model.size)
            return np.asarray(solved @ (targets @ phi) + bonuses)

        return model.policy(backup)


def lsvi_ucb(told: Briefing, rng: np.random.Generator, constant: float = BONUS) -> Learner:
    """On the world's features, or the lock's lanes. A feature for each state and action makes it UCBVI."""
    if told.features is not None:
        return LSVIUCB(told, told.features, constant)
    if told.finite_class is not None and not told.stationary:
        return LaneLSVIUCB(told, rng, constant)
    return UCBVI(told, rng, constant)
