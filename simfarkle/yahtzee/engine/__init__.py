"""Whole games, simulated or followed exactly."""
