"""Fitting Farkle's estimate for any rules: `python -m scripts.estimate`."""
