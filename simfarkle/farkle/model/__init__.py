"""The rules compiled: the dice, the turn graph, a game's state, and positions."""
