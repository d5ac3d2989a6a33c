"""A policy under given rules, in the form that simulation and exact evaluation take."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.yahtzee.model.tables import Game, empty_card, game_tables, row_of
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.value.pages import endings

Decide = Callable[[int], Ints]
"""Given the rolls left, each game's move for the hand that it now shows."""


class Reading(NamedTuple):
    """Moves that are all written down before the turn begins."""

    pages: Ints
    """`[page, rolls left, hand]`"""
    numbers: Ints
    """Each game's page."""


class NotExactError(Exception):
    """A policy cannot be followed through every scorecard. The message completes "It ..."."""


class Games(NamedTuple):
    """One player's side of a batch of games."""

    streams: Ints
    cards: Ints
    uppers: Ints
    scores: Ints
    rows: Ints
    hands: Ints
    yahtzees: Ints
    """1 where the Yahtzee box holds one."""
    draws: Ints
    """How many its earlier turns took."""


def new_games(game: Game, count: int) -> Games:
    # Unsigned and narrow: indices need no sign checks, and a batch stays in the processor's cache.
    kinds: list[Any] = [
        np.uint64,
        np.uint32,
        np.uint8,
        np.int32,
        np.uint32,
        np.uint16,
        *[np.uint8] * 2,
    ]
    return place(game, Games(*(np.zeros(count, kind) for kind in kinds)), empty_card(game), 0, 0)


def place(game: Game, games: Games, card: int, upper: int, score: int) -> Games:
    """Give every game this card."""
    games.cards[:], games.uppers[:], games.scores[:] = card, upper, score
    games.rows[:] = row_of(game, card, upper)
    return games


class Player:
    stored_as = ""
    """Names its exact results in the cache, if they are kept there."""
    watches_rivals = True
    """If not, it is shown none."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.game = rules, game_tables(rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rules,)

    def prepare_for_rivals(self) -> None:
        """Solve what it needs in company, before the games go to threads that Ctrl-C waits for."""

    def begin_turn(self, games: Games, rivals: Sequence[Games]) -> Decide:
        """`rivals` are the other sides of the same games, starting with the next to move."""
        reading = self.reading(games, rivals)
        if reading is None:
            raise NotImplementedError
        return lambda rolls_left: reading.pages[reading.numbers, rolls_left, games.hands]

    def reading(self, games: Games, rivals: Sequence[Games]) -> Reading | None:
        """A player defines either this, which plays much faster, or `begin_turn`."""
        return None

    def pages(self, rows: Ints) -> Ints:
        """`[row, rolls left, hand]`: the move."""
        raise NotExactError("mixes its own moves with moves that no scorecard fixes")

    def alike(self, rows: Ints) -> Ints:
        """For each row, one that is played the same way."""
        return rows

    def fill_chances(self, rows: Ints) -> Floats:
        """`[row, fill]`: the chance that the turn ends with it."""
        distinct, which = np.unique(self.alike(rows), return_inverse=True)
        return endings(self.game, self.pages(distinct))[which]
