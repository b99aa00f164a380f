"""The mathematics of Bellman Lab, usable without the app."""

from .checks import Refusal

__all__ = ["Refusal"]
