"""A policy as a table, where its move depends only on its own layout and the card offered.

It turns up the first card allowed, and none if it need not. A simulation reads such a table itself,
since calling a policy would cost more than the move does.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints, Record
from simfarkle.core.compiled.jit import inline
from simfarkle.golf.model.scoring import COLUMNS
from simfarkle.golf.model.table import BY_RANK, NO_SLOT, WIDE

Choices = NDArray[np.void]
Columns = tuple[Record, Record, Record]

CHOICES = np.dtype([("moves", np.uint8, (COLUMNS, WIDE, WIDE, WIDE)), ("filled", np.int64)])
"""The best move in each column, by its upper card, its lower one and the card offered.

A move is its place in the order of preference and then its slot, so that the least is the best.
"""

_SLOT_BITS, _SLOT_MASK = 3, 0b111
UNWANTED = 0xFF >> _SLOT_BITS
_NO_MOVE = UNWANTED << _SLOT_BITS | NO_SLOT


def tabulate(order: Ints) -> Choices:
    """From each swap's place in the order of preference, or `UNWANTED`, by the card lifted, the
    other card of its column, and the card offered. Ties go to the lowest slot."""

    def moves(slot: int) -> Ints:
        return np.where(order == UNWANTED, _NO_MOVE, order << _SLOT_BITS | slot)

    choices = np.ones(1, CHOICES)
    for column in range(COLUMNS):
        upper, lower = moves(1 + column), moves(1 + column + COLUMNS).swapaxes(0, 1)
        choices["moves"][0, column, :BY_RANK, :BY_RANK, :BY_RANK] = np.minimum(upper, lower)
    return choices


def choices_of(minds: Sequence[NDArray[np.void]]) -> Choices:
    """Those of a policy that is no table are not `filled`."""
    return np.concatenate([m if m.dtype == CHOICES else np.zeros(1, CHOICES) for m in minds])


@inline
def by_card(choices: Record, own: Record) -> Columns:
    """Each column's best move with this layout, by the card offered."""
    moves = choices.moves
    return moves[0, own[1], own[4]], moves[1, own[2], own[5]], moves[2, own[3], own[6]]


@inline
def best_slot(columns: Columns, card: int) -> int:
    """Where the card goes, or no slot if it is not wanted."""
    (left, middle, right), offered = columns, np.uint64(card)
    return min(left[offered], middle[offered], right[offered]) & _SLOT_MASK  # type: ignore[no-any-return]
