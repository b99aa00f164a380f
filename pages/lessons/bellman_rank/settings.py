"""The settings of the Bellman rank page."""

from pages.kit.settings import Choice

RANK_VIEW = Choice("rank_view", "View", "matrix", {"matrix": "The error matrix", "lock": "The lock"})
KIND = Choice("kind", "Type", "V", {"V": "V-type: f acts", "Q": "Q-type: π acts"})
