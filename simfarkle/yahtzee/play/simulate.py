"""Games played in batches, a roll at a time, so that look-ups in large tables overlap."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.report.tournaments import no_outcomes
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.moments import add_moments
from simfarkle.core.run.played import Played
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import below, draw, trial_stream
from simfarkle.yahtzee.model.keeps import SIZES, STAND, landings
from simfarkle.yahtzee.model.tables import (
    FIVE_OF,
    Game,
    bonus_for,
    box_bit,
    card_after,
    points_for,
    row_of,
)
from simfarkle.yahtzee.play.interface import Games, Player, new_games
from simfarkle.yahtzee.solver.turn import lean_kernel

_BATCH = 16_384
# A keep's throws lead to its stretch of the landings. Standing has one "throw", and a landing for
# each roll, so that it needs no branch.
_THROWS = 6 ** (5 - SIZES[: STAND + 1])
_FIRST_LANDING = np.cumsum(_THROWS) - _THROWS
_LANDINGS = np.concatenate([landings(keep) for keep in range(len(SIZES))])


Watcher = Callable[[int, Games, int, Ints], None]
"""Sees a seat, its games, the rolls left and the moves, before they are made."""


def play_games(
    players: Sequence[Player], key: Bits, start: int, stop: int, watch: Watcher | None = None
) -> Ints:
    """`[seat, game]`: the final scores. Seat `trial % players` starts; each has its own dice."""
    game, count = players[0].game, len(players)
    by_starter = [np.arange(start + (seat - start) % count, stop, count) for seat in range(count)]
    trials, ends = np.concatenate(by_starter), np.cumsum([len(each) for each in by_starter])
    sides = [deal_side(game, key, trials, seat) for seat in range(count)]
    # The turn goes round the seats once more than there are rounds. A game joins the first lap at
    # its starter, and leaves the last one there, so that all its turns come in their true order.
    for lap, seat in itertools.product(range(game.boxes + 1), range(count)):
        playing = range(ends[seat] * (lap == game.boxes), len(trials) if lap else ends[seat])
        if len(playing) == len(trials):
            play_turn(players[seat], sides, seat, watch)
        elif playing:
            some = [Games(*(each[playing.start : playing.stop] for each in side)) for side in sides]
            play_turn(players[seat], some, seat, watch)
    scores = np.empty((count, len(trials)), np.int32)
    scores[:, trials - start] = [games.scores for games in sides]
    return scores


def deal_side(game: Game, key: Bits, trials: Ints, seat: int) -> Games:
    games = new_games(game, len(trials))
    _deal(key, trials, seat, games.streams)
    return games


def play_turn(
    player: Player, sides: Sequence[Games], seat: int, watch: Watcher | None = None
) -> None:
    """That seat's next turn in every game. Each roll has its own draw."""
    game, games = player.game, sides[seat]
    decide = player.begin_turn(games, [*sides[seat + 1 :], *sides[:seat]])
    moves: Ints = np.zeros(len(games.rolls), np.uint8)  # the keep of no dice
    for thrown, rolls_left in enumerate(reversed(range(game.rolls))):
        _throw(games.streams, games.draws, thrown, moves, games.rolls)
        moves = decide(rolls_left)
        if watch:
            watch(seat, games, rolls_left, moves)
    _fill_boxes(game, box_bit(player.rules, "yahtzee"), moves, games)


@kernel
def _deal(key: Bits, trials: Ints, seat: int, streams: Ints) -> None:
    for index in range(len(streams)):
        streams[index] = draw(trial_stream(key, trials[index]), seat)


@kernel
def _throw(streams: Ints, draws: Ints, number: int, keeps: Ints, rolls: Ints) -> None:
    for index in range(len(streams)):
        keep, bits = keeps[index], draw(streams[index], draws[index] + number)
        thrown = below(bits, _THROWS[keep]) + rolls[index] * (keep == STAND)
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
        games.rows[index] = row_of(game, np.uint32(after), np.uint8(upper + gain))
        games.draws[index] += game.rolls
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
            tables = [self.players] if self.own_dice else [[player] for player in self.players]
            scores = np.concatenate([play_games(table, key, first, last) for table in tables])
            add_moments(scores, last - first, sums, products)
            if self.own_dice:
                np.add.at(tally["outcomes"], (np.arange(first, last) % count, _winners(scores)), 1)
        return tally

    def each_game(self, key: Bits, start: int, stop: int) -> Played:
        count, firsts = len(self.players), range(start, stop, _BATCH)
        batches = [play_games(self.players, key, n, min(n + _BATCH, stop)) for n in firsts]
        scores = np.concatenate(batches, axis=1)
        turns = np.full(stop - start, count * self.players[0].game.boxes, np.int32)
        return Played(np.arange(start, stop) % count, turns, scores, _winners(scores))


def _winners(scores: Ints) -> Ints:
    bits: Ints = (1 << np.arange(len(scores))) @ (scores == scores.max(axis=0))
    return bits
