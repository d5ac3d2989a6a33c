"""Pages of moves: the best ones for some rows, and how a turn played by a page ends.

A *page* holds a position's move for every hand: `page[rolls left, hand]`. With no rolls left a
move is a fill; otherwise it is a keep's number, or the sets' `stand`, as for every served hand.
"""

from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.jit.bits import lowest_bit
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import add, if_above
from simfarkle.yahtzee.model.dice import Steps
from simfarkle.yahtzee.model.tables import (
    Game,
    NeedTable,
    bonus_for,
    card_after,
    open_to,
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
    serve,
    spread,
    store,
)

_TIE = 1e-11
"""Of moves this close, the earlier box or the larger keep is chosen."""
CLOSED = -1.0
"""The worth of a fill whose box is filled."""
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

    Neighbours are solved together, and fastest if they are on the same card.
    """
    for first in range(0, len(positions), LANES):
        some = positions[first : first + LANES]
        cards = some[:, 0]
        any_open = on_any(cards)
        for fill in range(len(scratch.worth)):
            if not is_open(game, any_open, fill):
                continue
            gain = game.fill_upper[fill]
            for lane in range(len(some)):
                card, upper, need = some[lane, 0], some[lane, 1], some[lane, 2]
                worth = CLOSED
                if is_open(game, card, fill):
                    points = points_for(game, card, fill) + bonus_for(game, upper, gain)
                    after = np.uint64(card_after(game, card, fill))
                    row = row_of(game, after, np.uint64(upper + gain))
                    worth = points + values[np.uint64(row)]
                    if need > 0:
                        start, end = places_of(table, row)
                        chance = chance_of(table.chances, start, end, need - points)
                        worth += POINTS_FOR_CERTAINTY * chance
                scratch.worth[fill, lane] = worth
        write_pages(game, cards, scratch, pages[first : first + LANES])


@inline
def on_any(cards: Ints) -> int:
    bits = 0
    for card in cards:
        bits |= card
    return bits


@lean_kernel
def write_pages(game: Game, cards: Ints, scratch: Scratch, pages: Ints) -> None:
    """A page for each of the first lanes of `scratch.worth`, which are on these cards."""
    steps = game.steps
    for rolls_left in range(game.rolls):
        if rolls_left:
            average_keeps(steps, scratch.value)
            if rolls_left == game.rolls - 1:
                serve(game, scratch.value)
            _choose_keeps(steps, scratch.value, scratch.move)
        else:
            _choose_fills(game, on_any(cards), scratch)
            _choose_for_yahtzees(game, cards, scratch)
        chosen = scratch.move[steps.partial :]
        for lane in range(len(pages)):
            moves = pages[lane, rolls_left]
            for hand in range(np.uint64(game.hands)):
                moves[hand] = np.int32(chosen[hand, lane])


@inline
def _choose_fills(game: Game, boxes: int, scratch: Scratch) -> None:
    """Among the boxes with these bits, as if there were no joker."""
    for hand in range(game.hands):
        best, move, fills = spread(CLOSED), spread(0.0), game.fill_of[0, np.uint64(hand)]
        left = boxes & (game.yahtzee_bit - 1)
        while left:
            fill = fills[np.uint64(lowest_bit(left))]
            left &= left - 1
            worth, to_beat = load(scratch.worth, fill), add(best, spread(_TIE))
            move = if_above(worth, to_beat, spread(fill), move)
            best = if_above(worth, to_beat, worth, best)
        store(scratch.value, game.steps.partial + hand, best)
        store(scratch.move, game.steps.partial + hand, move)


@inline
def _choose_for_yahtzees(game: Game, cards: Ints, scratch: Scratch) -> None:
    for hand in game.yahtzees[: len(game.yahtzees) * (game.joker_box > 0)]:
        for lane in range(len(cards)):
            allowed, joker = open_to(game, cards[lane], hand)
            best, move = CLOSED, 0
            while allowed:
                fill = game.fill_of[joker, hand, lowest_bit(allowed)]
                allowed &= allowed - 1
                if scratch.worth[fill, lane] > best + _TIE:
                    best, move = scratch.worth[fill, lane], fill
            scratch.value[game.steps.partial + hand, lane] = best
            scratch.move[game.steps.partial + hand, lane] = move


@inline
def _choose_keeps(steps: Steps, value: Floats, moves: Floats) -> None:
    for keep in range(steps.partial + steps.rolls):
        best, move = load(value, keep), spread(min(keep, steps.partial))
        fewer, faces = steps.one_fewer[np.uint64(keep)], steps.distinct[np.uint64(keep)]
        for face in range(6):  # a constant count, so that it unrolls
            if face == faces:
                break
            worth, to_beat = load(value, fewer[face]), add(best, spread(_TIE))
            move = if_above(worth, to_beat, load(moves, fewer[face]), move)
            best = if_above(worth, to_beat, worth, best)
        store(value, keep, best)
        store(moves, keep, move)
    for served in range(steps.partial + steps.rolls, len(moves)):
        store(moves, served, spread(steps.partial))


def move_type(game: Game) -> np.dtype[Any]:
    """The narrowest, since reading pages is bound by memory. Its highest number is no move."""
    return np.min_scalar_type(max(game.steps.partial + 1, len(game.fill_box)))


def blank_pages(game: Game, count: int) -> Ints:
    return np.empty((count, game.rolls, game.hands), move_type(game))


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
    _follow_pages(game.steps, pages, chances, np.zeros(game.steps.partial + game.hands))
    return chances


@kernel
def _follow_pages(steps: Steps, pages: Ints, fill_chances: Floats, kept: Floats) -> None:
    """`kept` is by partial keep, and then by hand."""
    _, rolls, hands = pages.shape
    held, stand = kept[steps.partial :], steps.partial
    for page in range(len(pages)):
        for roll in range(np.uint64(steps.rolls)):
            held[roll] = steps.chance[roll]
        for rolls_left in range(rolls - 1, 0, -1):
            for keep in range(np.uint64(steps.partial)):
                kept[keep] = 0.0
            for roll in range(np.uint64(steps.rolls)):
                move = pages[page, rolls_left, roll]
                if move != stand:
                    kept[move] += held[roll]
                    held[roll] = 0.0
            for roll in range(hands - steps.rolls if rolls_left == rolls - 1 else 0):
                held[steps.rolls + roll], held[roll] = held[roll], 0.0
            for keep in range(np.uint64(steps.partial)):
                share = kept[keep] * (1 / 6)
                if share:
                    for face in range(6):
                        kept[steps.one_more[keep, face]] += share
        for hand in range(np.uint64(hands)):
            fill_chances[page, pages[page, 0, hand]] += held[hand]
