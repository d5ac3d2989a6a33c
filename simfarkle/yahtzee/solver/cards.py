"""The kernels that solve cards, each after the cards that it leads to."""

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.jit import inline
from simfarkle.yahtzee.model.tables import Game, bonus_for, card_after, points_for, row_of
from simfarkle.yahtzee.solver.lanes import LANES
from simfarkle.yahtzee.solver.turn import Scratch, is_open, lean_kernel, solve_turn


@lean_kernel
def solve_points(game: Game, cards: Ints, values: Floats, scratch: Scratch) -> None:
    """Fill in `values[row]`, the points to come. The lanes are a card's upper subtotals."""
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
                        later = values[np.uint64(row_of(game, after, np.uint64(upper + gain)))]
                        scratch.worth[fill, lane] = points + bonus_for(game, upper, gain) + later
                else:  # a lower box leaves the subtotals as they are, and so side by side
                    row = game.first_row[after] + first - game.first_row[card]
                    for lane in range(lanes):
                        scratch.worth[fill, lane] = points + values[np.uint64(row + lane)]
            solve_turn(game, card, scratch.worth, scratch.value)
            for lane in range(lanes):
                values[first + lane] = scratch.value[0, lane]


@inline
def chance_of(chances: Floats, start: int, end: int, need: int) -> float:
    """The chance of `need` more points, for the row whose chances lie from `start` to `end`."""
    if need <= 0:
        return 1.0
    return chances[start + need - 1] if start + need <= end else 0.0


@lean_kernel
def solve_needs(game: Game, cards: Ints, starts: Ints, chances: Floats, scratch: Scratch) -> None:
    """Fill in `chances[starts[row] + need - 1]`. The lanes are neighbouring needs."""
    for card in cards:
        for row in range(game.first_row[card], game.first_row[card + 1]):
            upper, needs = game.row_upper[row], starts[row + 1] - starts[row]
            for least in range(1, needs + 1, LANES):
                for fill in range(len(scratch.worth)):
                    if not is_open(game, card, fill):
                        continue
                    gain = game.fill_upper[fill]
                    left = least - points_for(game, card, fill) - bonus_for(game, upper, gain)
                    after = row_of(game, card_after(game, card, fill), upper + gain)
                    start, end = starts[after], starts[after + 1]
                    for lane in range(LANES):
                        scratch.worth[fill, lane] = chance_of(chances, start, end, left + lane)
                solve_turn(game, card, scratch.worth, scratch.value)
                for lane in range(min(LANES, needs + 1 - least)):
                    chances[starts[row] + least - 1 + lane] = scratch.value[0, lane]
