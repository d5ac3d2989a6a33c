"""Games played in batches, a roll at a time, so that look-ups in large tables overlap."""

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import prefetch
from simfarkle.core.jit.parts import separate_part
from simfarkle.core.run.jobs import Bits, Tally, seed_key
from simfarkle.core.run.moments import add_moments
from simfarkle.core.run.seating import Played, Seating
from simfarkle.core.run.streams import below, draw, trial_stream
from simfarkle.yahtzee.engine.interface import Games, Player, Reading, new_games
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.tables import (
    Game,
    bonus_for,
    box_bit,
    card_after,
    points_for,
    row_of,
    sets_of,
)
from simfarkle.yahtzee.records import PlayedTurn
from simfarkle.yahtzee.value.turn import lean_kernel

_BATCH, _LARGE_BATCH = 65_536, 8192
"""A large game writes a page for nearly every game of a batch."""
_LEAST_LARGE_CHUNK = 1024
_BLOCK = 512
"""So many games' moves are on their way from memory at once."""


class Throws(NamedTuple):
    """A keep's throws lead to its stretch of the landings. Standing has one "throw", and a landing
    for each hand, so that it needs no branch."""

    counts: Ints
    starts: Ints
    landings: Ints
    stand: int
    serving: int
    """What standing on the first roll adds to its number."""


@functools.cache
def _throws(dice: int, hands: int) -> Throws:
    sets = dice_sets(dice)
    counts = (6 ** (dice - sets.sizes[: sets.stand + 1])).astype(np.uint32)
    landings = [*map(sets.landings, range(sets.partial)), np.arange(hands, dtype=np.uint16)]
    starts = (np.cumsum(counts) - counts).astype(np.uint32)
    return Throws(counts, starts, np.concatenate(landings), sets.stand, hands - len(sets.rolls))


Watcher = Callable[[int, Games, int, Ints], None]
"""Sees a player's number, its games, the rolls left and the moves, before they are made."""


def play_games(
    players: Sequence[Player],
    key: Bits,
    start: int,
    stop: int,
    watch: Watcher | None = None,
    seats: Ints | None = None,
) -> Ints:
    """`[seat, game]`: the final scores. Seat `trial % seats` starts, and each has its own dice.

    `seats` are those of a `Seating`; by default, the players sit in order.
    """
    seats = np.arange(len(players))[:, None] if seats is None else seats
    scores = np.empty((len(seats), stop - start), np.int32)
    batch = _LARGE_BATCH if players[0].game.is_large else _BATCH
    for first in range(start, stop, batch):
        trials = np.arange(first, min(first + batch, stop))
        which = slice(first - start, first - start + len(trials))
        seated = np.broadcast_to(seats, scores.shape)[:, which]
        scores[:, which] = _play_batch(players, key, trials, seated, watch)
    return scores


def _play_batch(
    players: Sequence[Player], key: Bits, trials: Ints, seats: Ints, watch: Watcher | None
) -> Ints:
    """Every seat of every game is a side. They are sorted by player, and then by turn order."""
    game, count = players[0].game, len(seats)
    places = (np.arange(count)[:, None] - trials % count) % count
    groups = (seats * count + places).astype(np.uint16).ravel()
    order = np.argsort(groups, kind="stable")
    edges = np.searchsorted(groups[order], np.arange(len(players) * count + 1))
    side_at = np.empty(seats.shape, np.int64)
    side_at.ravel()[order] = np.arange(len(order))
    own_seats, own_games = np.divmod(order, len(trials))
    sides = deal_sides(game, key, trials[own_games], own_seats)
    watchful = [number for number, player in enumerate(players) if player.watches_rivals]

    def turn(number: int, which: slice, rivals: Sequence[Games]) -> None:
        if which.start < which.stop:
            seen = functools.partial(watch, number) if watch else None
            play_turn(players[number], _some(sides, which), rivals, seen)

    for _ in range(game.boxes):
        before = Games(*map(np.copy, sides)) if watchful else sides
        # The others' moves do not depend on the turn order, so they play all places at once.
        for number, player in enumerate(players):
            if not player.watches_rivals:
                turn(number, slice(edges[number * count], edges[(number + 1) * count]), [])
        for place, number in itertools.product(range(count), watchful):
            which = slice(edges[number * count + place], edges[number * count + place + 1])
            rivals = [
                _some(
                    before if place + ahead < count else sides,
                    side_at[(own_seats[which] + ahead) % count, own_games[which]],
                )
                for ahead in range(1, count)
            ]
            turn(number, which, rivals)
    return sides.scores[side_at]


