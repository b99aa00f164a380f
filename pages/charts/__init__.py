"""Altair specs without data, one file a topic."""
