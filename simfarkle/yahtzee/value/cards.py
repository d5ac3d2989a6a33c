"""The kernels that solve cards, each after the cards that it leads to."""

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.jit.kernels import inline
from simfarkle.core.jit.lanes import add
from simfarkle.yahtzee.model.tables import (
    Game,
    NeedTable,
    bonus_for,
    card_after,
    points_for,
    row_of,
)
from simfarkle.yahtzee.value.turn import (
    LANES,
    Scratch,
    is_open,
    lean_kernel,
    load,
    solve_turn,
    spread,
    store,
)


@lean_kernel
def solve_points(game: Game, cards: Ints, nudge: float, values: Floats, scratch: Scratch) -> None:
    """Fill in `values[row]`, the points to come. The lanes are a card's upper subtotals.

    Spare lanes read on past a card's rows, so `values` has `LANES` more than there are.
    """
    for card in cards:
        end = game.first_row[card + 1]
        for first in range(game.first_row[card], end, LANES):
            lanes = min(LANES, end - first)
            for fill in range(len(scratch.worth)):
                if not is_open(game, card, fill):
                    continue
                after, points = card_after(game, card, fill), points_for(game, card, fill)
                gain = game.fill_upper[fill]
                if game.upper_bits >> game.fill_box[fill] & 1:
                    for lane in range(lanes):
                        upper = game.row_upper[np.uint64(first + lane)]
                        value = values[np.uint64(row_of(game, after, np.uint64(upper + gain)))]
                        bonus = bonus_for(game, upper, gain)
                        scratch.worth[fill, lane] = points + bonus + nudge * (bonus > 0) + value
                else:  # a lower box leaves the subtotals as they are, and so side by side
                    row = game.first_row[after] + first - game.first_row[card]
                    later = load(values[np.uint64(row) :], 0)
                    store(scratch.worth, fill, add(later, spread(points)))
            solve_turn(game, card, scratch.worth, scratch.value)
            for lane in range(lanes):
                values[first + lane] = scratch.value[0, lane]


@inline
def places_of(table: NeedTable, row: int) -> tuple[int, int]:
    """Where the row's chances would start if it skipped no need, and where they end."""
    return table.starts[row] - table.skipped[row], table.starts[row + 1]


@inline
def chance_of(chances: Floats, start: int, end: int, need: int) -> float:
    """The chance of `need` more points, for the row whose chances lie from `start` to `end`."""
    if need <= 0:
        return 1.0
    return chances[start + need - 1] if start + need <= end else 0.0


@lean_kernel
def solve_needs(game: Game, cards: Ints, table: NeedTable, shared: Ints, scratch: Scratch) -> None:
    """Fill in the table for these cards. The lanes are neighbouring needs.

    Up to a need of `shared[row]`, a row has the chances of the row before it.
    """
    chances = table.chances
    for card in cards:
        for row in range(game.first_row[card], game.first_row[card + 1]):
            start, end = places_of(table, row)
            before = places_of(table, max(row - 1, 0))[0] - start
            own = max(table.starts[row], min(start + shared[row], end))
            for place in range(table.starts[row], own):
                chances[np.uint64(place)] = chances[np.uint64(place + before)]
            if own == end:
                continue
            leads = scratch.leads[: _list_fills(game, card, row, table, scratch.leads)]
            for first in range(own, end, LANES):
                _offer_fills(leads, chances, first - start + 1, scratch.worth)
                solve_turn(game, card, scratch.worth, scratch.value)
                for lane in range(min(LANES, end - first)):
                    chances[np.uint64(first + lane)] = scratch.value[0, lane]


@inline
def _list_fills(game: Game, card: int, row: int, table: NeedTable, leads: Ints) -> int:
    upper, count = game.row_upper[row], 0
    for fill in range(len(leads)):
        if is_open(game, card, fill):
            gain = game.fill_upper[fill]
            after = row_of(game, card_after(game, card, fill), upper + gain)
            leads[count, 0] = fill
            leads[count, 1] = points_for(game, card, fill) + bonus_for(game, upper, gain)
            leads[count, 2], leads[count, 3] = places_of(table, after)
            count += 1
    return count


@inline
def _offer_fills(leads: Ints, chances: Floats, least: int, worth: Floats) -> None:
    for index in range(len(leads)):
        fill, left = leads[index, 0], least - leads[index, 1]
        start, end = leads[index, 2], leads[index, 3]
        if left + LANES <= 1 or left > end - start:  # all sure, or all hopeless
            store(worth, fill, spread(left <= 0))
        elif left > 0 and start + left + LANES - 1 <= end:
            store(worth, fill, load(chances[np.uint64(start + left - 1) :], 0))
        else:
            for lane in range(LANES):
                worth[fill, lane] = chance_of(chances, start, end, left + lane)
