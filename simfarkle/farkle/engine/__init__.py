"""Whole games between policies."""
