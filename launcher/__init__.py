"""Bellman Lab as installed: the library is `bellman_lab.core`, and `bellman-lab` starts the app."""
