"""Exploration in finite-horizon MDPs: the lock, its Bellman rank and the regret of learners on it."""

from .bellman_error import bellman_error_matrix
from .simulation import regret
from .worlds.lock import Lock

__all__ = ["Lock", "bellman_error_matrix", "regret"]
