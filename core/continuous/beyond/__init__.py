"""Experiments that drop the paper's assumptions: noise, coverage, and many dimensions."""
