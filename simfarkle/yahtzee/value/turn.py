"""One turn of best play, for eight positions on the same card at once.

Given what each fill is worth in the end:

    value(roll, no rolls left) = max over its legal fills of worth(fill)
    value(keep)                = mean over the six faces of value(keep and that die)
    value(roll, one more left) = max over its keeps of value(keep)

The last maximum is built from the keeps of one die fewer, so each step takes 1,260 operations.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints, as_int
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import add, aligned_rows, larger, of_width, times
from simfarkle.yahtzee.model.dice import (
    DISTINCT,
    KEEPS,
    ONE_FEWER,
    ONE_MORE,
    PARTIAL,
    ROLL_CHANCE,
    ROLL_COUNT,
    RUN_START,
)
from simfarkle.yahtzee.model.tables import FIVE_OF, MOST_SCORES, USUAL_SCORES, Game

LANES = 8
load, store, spread = of_width(LANES)

# These kernels allocate nothing, so they can skip counting references to a game's many arrays.
lean_kernel = kernel(_nrt=False)

_YAHTZEES = tuple(np.flatnonzero(FIVE_OF).tolist())


def lane_rows(count: int) -> Floats:
    return aligned_rows(count, LANES)


class Scratch(NamedTuple):
    """A thread's working space."""

    worth: Floats
    """`[fill, lane]`"""
    value: Floats
    """`[keep, lane]`"""
    move: Floats
    """`[keep, lane]`: the choice that gives its value."""
    leads: Ints
    """For each open fill: its number, its points, and the places of the next row's chances."""


def new_scratch(game: Game) -> Scratch:
    fills, keeps = len(game.fill_box), len(KEEPS)
    leads = np.zeros((fills, 4), np.int64)
    return Scratch(lane_rows(fills), lane_rows(keeps), lane_rows(keeps), leads)


@inline
def is_open(game: Game, card: int, fill: int) -> bool:
    return bool(card >> game.fill_box[fill] & 1)


@inline
def _take_best_fills(game: Game, card: int, worth: Floats, value: Floats) -> None:
    # Points never lose to a zero in the same box. So every roll may be offered the best zero,
    # legal or not, and then only the boxes where it scores.
    best_zero = spread(0.0)
    for fill in range(len(worth)):
        if not is_open(game, card, fill):
            store(worth, fill, spread(0.0))
        elif game.fill_points[fill] + game.fill_extra[fill] == 0:
            best_zero = larger(best_zero, load(worth, fill))
    for roll in range(ROLL_COUNT):
        best, scoring = best_zero, game.scoring_fills[roll]
        for place in range(USUAL_SCORES):
            best = larger(best, load(worth, scoring[place]))
        if game.scoring_count[roll] > USUAL_SCORES:
            for place in range(USUAL_SCORES, MOST_SCORES):
                best = larger(best, load(worth, scoring[place]))
        store(value, PARTIAL + roll, best)
    # Yahtzees have rules of their own.
    for roll in _YAHTZEES:
        allowed, joker = game.allowed[card, FIVE_OF[roll]], game.joker[card, FIVE_OF[roll]]
        best = spread(0.0)
        for box in range(game.boxes):
            if allowed >> box & 1:
                best = larger(best, load(worth, game.fill_of[joker, roll, box]))
        store(value, PARTIAL + roll, best)


@lean_kernel
def average_keeps(value: Floats) -> None:
    sixth = spread(1 / 6)
    for keep in range(PARTIAL - 1, -1, -1):
        more = ONE_MORE[np.uint64(keep)]
        low = add(add(load(value, more[0]), load(value, more[1])), load(value, more[2]))
        high = add(add(load(value, more[3]), load(value, more[4])), load(value, more[5]))
        store(value, keep, times(add(low, high), sixth))


@inline
def _take_best_of_run(value: Floats, run: int, faces: int) -> None:
    for keep in range(RUN_START[run], RUN_START[run + 1]):
        best = load(value, keep)
        for face in range(faces):
            best = larger(best, load(value, ONE_FEWER[np.uint64(keep), face]))
        store(value, keep, best)


@inline
def _take_best_keeps(value: Floats) -> None:
    # A constant count of faces lets the compiler unroll the innermost loop. As a bare
    # number, each would have Numba compile the helper again.
    for run in range(1, len(RUN_START) - 1):
        faces = DISTINCT[RUN_START[run]]
        if faces <= 2:
            _take_best_of_run(value, run, as_int(2))
        elif faces == 3:
            _take_best_of_run(value, run, as_int(3))
        elif faces == 4:
            _take_best_of_run(value, run, as_int(4))
        else:
            _take_best_of_run(value, run, as_int(5))


@lean_kernel
def solve_turn(game: Game, card: int, worth: Floats, value: Floats) -> None:
    """From `worth`, leave the value of the whole turn in `value[0]`, the keep of no dice."""
    _take_best_fills(game, card, worth, value)
    for _ in range(game.rolls - 1):
        average_keeps(value)
        _take_best_keeps(value)
    odd = even = spread(0.0)  # two sums, so that neither waits for the other
    for roll in range(0, ROLL_COUNT, 2):
        even = add(even, times(load(value, PARTIAL + roll), spread(ROLL_CHANCE[roll])))
        odd = add(odd, times(load(value, PARTIAL + roll + 1), spread(ROLL_CHANCE[roll + 1])))
    store(value, 0, add(even, odd))
