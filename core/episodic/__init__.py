"""Exploration in finite-horizon MDPs: their Bellman rank, and the regret of learners on them."""

from .bellman_error import bellman_error_matrix
from .simulation import optimal_value, regret
from .worlds.lock import Lock
from .worlds.mdp import MDP

__all__ = ["MDP", "Lock", "bellman_error_matrix", "optimal_value", "regret"]
