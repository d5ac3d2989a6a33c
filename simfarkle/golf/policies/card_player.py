"""The kernel of `card`: a count that a person can do at the table."""

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.parts import part
from simfarkle.golf.model.scoring import COLUMNS, SLOTS
from simfarkle.golf.model.table import (
    ANY_SLOT,
    BY_SLOT,
    FLIP,
    FLIP_INSTEAD,
    MUST,
    NO_SLOT,
    NOBODY,
    TAKE,
    TURN_UP,
    first_legal,
    next_player,
    partner,
)

BONUSES = ("pair_bonus", "column_bonus", "gift")
NUMBERS = ("hidden", *BONUSES, "take", "keep", "behind", "last_hidden", "last_take")
HABITS = ("one_column", "flips")
FLIP_NUMBERS = ("flip_down", "flip_lead")
"""A turn is spent on a flip with at most so many cards face down, and at least such a lead."""
CARD_MIND = np.dtype([(name, np.int64) for name in (*NUMBERS, *HABITS, *FLIP_NUMBERS)])
_NO_SAVING = -(2**62)


@part
def patient_turns(going_out_penalty: int) -> int:
    """After so many turns the card goes out whatever the scores, so that holes end."""
    return 30 if going_out_penalty else 12


@inline
def _count(table: Record, one: int, other: int, hidden: int) -> int:
    """A column's points, with each face-down card counted as `hidden`."""
    down = (one == FACE_DOWN) + (other == FACE_DOWN)
    return table.column_points[np.uint64(one), other] + down * hidden  # type: ignore[no-any-return]


@kernel
def _layout_count(table: Record, player: int, hidden: int) -> int:
    cards, count = table.shown[player], 0
    for slot in range(1, COLUMNS + 1):
        count += _count(table, cards[slot], cards[partner(slot)], hidden)
    return count


@inline
def _wanted_next(table: Record) -> int:
    """A bit for each rank that the next player shows, unpaired."""
    cards, ranks = table.shown[next_player(table, table.player)], 0
    for slot in range(1, BY_SLOT):
        ranks |= (cards[slot] != cards[partner(slot)]) << cards[slot]
    return ranks & ~(1 << FACE_DOWN)


@kernel
def _lowest_rival(table: Record, hidden: int) -> int:
    other = next_player(table, table.player)
    lowest = _layout_count(table, other, hidden)
    for _ in range(table.players - 2):
        other = next_player(table, other)
        lowest = min(lowest, _layout_count(table, other, hidden))
    return lowest


@kernel
def _may_go_out(table: Record, mind: Record, card: int, kept: int) -> bool:
    """Whether the last face-down card, in a column with `kept`, may be swapped for `card`."""
    hidden = mind.last_hidden
    score = _layout_count(table, table.player, hidden) - _count(table, FACE_DOWN, kept, hidden)
    score += _count(table, card, kept, hidden)
    ahead = score <= _lowest_rival(table, hidden) + mind.behind
    return bool(ahead or table.turns >= patient_turns(table.going_out_penalty) * table.players)


@kernel
def best_saving(table: Record, mind: Record, card: int) -> tuple[int, int]:
    """What a card saves in its best slot, and that slot."""
    own, last_turn = table.shown[table.player], table.first_out != NOBODY
    hidden = mind.last_hidden if last_turn else mind.hidden
    wanted, one_down = _wanted_next(table), table.face_down[table.player] == 1
    best, chosen = _NO_SAVING, NO_SLOT
    for slot in range(1, BY_SLOT):
        kept = own[partner(slot)]
        saving = _count(table, own[slot], kept, hidden) - _count(table, card, kept, hidden)
        if not last_turn:
            goes_out = one_down & (own[slot] == FACE_DOWN)
            if goes_out and not _may_go_out(table, mind, card, kept):
                continue
            saving += mind.column_bonus * ((own[slot] == FACE_DOWN) & (kept == FACE_DOWN))
            saving += mind.pair_bonus * ((card == kept) & (own[slot] != kept))
            saving -= mind.gift * (wanted >> own[slot] & 1)
        best, chosen = max(best, saving), slot if saving > best else chosen
    return best, chosen


@inline
def _first_face_down(table: Record) -> int:
    slot = 1
    while table.shown[table.player, slot] != FACE_DOWN:
        slot += 1
    return slot


@inline
def takes(table: Record, mind: Record, saving: int) -> bool:
    return bool(saving >= (mind.take if table.first_out == NOBODY else mind.last_take))


@inline
def keeps(table: Record, mind: Record, saving: int) -> bool:
    if table.first_out != NOBODY:
        return saving >= 1
    discard_goes_out = table.flip_rule == MUST and table.face_down[table.player] == 1
    if discard_goes_out and not _may_go_out(table, mind, FACE_DOWN, FACE_DOWN):
        return True
    return bool(saving >= mind.keep)


@kernel
def flip_for_draw(table: Record, mind: Record) -> int:
    """The slot to turn up rather than draw, if any."""
    if table.first_out != NOBODY or table.face_down[table.player] > mind.flip_down:
        return NO_SLOT
    score = _layout_count(table, table.player, mind.last_hidden)
    if _lowest_rival(table, mind.last_hidden) - score < mind.flip_lead:
        return NO_SLOT
    return _first_face_down(table)


@kernel
def play_card(table: Record, mind: Record) -> int:
    down = table.face_down[table.player]
    if table.question == TURN_UP:
        return partner(1) if mind.one_column and down < SLOTS else first_legal(table)
    if table.question == FLIP:
        return _first_face_down(table) if mind.flips and down > 1 else first_legal(table)
    saving, slot = best_saving(table, mind, table.card)
    if table.question == FLIP_INSTEAD:
        return NO_SLOT if takes(table, mind, saving) else flip_for_draw(table, mind)
    if table.question == TAKE:
        return int(takes(table, mind, saving))
    return slot if table.legal == ANY_SLOT or keeps(table, mind, saving) else NO_SLOT
