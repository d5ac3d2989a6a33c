"""The table as the player to move knows it, which is all that a policy is ever given.

Slots count from 1, as on the rule sheet, and answer 0 stands for no slot. A layout is a row of
ranks by slot, with `FACE_DOWN` for a card that this player does not know.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.limits import CARD_PLAYERS
from simfarkle.core.inputs.notation import FACE_DOWN, JOKER
from simfarkle.core.jit.answers import to_fixed_tuple
from simfarkle.core.jit.bits import lowest_bit, places_of
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import short_loops
from simfarkle.golf.model.scoring import WIDE, cancelled, points_in
from simfarkle.golf.model.view import View

TURN_UP, TAKE, PLACE, FLIP, FLIP_INSTEAD, KNOCK, OVER = range(7)
"""The questions, in the order of `Policy._QUESTIONS`."""
NEVER, OPTIONAL, MUST, MUST_BUT_LAST = range(4)
NO_SLOT, NOBODY = 0, -1
YES_OR_NO = 0b11
BY_RANK = JOKER + 1

Index = int | np.integer[Any]
"""Hot loops pass unsigned ones, which spare Numba's test for counting from the end."""

TABLE = np.dtype(
    [
        # The rules.
        ("players", np.int64),
        ("decks", np.int64),
        ("jokers", np.int64),
        ("ranks", np.int64),
        ("slots", np.int64),
        ("columns", np.int64),
        ("every_slot", np.int64),
        ("pairs_anywhere", np.int64),
        ("turn_up", np.int64),
        ("peek", np.int64),
        ("knock", np.int64),
        ("flip_as_turn", np.int64),
        ("flip_rule", np.int64),
        ("replaces_up", np.int64),  # the slots in which a face-up card may be replaced
        ("penalty", np.int64),
        ("doubles", np.int64),
        ("final_turn", np.int64),
        ("max_turns", np.int64),
        ("score_limit", np.int64),
        ("values", np.int64, WIDE),
        # The match. It has no `holes` where a hole is played for its own sake.
        ("match", np.uint64),
        ("matches", np.int64),
        ("holes", np.int64),
        ("hole", np.int64),
        ("totals", np.int64, CARD_PLAYERS),
        # The hole. The unseen are the stock and every card that is not `shown`.
        ("shown", np.uint8, (CARD_PLAYERS, WIDE)),
        ("unseen", np.int64, BY_RANK),
        ("turns", np.int64),
        ("first_out", np.int64),
        # Each player's slots: those that lie face down; those whose card its owner has not seen;
        # those that only the owner has; and of these last, the cards that were drawn and kept.
        ("face_down", np.int64, CARD_PLAYERS),
        ("blind", np.int64, CARD_PLAYERS),
        ("private", np.int64, CARD_PLAYERS),
        ("kept", np.int64, CARD_PLAYERS),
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


@inline
def next_player(table: Record, player: int) -> int:
    return player + 1 if player + 1 < table.players else 0


@inline
def holding(table: Record, layout: Record, rank: Index) -> int:
    """The slots that hold this rank."""
    return places_of(layout, np.uint8(rank)) & table.every_slot  # type: ignore[no-any-return]


@inline
def replaceable(table: Record, player: Index) -> int:
    return table.face_down[player] | table.replaces_up  # type: ignore[no-any-return]


@inline
def known_points(table: Record, scoring: Record, layout: Record) -> int:
    """The layout's score, with nothing for an unknown card."""
    short_loops()
    points = 0
    for slot in range(1, table.slots + 1):
        rank = layout[np.uint64(slot)]
        alike = holding(table, layout, rank)
        points += points_in(scoring, alike, rank) * (lowest_bit(alike) == slot)
    return points


@inline
def cancelled_slots(table: Record, scoring: Record, layout: Record) -> int:
    short_loops()
    slots = 0
    for slot in range(1, table.slots + 1):
        slots |= cancelled(scoring, holding(table, layout, layout[np.uint64(slot)]))
    return slots & ~holding(table, layout, FACE_DOWN)


@functools.cache
def viewer(slots: int) -> Callable[[Record], View]:
    """The kernel that makes a `View`, whose tuples have a length of their own for each layout."""

    def view_of(table: Record) -> View:
        layouts = np.empty((table.players, slots), np.int64)
        totals = np.empty(table.players, np.int64)
        face_down = np.empty(slots, np.int64)
        player = table.player
        for place in range(table.players):
            totals[place] = table.totals[player]
            for slot in range(slots):
                layouts[place, slot] = table.shown[player, slot + 1]
            player = next_player(table, player)
        for slot in range(slots):
            face_down[slot] = table.face_down[player] >> slot + 1 & 1
        return View(
            table.card,
            to_fixed_tuple(layouts[0], slots),
            layouts[1:],
            to_fixed_tuple(table.unseen, BY_RANK),
            to_fixed_tuple(table.values, BY_RANK),
            not table.legal >> NO_SLOT & 1,
            table.first_out != NOBODY,
            table.turns,
            table.hole + 1,
            totals,
            to_fixed_tuple(face_down, slots),
            table.columns,
        )

    return kernel(view_of)
