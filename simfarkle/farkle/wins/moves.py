"""Every move of perfect two-player play, as tables that a game kernel can read."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Bools
from simfarkle.core.compiled.jit import inline


class Moves(NamedTuple):
    """A *row* holds all the choices at one turn total. Millions of totals share far fewer rows."""

    unit: int
    zero: int
    size: int
    streaks: int
    by_roll: int
    """1 where a keep must reach the opening, which makes a second set of turns."""
    spans: NDArray[np.int64]
    """`[turn, waiting for that keep]`: where its levels start in `rows`, and its top level."""
    rows: NDArray[np.uint32]
    keeps: NDArray[np.uint8]
    """`[row, class]`: a place among the class's keeps."""
    banks: Bools
    """`[row, dice left]`, as is `presses`; 0 stands for six."""
    presses: Bools


def _empty(kind: type, dimensions: int) -> Any:
    array: NDArray[Any] = np.zeros((0,) * dimensions, kind)
    array.flags.writeable = False
    return array


NO_MOVES = Moves(
    *(1, 0, 0, 1, 0),
    spans=_empty(np.int64, 3),
    rows=_empty(np.uint32, 1),
    keeps=_empty(np.uint8, 2),
    banks=_empty(np.bool_, 2),
    presses=_empty(np.bool_, 2),
)
"""Stands in where nobody plays `max-wins`."""


def number_turn(size: int, streaks: int, score: Any, other: Any, streak: int, theirs: int) -> Any:
    return ((streak * streaks + theirs) * size + score) * size + other


def number_last_turn(size: int, streaks: int, opened: int, deficit: Any) -> Any:
    return (streaks * size) ** 2 + 2 * deficit + opened


_number_turn, _number_last_turn = inline(number_turn), inline(number_last_turn)


@inline
def turn_span(
    moves: Moves, score: int, other: int, streak: int, other_streak: int, qualified: bool
) -> tuple[int, int]:
    """Where a turn's levels start in `rows`, and its top level. Scores are as on the grid."""
    opened = int(score > moves.zero)
    if other < moves.size:
        turn = _number_turn(moves.size, moves.streaks, score, other, streak, other_streak)
    else:
        turn = _number_last_turn(moves.size, moves.streaks, opened, other - score)
        turn = min(turn, len(moves.spans) - 2 + opened)
    waiting = 0 if opened or qualified else moves.by_roll
    return moves.spans[turn, waiting, 0], moves.spans[turn, waiting, 1]


@inline
def move_row(
    moves: Moves,
    score: int,
    other: int,
    farkles: int,
    other_farkles: int,
    total: int,
    qualified: bool,
) -> int:
    """The row for a position given in points."""
    score, other = score // moves.unit + moves.zero, other // moves.unit + moves.zero
    level = total // moves.unit
    if moves.streaks == 1:
        farkles = other_farkles = 0
    if other >= moves.size:
        # Past the largest deficit in the table, only the points still needed matter.
        excess = other - score - ((len(moves.spans) - (moves.streaks * moves.size) ** 2) // 2 - 1)
        level = max(level - max(excess, 0), 0)
    start, top = turn_span(moves, score, other, farkles, other_farkles, qualified)
    return int(moves.rows[start + min(level, top)])
