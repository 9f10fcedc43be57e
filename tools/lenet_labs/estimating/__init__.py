"""Estimates of a launch's time: the cards, the report, and the times that a GPU really takes.

The model itself is in common/sim/estimates, and docs/estimates.md explains it.
"""