def _some(sides: Games, which: slice | Ints) -> Games:
    return Games(*(each[which] for each in sides))


def deal_sides(game: Game, key: Bits, trials: Ints, seats: Ints) -> Games:
    games = new_games(game, len(trials))
    _deal(key, trials, seats, games.streams)
    return games


def play_turn(
    player: Player,
    games: Games,
    rivals: Sequence[Games],
    watch: Callable[[Games, int, Ints], None] | None = None,
) -> None:
    """The player's next turn in every game. Each roll has its own draw."""
    game, throws = player.game, _throws(player.game.dice, player.game.hands)
    moves: Ints = np.zeros(len(games.hands), np.uint16)  # the keep of no dice
    if not watch and (reading := player.reading(games, rivals)):
        _roll_by_pages(throws, reading, games, moves, np.empty((2, _BLOCK), np.uint64))
    else:
        decide = player.begin_turn(games, rivals)
        for thrown, rolls_left in enumerate(reversed(range(game.rolls))):
            _throw(throws, games.streams, games.draws, thrown, moves, games.hands)
            moves = decide(rolls_left).astype(np.uint16, copy=False)
            if watch:
                watch(games, rolls_left, moves)
    _fill_boxes(game, box_bit(player.rules, "yahtzee"), moves, games)


@kernel
def _deal(key: Bits, trials: Ints, seats: Ints, streams: Ints) -> None:
    for index in range(len(streams)):
        streams[index] = draw(trial_stream(key, trials[index]), seats[index])


@inline
def _landing(throws: Throws, bits: Bits, keep: int, standing: int) -> int:
    """The hand after a keep. If that is to stand, it is `standing`."""
    thrown = below(bits, throws.counts[keep]) + standing * (keep == throws.stand)
    landing: int = throws.landings[np.uint64(throws.starts[keep] + thrown)]
    return landing


@kernel(_nrt=False)
def _throw(
    throws: Throws, streams: Ints, draws: Ints, number: int, keeps: Ints, hands: Ints
) -> None:
    serving = throws.serving * (number == 1)
    for index in range(len(streams)):
        bits = draw(streams[index], draws[index] + number)
        hands[index] = _landing(throws, bits, keeps[index], hands[index] + serving)


@lean_kernel
def _roll_by_pages(
    throws: Throws, reading: Reading, games: Games, fills: Ints, scratch: Ints
) -> None:
    """Every roll of a turn, and the fill that it ends with. Each step is a loop of its own."""
    pages, numbers = reading
    _, rolls, width = pages.shape
    book, page_size = pages.reshape(pages.size), rolls * width
    bits, starts = scratch[0], scratch[1]
    for first in range(0, len(fills), _BLOCK):
        end = first + _BLOCK
        streams = games.streams[first:end]
        draws = games.draws[first:end]
        hands = games.hands[first:end]
        for index in range(len(hands)):
            starts[index] = numbers[np.uint64(first + index)] * page_size
        for thrown in range(rolls):
            for index in range(len(hands)):
                bits[index] = draw(streams[index], draws[index] + thrown)
            next_moves = book[page_size - (thrown + 1) * width :]
            if thrown:
                serving = throws.serving * (thrown == 1)
                _throw_again(throws, bits, next_moves, width, serving, starts, hands)
            else:
                _throw_all(throws, bits, next_moves, starts, hands)
        for index in range(len(hands)):
            fills[np.uint64(first + index)] = book[starts[index] + hands[index]]


