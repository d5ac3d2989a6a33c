"""The kernel that turns solved values into moves.

A *page* holds a position's move for every roll: `page[rolls left, roll]`. With no rolls left a
move is a fill; otherwise it is a keep's number, or `STAND` to keep all five.
"""

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.jit import inline
from simfarkle.core.compiled.lanes import add, if_above
from simfarkle.yahtzee.model.keeps import DISTINCT, ONE_FEWER, PARTIAL, ROLL_COUNT, STAND
from simfarkle.yahtzee.model.tables import FIVE_OF, Game, bonus_for, card_after, points_for, row_of
from simfarkle.yahtzee.solver.cards import chance_of, places_of
from simfarkle.yahtzee.solver.lanes import LANES, load, spread, store
from simfarkle.yahtzee.solver.need_table import NeedTable
from simfarkle.yahtzee.solver.turn import Scratch, average_keeps, is_open, lean_kernel

_TIE = 1e-11
"""Of moves this close, the earlier box or the larger keep is chosen."""
POINTS_FOR_CERTAINTY = 2.0**36
"""So heavy a weight on a chance leaves points only to settle its ties: at most 2⁻³⁶ of chance is
given up for each point gained."""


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
