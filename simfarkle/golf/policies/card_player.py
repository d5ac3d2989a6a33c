"""The kernel of `card`: a count that a person can do at the table."""

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.bits import count_bits, lowest_bit
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import short_loops
from simfarkle.golf.keys import slot_count
from simfarkle.golf.model.scoring import SCORING, cancelled, completing, joining, points_in
from simfarkle.golf.model.table import (
    FLIP,
    FLIP_INSTEAD,
    KNOCK,
    MUST,
    NO_SLOT,
    NOBODY,
    TAKE,
    TURN_UP,
    holding,
    known_points,
    next_player,
    replaceable,
)
from simfarkle.golf.rules import Rules

BONUSES = ("pair_bonus", "column_bonus", "gift")
NUMBERS = ("hidden", *BONUSES, "take", "keep", "out_lead", "last_hidden", "last_take")
HABITS = ("one_column", "flips")
INSTEAD = ("flip_down", "flip_lead", "knock_lead")
"""A turn is spent on a flip with at most so many cards face down, and at least such a lead; or on a
knock, with at least such a lead."""
CARD_NUMBERS = (*NUMBERS, *HABITS, *INSTEAD)
CARD_MIND = np.dtype(
    [*((name, np.int64) for name in (*CARD_NUMBERS, "patience")), ("scoring", SCORING)], align=True
)
NO_KNOCK = 10**6
_NO_SAVING = -(2**62)


def patient_turns(rules: Rules) -> int:
    """After so many turns the card goes out whatever the scores, so that holes end."""
    return slot_count(rules) * (5 if rules.going_out_penalty else 2)


@inline
def _count(table: Record, mind: Record, player: int) -> int:
    layout = table.shown[player]
    unknown = count_bits(holding(table, layout, FACE_DOWN))
    return known_points(table, mind.scoring, layout) + unknown * mind.last_hidden  # type: ignore[no-any-return]


@kernel(_nrt=False)
def _lead(table: Record, mind: Record) -> int:
    """By how much the player is below all the others, with each unknown card as `last_hidden`."""
    other, lowest = table.player, -_NO_SAVING
    for _ in range(table.players - 1):
        other = next_player(table, other)
        lowest = min(lowest, _count(table, mind, other))
    return lowest - _count(table, mind, table.player)


@inline
def _is_late(table: Record, mind: Record) -> bool:
    return bool(table.turns >= mind.patience * table.players)


@inline
def _may_go_out(table: Record, mind: Record, saving: int) -> bool:
    return bool(_lead(table, mind) + saving >= mind.out_lead or _is_late(table, mind))


@kernel(_nrt=False)
def best_saving(table: Record, mind: Record, card: int) -> tuple[int, int]:
    """What a card saves in its best slot, and that slot."""
    short_loops()
    scoring, own = mind.scoring, table.shown[table.player]
    theirs, last_turn = table.shown[next_player(table, table.player)], table.first_out != NOBODY
    hidden = mind.last_hidden if last_turn else mind.hidden
    alike, unknown = holding(table, own, card), holding(table, own, FACE_DOWN)
    best, chosen, slots = _NO_SAVING, NO_SLOT, replaceable(table, table.player)
    while slots:
        slot = lowest_bit(slots)
        here, old = 1 << slot, own[np.uint64(slot)]
        slots ^= here
        known, mates = old != FACE_DOWN, holding(table, own, old) ^ here
        cost = points_in(scoring, alike | here, card) - points_in(scoring, alike & ~here, card)
        saving = points_in(scoring, mates | here, old) - points_in(scoring, mates, old) - cost
        saving += hidden * (not known)
        if not last_turn:
            goes_out = table.face_down[table.player] == here and not table.peek
            if goes_out and not _may_go_out(table, mind, mind.last_hidden - cost):
                continue
            joins = joining(scoring, alike) >> slot & 1
            parts = (joining(scoring, mates) & ~cancelled(scoring, mates | here)) >> slot & 1
            saving += mind.pair_bonus * (joins - (parts & known & (old != card)))
            saving += mind.column_bonus * (scoring.column[slot] & ~unknown == 0)
            saving -= mind.gift * (known & (completing(scoring, holding(table, theirs, old)) != 0))
        best, chosen = max(best, saving), slot if saving > best else chosen
    return best, chosen


@inline
def takes(table: Record, mind: Record, saving: int) -> bool:
    return bool(saving >= (mind.take if table.first_out == NOBODY else mind.last_take))


@inline
def keeps(table: Record, mind: Record, saving: int) -> bool:
    if table.first_out != NOBODY:
        return saving >= 1
    discard_goes_out = table.flip_rule == MUST and count_bits(table.face_down[table.player]) == 1
    if discard_goes_out and not _may_go_out(table, mind, 0):
        return True
    return bool(saving >= mind.keep)


@inline
def knocks(table: Record, mind: Record) -> bool:
    """Whether to, rather than draw."""
    if not table.knock or table.first_out != NOBODY:
        return False
    return bool(_lead(table, mind) >= mind.knock_lead or (table.peek and _is_late(table, mind)))


@inline
def flip_for_draw(table: Record, mind: Record) -> int:
    """The slot to turn up rather than draw, if any."""
    face_down = table.face_down[table.player]
    if table.first_out != NOBODY or count_bits(face_down) > mind.flip_down:
        return NO_SLOT
    return lowest_bit(face_down) if _lead(table, mind) >= mind.flip_lead else NO_SLOT


@kernel(_nrt=False)
def play_card(table: Record, mind: Record) -> int:
    face_down = table.face_down[table.player]
    if table.question == TURN_UP:
        for column in range(1, table.columns + 1 if mind.one_column else 0):
            if table.legal & mind.scoring.column[column]:
                return lowest_bit(table.legal & mind.scoring.column[column])
        return lowest_bit(table.legal)
    if table.question == FLIP:
        return lowest_bit(face_down if mind.flips and count_bits(face_down) > 1 else table.legal)
    saving, slot = best_saving(table, mind, table.card)
    if table.question == KNOCK:
        return int(not takes(table, mind, saving) and knocks(table, mind))
    if table.question == FLIP_INSTEAD:
        return NO_SLOT if takes(table, mind, saving) else flip_for_draw(table, mind)
    if table.question == TAKE:
        return int(takes(table, mind, saving))
    return slot if not table.legal >> NO_SLOT & 1 or keeps(table, mind, saving) else NO_SLOT
