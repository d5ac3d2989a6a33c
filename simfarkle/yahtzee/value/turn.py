"""One turn of best play, for eight positions on the same card at once.

Given what each fill is worth in the end:

    value(roll, no rolls left) = max over its legal fills of worth(fill)
    value(keep)                = mean over the six faces of value(keep and that die)
    value(roll, one more left) = max over its keeps of value(keep)

The last maximum is built from the keeps of one die fewer, so a step takes about 1,260 operations
for five dice.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints, as_int
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import add, aligned_rows, larger, of_width, times
from simfarkle.yahtzee.model.dice import Steps
from simfarkle.yahtzee.model.tables import USUAL_SCORES, Game, open_to

LANES = 8
load, store, spread = of_width(LANES)

# These kernels allocate nothing, so they can skip counting references to a game's many arrays.
lean_kernel = kernel(_nrt=False)


def lane_rows(count: int) -> Floats:
    return aligned_rows(count, LANES)


class Scratch(NamedTuple):
    """A thread's working space."""

    worth: Floats
    """`[fill, lane]`"""
    value: Floats
    """`[keep, lane]`, and then the served hands."""
    move: Floats
    """`[keep, lane]`: the choice that gives its value."""
    leads: Ints
    """For each open fill: its number, its points, and the places of the next row's chances."""


def new_scratch(game: Game) -> Scratch:
    fills, keeps = len(game.fill_box), game.steps.partial + game.hands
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
    partial = game.steps.partial
    for hand in range(np.uint64(game.hands)):
        best, scoring = best_zero, game.scoring_fills[hand]
        for place in range(USUAL_SCORES):
            best = larger(best, load(worth, scoring[place]))
        for more in range(np.uint8(USUAL_SCORES), game.scoring_count[hand]):
            best = larger(best, load(worth, scoring[more]))
        store(value, partial + np.int64(hand), best)
    for yahtzee in game.yahtzees:
        allowed, joker = open_to(game, card, yahtzee)
        best = spread(0.0)
        for box in range(game.boxes):
            if allowed >> box & 1:
                best = larger(best, load(worth, game.fill_of[joker, yahtzee, box]))
        store(value, partial + yahtzee, best)


@lean_kernel
def average_keeps(steps: Steps, value: Floats) -> None:
    sixth = spread(1 / 6)
    for keep in range(steps.partial - 1, -1, -1):
        more = steps.one_more[np.uint64(keep)]
        low = add(add(load(value, more[0]), load(value, more[1])), load(value, more[2]))
        high = add(add(load(value, more[3]), load(value, more[4])), load(value, more[5]))
        store(value, keep, times(add(low, high), sixth))


@inline
def serve(game: Game, value: Floats) -> None:
    """For the choice after the first roll: to stand is then to score the served hand."""
    for keep in range(game.steps.partial, game.steps.partial + game.hands - game.steps.rolls):
        store(value, keep, load(value, keep + game.steps.rolls))


@inline
def _take_best_of_run(steps: Steps, value: Floats, run: int, faces: int) -> None:
    for keep in range(steps.run_start[run], steps.run_start[run + 1]):
        best, fewer = load(value, keep), steps.one_fewer[np.uint64(keep)]
        for face in range(faces):
            best = larger(best, load(value, fewer[face]))
        store(value, keep, best)


@inline
def _take_best_keeps(steps: Steps, value: Floats) -> None:
    # A constant count of faces lets the compiler unroll the innermost loop. As a bare
    # number, each would have Numba compile the helper again.
    for run in range(1, len(steps.run_start) - 1):
        faces = steps.distinct[steps.run_start[run]]
        if faces <= 2:
            _take_best_of_run(steps, value, run, as_int(2))
        elif faces == 3:
            _take_best_of_run(steps, value, run, as_int(3))
        elif faces == 4:
            _take_best_of_run(steps, value, run, as_int(4))
        else:
            _take_best_of_run(steps, value, run, as_int(6))


@lean_kernel
def solve_turn(game: Game, card: int, worth: Floats, value: Floats) -> None:
    """From `worth`, leave the value of the whole turn in `value[0]`, the keep of no dice."""
    steps = game.steps
    _take_best_fills(game, card, worth, value)
    for rolls_left in range(1, game.rolls):
        average_keeps(steps, value)
        if rolls_left == game.rolls - 1:
            serve(game, value)
        _take_best_keeps(steps, value)
    odd = even = spread(0.0)  # two sums, so that neither waits for the other
    for roll in range(0, steps.rolls, 2):
        chances, keep = steps.chance[np.uint64(roll) :], steps.partial + roll
        even = add(even, times(load(value, keep), spread(chances[0])))
        odd = add(odd, times(load(value, keep + 1), spread(chances[1])))
    store(value, 0, add(even, odd))
