"""Games played in batches, a roll at a time, so that look-ups in large tables overlap."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.report.tournaments import no_outcomes
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.moments import add_moments
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import below, draw, trial_stream
from simfarkle.yahtzee.model.keeps import SIZES, STAND, landings
from simfarkle.yahtzee.model.tables import FIVE_OF, Game, box_bit, empty_card, game_tables, row_of
from simfarkle.yahtzee.solver.turn import bonus_for, card_after, lean_kernel, points_for
from simfarkle.yahtzee.solver.turn import row_of as compiled_row_of

if TYPE_CHECKING:
    from simfarkle.yahtzee.policies.players import Player

_BATCH = 16_384
# A keep's throws lead to its stretch of the landings. Standing has one "throw", and a landing for
# each roll, so that it needs no branch.
_THROWS = 6 ** (5 - SIZES[: STAND + 1])
_FIRST_LANDING = np.cumsum(_THROWS) - _THROWS
_LANDINGS = np.concatenate([landings(keep) for keep in range(len(SIZES))])


class Games(NamedTuple):
    """One player's side of a batch of games."""

    streams: Ints
    cards: Ints
    uppers: Ints
    scores: Ints
    rows: Ints
    rolls: Ints
    yahtzees: Ints
    """1 where the Yahtzee box holds one."""


Watcher = Callable[[Games, int, Ints], None]
"""Sees the games, the rolls left and the moves, before they are made."""


def new_games(game: Game, count: int) -> Games:
    # Unsigned and narrow: indices need no sign checks, and a batch stays in the processor's cache.
    kinds: tuple[Any, ...] = np.uint64, np.uint16, np.uint8, np.int32, np.uint32, np.uint8, np.uint8
    games = Games(*(np.zeros(count, kind) for kind in kinds))
    games.cards[:], games.rows[:] = empty_card(game), row_of(game, empty_card(game), 0)
    return games


def play_games(
    player: Player, key: Bits, start: int, stop: int, seat: int, watch: Watcher | None = None
) -> Ints:
    """The final scores. Each seat has its own dice, and each roll of a game its own draw."""
    game = game_tables(player.rules)
    games, keep_none = new_games(game, stop - start), np.zeros(stop - start, np.uint8)
    _deal(key, start, seat, games.streams)
    for number in range(game.boxes):
        moves: Ints = keep_none
        decide = player.begin_turn(games)
        for rolls_left in (2, 1, 0):
            _throw(games.streams, 3 * number + 2 - rolls_left, moves, games.rolls)
            moves = decide(rolls_left)
            if watch:
                watch(games, rolls_left, moves)
        _fill_boxes(game, box_bit(player.rules, "yahtzee"), moves, games)
    return games.scores


@kernel
def _deal(key: Bits, start: int, seat: int, streams: Ints) -> None:
    for index in range(len(streams)):
        streams[index] = draw(trial_stream(key, start + index), seat)


@kernel
def _throw(streams: Ints, number: int, keeps: Ints, rolls: Ints) -> None:
    for index in range(len(streams)):
        keep = keeps[index]
        thrown = below(draw(streams[index], number), _THROWS[keep]) + rolls[index] * (keep == STAND)
        rolls[index] = _LANDINGS[np.uint64(_FIRST_LANDING[keep] + thrown)]


@kernel
def pick(streams: Ints, numbers: Ints, counts: Ints, picks: Ints) -> None:
    """For each game, one of its count of outcomes, by the draw with its number."""
    for index in range(len(streams)):
        picks[index] = below(draw(streams[index], numbers[index]), counts[index])


@kernel
def find_pages(page_of: Ints, rows: Ints, numbers: Ints) -> int:
    """Set each row's page number, and count the rows that have none yet."""
    missing = 0
    for index in range(len(rows)):
        numbers[index] = page_of[rows[index]]
        missing += numbers[index] < 0
    return missing


@kernel
def look_up(pages: Ints, numbers: Ints, rolls_left: int, rolls: Ints, moves: Ints) -> None:
    for index in range(len(moves)):
        moves[index] = pages[np.uint32(numbers[index]), np.uint8(rolls_left), rolls[index]]


@lean_kernel
def _fill_boxes(game: Game, yahtzee_box: int, fills: Ints, games: Games) -> None:
    for index in range(len(fills)):
        fill, card, upper = fills[index], games.cards[index], games.uppers[index]
        gain, after = game.fill_upper[fill], card_after(game, card, fill)
        games.scores[index] += points_for(game, card, fill) + bonus_for(game, upper, gain)
        games.cards[index], games.uppers[index] = after, upper + gain
        games.rows[index] = compiled_row_of(game, np.uint32(after), np.uint8(upper + gain))
        if FIVE_OF[games.rolls[index]] and (card ^ after) & yahtzee_box:
            games.yahtzees[index] = 1


@dataclass(frozen=True)
class Match:
    """A `Job`'s `play`. With `own_dice` the players compete; without, they meet the same dice."""

    players: Sequence[Player]
    own_dice: bool

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        count = len(self.players)
        sums, products = np.zeros(count, np.int64), np.zeros((count, count), np.int64)
        tally: Tally = {"sums": sums, "products": products}
        if self.own_dice:
            tally["outcomes"] = no_outcomes(count)
        for first in range(start, stop, _BATCH):
            last = min(first + _BATCH, stop)
            scores = np.array(
                [
                    play_games(player, key, first, last, seat * self.own_dice)
                    for seat, player in enumerate(self.players)
                ]
            )
            add_moments(scores, last - first, sums, products)
            if self.own_dice:
                winners = (1 << np.arange(count)) @ (scores == scores.max(axis=0))
                np.add.at(tally["outcomes"], (np.arange(first, last) % count, winners), 1)
        return tally
