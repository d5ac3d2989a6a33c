"""Whole games, simulated."""
