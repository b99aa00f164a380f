"""The matrix of average Bellman errors, whose rank is the Bellman rank."""

import numpy as np

from .arrays import Floats
from .error_factors import bellman_error_factors
from .planning import backup, greedy, occupancy
from .worlds.lock import Lock
from .worlds.mdp import MDP


def matrix_by_definition(mdp: MDP, hypotheses: Floats, step: int, kind: str) -> Floats:
    """Entry (π, f) is the mean of f_h − r − max f_(h+1) where π leads. Shape: (K, H, S, A) to (K, K).

    The V-type takes the action from f's greedy policy, and the Q-type from π.
    """
    policies = greedy(hypotheses)
    reached = np.array([occupancy(mdp, policy)[step] for policy in policies])
    later = hypotheses[:, step + 1].max(axis=-1) if step + 1 < mdp.horizon else np.zeros_like(reached)
    errors = hypotheses[:, step] - np.array([backup(mdp, step, values) for values in later])
    actor = {"V": "f", "Q": "p"}[kind]
    return np.asarray(np.einsum(f"px,{actor}xa,fxa->pf", reached, policies[:, step], errors, optimize=True))


def bellman_error_matrix(lock: Lock, *, step: int, kind: str = "V") -> Floats:
    """The average Bellman errors at `step`, counted from 0. Shape: (policies, functions).

    This is `matrix_by_definition` for the lock's class, computed from its two factors.
    """
    return bellman_error_factors(lock, step=step, kind=kind).matrix
