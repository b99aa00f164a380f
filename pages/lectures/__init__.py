"""Lecture plans: the data files, and their reader."""
