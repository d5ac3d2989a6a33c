"""What happened in a game, with no words in it."""

from typing import NamedTuple

from simfarkle.farkle.keys import Faces
from simfarkle.farkle.scoring import Keep


class Roll(NamedTuple):
    faces: Faces
    """In the order rolled."""
    keep: Keep | None
    """None for a farkle."""


class Offer(NamedTuple):
    total: int
    dice: int


class PlayedTurn(NamedTuple):
    seat: int
    offer: Offer | None
    pressed: bool
    rolls: tuple[Roll, ...]
    ending: int
    """`BANK`, `STOP` or `FARKLE`."""
    score_before: int
    score: int
    begins_final_round: bool


class Record(NamedTuple):
    turns: list[PlayedTurn]
    scores: list[int]
    winners: list[int]
    """Their seats; none if the game is unfinished."""
