"""Played games: their records as text, and the split of each result into luck and skill."""
