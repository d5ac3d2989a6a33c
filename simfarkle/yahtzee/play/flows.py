"""The kernel that carries probability forward from one round to the next."""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.yahtzee.model.tables import Game, bonus_for, card_after, points_for, row_of
from simfarkle.yahtzee.solver.turn import lean_kernel


class Flow(NamedTuple):
    """What is known of the games that reach each row."""

    chance: Floats
    points: Floats
    """The mean of (the score so far if the game reaches this row, else 0)."""
    squares: Floats
    starts: Ints
    """Where the row's chance of each score so far begins, in its round's array."""
    widths: Ints


@lean_kernel
def play_round(
    game: Game,
    rows: Ints,
    cards: Ints,
    fill_chances: Floats,
    flow: Flow,
    scores: Floats,
    next_scores: Floats,
    fills: Floats,
) -> None:
    """Move these rows on a round. `fills[fill]` gathers its chance, then that of each bonus."""
    for index in range(len(rows)):
        row, card = rows[index], cards[index]
        upper = game.row_upper[row]
        low, high = flow.starts[row], flow.starts[row] + flow.widths[row]
        while low < high and not scores[low]:
            low += 1
        while low < high and not scores[high - 1]:
            high -= 1
        for fill in range(len(fills)):
            share = fill_chances[index, fill]
            if not share:
                continue
            gain, chance = game.fill_upper[fill], share * flow.chance[row]
            bonus = bonus_for(game, upper, gain)
            points = points_for(game, card, fill) + bonus
            after = row_of(game, card_after(game, card, fill), upper + gain)
            fills[fill, 0] += chance
            fills[fill, 1] += chance * (bonus > 0)
            fills[fill, 2] += chance * (points - bonus > game.fill_points[fill])
            flow.chance[after] += chance
            flow.points[after] += share * flow.points[row] + chance * points
            flow.squares[after] += share * (flow.squares[row] + 2 * points * flow.points[row])
            flow.squares[after] += chance * points * points
            target = flow.starts[after] + low - flow.starts[row] + points
            for score in range(high - low):
                next_scores[np.uint64(target + score)] += share * scores[np.uint64(low + score)]
