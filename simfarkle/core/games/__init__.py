"""Whole games between policies, in any game: who wins most, and a row for each."""
