"""What happened in a game, with no words in it."""

from typing import NamedTuple

from simfarkle.farkle.keys import Faces
from simfarkle.farkle.scoring import Keep


class Roll(NamedTuple):
    faces: Faces
    """In the order rolled."""
    keep: Keep | None
    """None for a farkle, or a roll that wins at once."""
    misses: tuple[int, ...] = ()
    """The earlier tries of a lone die."""
    kept: tuple[int, ...] = ()
    """Weighted dice show their faces in the loadout's order: these are the places of the keep."""


class Offer(NamedTuple):
    total: int
    dice: int


class PlayedTurn(NamedTuple):
    seat: int
    offer: Offer | None
    pressed: bool
    rolls: tuple[Roll, ...]
    ending: int
    """`BANK`, `STOP`, `FARKLE` or `WIN`."""
    score_before: int
    score: int
    begins_final_round: bool


class Record(NamedTuple):
    turns: list[PlayedTurn]
    scores: list[int]
    winners: list[int]
    """Their seats; none if the game is unfinished."""
