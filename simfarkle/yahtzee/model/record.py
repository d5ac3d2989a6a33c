"""What happened in a game, with no words in it."""

from typing import NamedTuple


class PlayedTurn(NamedTuple):
    rolls: list[list[int]]
    keeps: list[list[int]]
    """After each roll but the last."""
    box: str
    points: int
    upper_bonus: int
    yahtzee_bonus: int
    score: int
    """Once the turn is over."""
