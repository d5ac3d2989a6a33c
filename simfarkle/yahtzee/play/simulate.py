"""Games played in batches, a roll at a time, so that look-ups in large tables overlap."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.jit import inline, kernel
from simfarkle.core.compiled.lanes import prefetch
from simfarkle.core.compiled.parts import separate_part
from simfarkle.core.report.tournaments import no_outcomes
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.moments import add_moments
from simfarkle.core.run.played import Played
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import below, draw, trial_stream
from simfarkle.yahtzee.model.keeps import ROLL_COUNT, SIZES, STAND, landings
from simfarkle.yahtzee.model.tables import (
    FIVE_OF,
    Game,
    bonus_for,
    box_bit,
    card_after,
    points_for,
    row_of,
)
from simfarkle.yahtzee.play.interface import Games, Player, Reading, new_games
from simfarkle.yahtzee.solver.turn import lean_kernel

_BATCH = 65_536
_BLOCK = 512
"""So many games' moves are on their way from memory at once."""
# A keep's throws lead to its stretch of the landings. Standing has one "throw", and a landing for
# each roll, so that it needs no branch.
_THROWS = (6 ** (5 - SIZES[: STAND + 1])).astype(np.uint16)
_FIRST_LANDING = (np.cumsum(_THROWS) - _THROWS).astype(np.uint16)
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
    for seat, starter in itertools.product(range(count), repeat=2):
        started = sides[seat].scores[ends[starter] - len(by_starter[starter]) : ends[starter]]
        scores[seat, (starter - start) % count :: count] = started
    return scores


def deal_side(game: Game, key: Bits, trials: Ints, seat: int) -> Games:
    games = new_games(game, len(trials))
    _deal(key, trials, seat, games.streams)
    return games


def play_turn(
    player: Player, sides: Sequence[Games], seat: int, watch: Watcher | None = None
) -> None:
    """That seat's next turn in every game. Each roll has its own draw."""
    game, games, rivals = player.game, sides[seat], [*sides[seat + 1 :], *sides[:seat]]
    moves: Ints = np.zeros(len(games.rolls), np.uint8)  # the keep of no dice
    if not watch and (reading := player.reading(games, rivals)):
        _roll_by_pages(reading, games, moves, np.empty((2, _BLOCK), np.uint64))
    else:
        decide = player.begin_turn(games, rivals)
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


@inline
def _landing(bits: Bits, keep: int, roll: int) -> int:
    thrown = below(bits, _THROWS[keep]) + roll * (keep == STAND)
    landing: int = _LANDINGS[np.uint64(_FIRST_LANDING[keep] + thrown)]
    return landing


@kernel
def _throw(streams: Ints, draws: Ints, number: int, keeps: Ints, rolls: Ints) -> None:
    for index in range(len(streams)):
        bits = draw(streams[index], draws[index] + number)
        rolls[index] = _landing(bits, keeps[index], rolls[index])


@lean_kernel
def _roll_by_pages(reading: Reading, games: Games, fills: Ints, scratch: Ints) -> None:
    """Every roll of a turn, and the fill that it ends with. Each step is a loop of its own."""
    pages, numbers = reading
    book, page_size = pages.reshape(pages.size), pages.shape[1] * ROLL_COUNT
    bits, starts = scratch[0], scratch[1]
    for first in range(0, len(fills), _BLOCK):
        end = first + _BLOCK
        streams, draws, rolls = (
            games.streams[first:end],
            games.draws[first:end],
            games.rolls[first:end],
        )
        for index in range(len(rolls)):
            starts[index] = numbers[np.uint64(first + index)] * page_size
        for thrown in range(pages.shape[1]):
            for index in range(len(rolls)):
                bits[index] = draw(streams[index], draws[index] + thrown)
            next_moves = book[page_size - (thrown + 1) * ROLL_COUNT :]
            if thrown:
                _throw_again(bits, next_moves, starts, rolls)
            else:
                _throw_all(bits, next_moves, starts, rolls)
        for index in range(len(rolls)):
            fills[np.uint64(first + index)] = book[starts[index] + rolls[index]]


@separate_part
def _throw_all(bits: Ints, next_moves: Ints, starts: Ints, rolls: Ints) -> None:
    for index in range(len(rolls)):
        roll = rolls[index] = _landing(bits[index], 0, 0)
        prefetch(next_moves, starts[index] + roll)


@separate_part
def _throw_again(bits: Ints, next_moves: Ints, starts: Ints, rolls: Ints) -> None:
    keeps = next_moves[ROLL_COUNT:]
    for index in range(len(rolls)):
        start, roll = starts[index], rolls[index]
        roll = rolls[index] = _landing(bits[index], keeps[start + roll], roll)
        prefetch(next_moves, start + roll)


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


@lean_kernel
def _fill_boxes(game: Game, yahtzee_box: int, fills: Ints, games: Games) -> None:
    # Several loops, as one would have more arrays than the processor has registers.
    cards, uppers = games.cards, games.uppers
    for index in range(len(fills)):
        fill, card = fills[index], cards[index]
        bonus = bonus_for(game, uppers[index], game.fill_upper[fill])
        games.scores[index] += points_for(game, card, fill) + bonus
        if FIVE_OF[games.rolls[index]] and game.fill_flips[fill] & yahtzee_box:
            games.yahtzees[index] = 1
    for index in range(len(fills)):
        fill = fills[index]
        card = cards[index] = np.uint16(card_after(game, cards[index], fill))
        upper = uppers[index] = np.uint8(uppers[index] + game.fill_upper[fill])
        games.rows[index] = row_of(game, card, upper)
    for index in range(len(fills)):
        games.draws[index] += game.rolls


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
