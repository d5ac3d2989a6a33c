"""Pages of moves: the best ones for some rows, and how a turn played by a page ends.

A *page* holds a position's move for every roll: `page[rolls left, roll]`. With no rolls left a
move is a fill; otherwise it is a keep's number, or `STAND` to keep all five.
"""

from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import add, if_above
from simfarkle.yahtzee.model.dice import (
    DISTINCT,
    KEEPS,
    ONE_FEWER,
    ONE_MORE,
    PARTIAL,
    ROLL_CHANCE,
    ROLL_COUNT,
    STAND,
)
from simfarkle.yahtzee.model.tables import (
    FIVE_OF,
    Game,
    NeedTable,
    bonus_for,
    card_after,
    points_for,
    row_of,
)
from simfarkle.yahtzee.value.cards import chance_of, places_of
from simfarkle.yahtzee.value.turn import (
    LANES,
    Scratch,
    average_keeps,
    is_open,
    lean_kernel,
    load,
    new_scratch,
    spread,
    store,
)

_TIE = 1e-11
"""Of moves this close, the earlier box or the larger keep is chosen."""
POINTS_FOR_CERTAINTY = 2.0**36
"""So heavy a weight on a chance leaves points only to settle its ties: at most 2⁻³⁶ of chance is
given up for each point gained."""

_NO_NEEDS = NeedTable(np.zeros(1, np.int64), np.zeros(0, np.int64), np.frombuffer(bytes(8)))


@lean_kernel
def choose_moves(
    game: Game,
    positions: Ints,
    values: Floats,
    table: NeedTable,
    scratch: Scratch,
    pages: Ints,
) -> None:
    """Write a page for each `positions[index]`: a card, an upper subtotal and a need (0 for none).

    Neighbours on the same card are solved together, so sorted positions go fastest.
    """
    first = 0
    while first < len(positions):
        card, lanes = positions[first, 0], 1
        while lanes < min(LANES, len(positions) - first) and positions[first + lanes, 0] == card:
            lanes += 1
        some = positions[first : first + lanes]
        for fill in range(len(scratch.worth)):
            if not is_open(game, card, fill):
                continue
            after, gain = card_after(game, card, fill), game.fill_upper[fill]
            scored = points_for(game, card, fill)
            for lane in range(lanes):
                upper, need = some[lane, 1], some[lane, 2]
                points = scored + bonus_for(game, upper, gain)
                row = row_of(game, after, np.uint64(upper + gain))
                worth = points + values[np.uint64(row)]
                if need > 0:
                    start, end = places_of(table, row)
                    chance = chance_of(table.chances, start, end, need - points)
                    worth += POINTS_FOR_CERTAINTY * chance
                scratch.worth[fill, lane] = worth
        write_pages(game, card, scratch, pages[first : first + lanes])
        first += lanes


@lean_kernel
def write_pages(game: Game, card: int, scratch: Scratch, pages: Ints) -> None:
    """A page for each of the first lanes of `scratch.worth`."""
    for rolls_left in range(game.rolls):
        if rolls_left:
            average_keeps(scratch.value)
            _choose_keeps(scratch.value, scratch.move)
        else:
            _choose_fills(game, card, scratch)
        for lane in range(len(pages)):
            moves = pages[lane, rolls_left]
            for roll in range(ROLL_COUNT):
                moves[roll] = np.int32(scratch.move[PARTIAL + roll, lane])


@inline
def _choose_fills(game: Game, card: int, scratch: Scratch) -> None:
    for roll in range(ROLL_COUNT):
        allowed, joker = game.allowed[card, FIVE_OF[roll]], game.joker[card, FIVE_OF[roll]]
        best, move = spread(-1.0), spread(0.0)
        for box in range(game.boxes):
            if allowed >> box & 1:
                fill = game.fill_of[joker, roll, box]
                worth, to_beat = load(scratch.worth, fill), add(best, spread(_TIE))
                move = if_above(worth, to_beat, spread(fill), move)
                best = if_above(worth, to_beat, worth, best)
        store(scratch.value, PARTIAL + roll, best)
        store(scratch.move, PARTIAL + roll, move)


@inline
def _choose_keeps(value: Floats, moves: Floats) -> None:
    for keep in range(PARTIAL + ROLL_COUNT):
        best, move = load(value, keep), spread(min(keep, STAND))
        for face in range(5):  # a constant count, so that it unrolls
            if face == DISTINCT[keep]:
                break
            fewer = ONE_FEWER[keep, face]
            worth, to_beat = load(value, fewer), add(best, spread(_TIE))
            move = if_above(worth, to_beat, load(moves, fewer), move)
            best = if_above(worth, to_beat, worth, best)
        store(value, keep, best)
        store(moves, keep, move)


def blank_pages(game: Game, count: int) -> Ints:
    return np.empty((count, game.rolls, ROLL_COUNT), np.uint8)


def best_pages(
    game: Game,
    cards: Ints,
    rows: Ints,
    values: Floats,
    needs: Any = 0,
    table: NeedTable = _NO_NEEDS,
) -> Ints:
    positions = np.empty((len(rows), 3), np.int64)
    positions[:, 0], positions[:, 1], positions[:, 2] = cards, game.row_upper[rows], needs
    pages, scratch = blank_pages(game, len(rows)), new_scratch(game)
    choose_moves(game, positions, values, table, scratch, pages)
    return pages


def endings(game: Game, pages: Ints) -> Floats:
    """`[page, fill]`: the chance that a turn played by that page ends so."""
    chances = np.zeros((len(pages), len(game.fill_box)))
    _follow_pages(pages, chances, np.zeros(len(KEEPS)))
    return chances


@kernel
def _follow_pages(pages: Ints, fill_chances: Floats, held: Floats) -> None:
    for page in range(len(pages)):
        for roll in range(ROLL_COUNT):
            held[PARTIAL + roll] = ROLL_CHANCE[roll]
        for rolls_left in range(pages.shape[1] - 1, 0, -1):
            for keep in range(PARTIAL):
                held[keep] = 0.0
            for roll in range(ROLL_COUNT):
                keep = pages[page, rolls_left, roll]
                if keep != STAND:
                    held[keep] += held[PARTIAL + roll]
                    held[PARTIAL + roll] = 0.0
            for keep in range(PARTIAL):
                share = held[keep] * (1 / 6)
                if share:
                    for face in range(6):
                        held[ONE_MORE[keep, face]] += share
        for roll in range(ROLL_COUNT):
            fill_chances[page, pages[page, 0, roll]] += held[PARTIAL + roll]
