"""The rules compiled: scoring, the turn graph, the end of a turn, and positions."""
