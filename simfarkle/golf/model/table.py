"""The table: all that a player can see, and so all that a policy is ever given.

Slots run from 1 to 6, as on the rule sheet, and answer 0 stands for no slot.

A policy whose move depends only on its own layout and the card can be listed as *choices*. It turns
up the first card allowed, and none if it need not. A simulation reads such a list itself, since
calling a policy would cost more than the move does.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints, Record
from simfarkle.core.inputs.notation import FACE_DOWN, JOKER
from simfarkle.core.jit.answers import to_fixed_tuple
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.golf.model.scoring import COLUMNS, SLOTS
from simfarkle.golf.model.view import View
from simfarkle.golf.rules import MOST_PLAYERS

TURN_UP, TAKE, PLACE, FLIP, FLIP_INSTEAD, OVER = range(6)
"""The questions, in the order of `Policy._QUESTIONS`."""
NEVER, OPTIONAL, MUST = range(3)
NO_SLOT, NOBODY = 0, -1
YES_OR_NO, ANY_SLOT = 0b11, 0b1111110

BY_RANK, BY_SLOT = JOKER + 1, SLOTS + 1
WIDE = 16
"""A row by rank, padded for speed."""

Index = int | np.integer[Any]
"""Hot loops pass unsigned ones, which spare Numba's test for counting from the end."""

TABLE = np.dtype(
    [
        # The rules.
        ("players", np.int64),
        ("decks", np.int64),
        ("jokers", np.int64),
        ("ranks", np.int64),
        ("holes", np.int64),
        ("turn_up", np.int64),
        ("flip_as_turn", np.int64),
        ("going_out_penalty", np.int64),
        ("flip_rule", np.int64),
        ("final_turn", np.int64),
        ("max_turns", np.int64),
        ("values", np.int64, BY_RANK),
        ("column_points", np.int16, (BY_RANK, BY_RANK)),
        # The match.
        ("match", np.uint64),
        ("matches", np.int64),
        ("hole", np.int64),
        ("starter", np.int64),
        ("totals", np.int64, MOST_PLAYERS),
        # The hole. The unseen are the stock and every face-down card.
        ("shown", np.uint8, (MOST_PLAYERS, BY_SLOT)),
        ("face_down", np.int64, MOST_PLAYERS),
        ("unseen", np.int64, BY_RANK),
        ("turns", np.int64),
        ("first_out", np.int64),
        # The question. Its card is the top discard, or the one in hand.
        ("player", np.int64),
        ("question", np.int64),
        ("card", np.int64),
        ("legal", np.int64),
        # A stream apart from the deck's, for a policy that plays at random.
        ("luck", np.uint64),
    ],
    align=True,
)

Choices = NDArray[np.void]
Columns = tuple[Record, Record, Record]

CHOICES = np.dtype([("moves", np.uint8, (COLUMNS, WIDE, WIDE, WIDE)), ("filled", np.int64)])
"""The best move in each column, by its upper card, its lower one and the card offered.

A move is its place in the order of preference and then its slot, so that the least is the best.
"""

_SLOT_BITS, _SLOT_MASK = 3, 0b111
UNWANTED = 0xFF >> _SLOT_BITS
_NO_MOVE = UNWANTED << _SLOT_BITS | NO_SLOT


@inline
def partner(slot: int) -> int:
    """The other slot of the column."""
    return slot + COLUMNS if slot <= COLUMNS else slot - COLUMNS


@inline
def next_player(table: Record, player: int) -> int:
    return player + 1 if player + 1 < table.players else 0


@inline
def face_down_slots(table: Record) -> int:
    """A bit for each face-down slot of the player to move."""
    slots = 0
    for slot in range(1, BY_SLOT):
        slots |= (table.shown[table.player, slot] == FACE_DOWN) << slot
    return slots


@inline
def first_legal(table: Record) -> int:
    """The lowest answer allowed: no slot if that will do, or else the first."""
    answer = 0
    while not table.legal >> answer & 1:
        answer += 1
    return answer


@kernel
def view_of(table: Record) -> View:
    opponents = np.empty((table.players - 1, SLOTS), np.int64)
    totals = np.empty(table.players, np.int64)
    player = table.player
    totals[0] = table.totals[player]
    for place in range(table.players - 1):
        player = next_player(table, player)
        totals[place + 1] = table.totals[player]
        for slot in range(SLOTS):
            opponents[place, slot] = table.shown[player, slot + 1]
    own = table.shown[table.player]
    return View(
        table.card,
        (own[1] + 0, own[2] + 0, own[3] + 0, own[4] + 0, own[5] + 0, own[6] + 0),
        opponents,
        to_fixed_tuple(table.unseen, BY_RANK),
        to_fixed_tuple(table.values, BY_RANK),
        not table.legal >> NO_SLOT & 1,
        table.first_out != NOBODY,
        table.turns,
        table.hole + 1,
        totals,
    )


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
