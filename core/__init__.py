"""The mathematics of Bellman Lab, usable without the app."""