@separate_part
def _throw_all(throws: Throws, bits: Ints, next_moves: Ints, starts: Ints, hands: Ints) -> None:
    count = throws.counts[0]
    for index in range(len(hands)):
        hand = hands[index] = throws.landings[np.uint64(below(bits[index], count))]
        prefetch(next_moves, starts[index] + hand)


@separate_part
def _throw_again(
    throws: Throws,
    bits: Ints,
    next_moves: Ints,
    width: int,
    serving: int,
    starts: Ints,
    hands: Ints,
) -> None:
    keeps = next_moves[width:]
    for index in range(len(hands)):
        start, hand = starts[index], hands[index]
        hand = hands[index] = _landing(throws, bits[index], keeps[start + hand], hand + serving)
        prefetch(next_moves, start + hand)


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
        if game.five_of[games.hands[index]] and game.fill_flips[fill] & yahtzee_box:
            games.yahtzees[index] = 1
    for index in range(len(fills)):
        fill = fills[index]
        card = cards[index] = np.uint32(card_after(game, cards[index], fill))
        upper = uppers[index] = np.uint8(uppers[index] + game.fill_upper[fill])
        games.rows[index] = row_of(game, card, upper)
    for index in range(len(fills)):
        games.draws[index] += game.rolls


@dataclass(frozen=True)
class SameDice:
    """A `Job`'s `play`, in which each player plays alone and all meet the same dice."""

    players: Sequence[Player]

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        count = len(self.players)
        sums, products = np.zeros(count, np.int64), np.zeros((count, count), np.int64)
        scores = np.concatenate([play_games([each], key, start, stop) for each in self.players])
        add_moments(scores, stop - start, sums, products)
        return {"sums": sums, "products": products}


@dataclass(frozen=True)
class YahtzeeEngine:
    players: Sequence[Player]

    @property
    def least_chunk(self) -> int:
        """In a large game, a card is read afresh for each turn of each call."""
        return _LEAST_LARGE_CHUNK if self.players[0].game.is_large else 1

    def play(self, key: Bits, start: int, stop: int, seats: Ints) -> Played:
        scores = play_games(self.players, key, start, stop, seats=seats)
        turns = np.full(stop - start, len(seats) * self.players[0].game.boxes)
        winners = (1 << np.arange(len(seats))) @ (scores == scores.max(axis=0))
        return Played(seats, np.arange(start, stop) % len(seats), turns, scores, winners)

    def tally(self, games: Played) -> Tally:
        return games.score_sums(len(self.players))


def record_game(
    players: Sequence[Player], seating: Seating, seed: int, trial: int
) -> tuple[list[list[PlayedTurn]], list[int]]:
    """Each player's turns, and the players in turn order."""
    game, boxes = players[0].game, players[0].rules.boxes
    sets = sets_of(game)
    turns: list[list[PlayedTurn]] = [[] for _ in players]
    rolls, keeps = list[list[int]](), list[list[int]]()

    def watch(player: int, games: Games, rolls_left: int, moves: Ints) -> None:
        dice, move = list(sets.faces(games.hands[0])), int(moves[0])
        if not rolls_left:
            box, points = boxes[game.fill_box[move]], int(game.fill_points[move])
            extra = int(points_for(game, games.cards[0], move)) - points
            bonus = int(bonus_for(game, games.uppers[0], game.fill_upper[move]))
            score = int(games.scores[0]) + points + bonus + extra
            turns[player].append(
                PlayedTurn([*rolls, dice], [*keeps], box, points, bonus, extra, score)
            )
            del rolls[:], keeps[:]
        elif move != sets.stand:
            rolls.append(dice)
            keeps.append(list(sets.keeps[move]))

    seats = seating.seats(seed_key(seed), trial, trial + 1)
    play_games(players, seed_key(seed), trial, trial + 1, watch, seats)
    return turns, np.roll(seats[:, 0], -trial).tolist()
