"""Lecture plans, and stepping through one."""
