"""The kernels of `random`, `threshold:N` and `expected`. Ties go to the lowest slot."""

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.compiled.jit import inline, kernel
from simfarkle.core.inputs.cards import FACE_DOWN
from simfarkle.core.run.streams import below, draw
from simfarkle.golf.model.table import BY_RANK, BY_SLOT, NO_SLOT, PLACE, TAKE, first_legal, partner

THRESHOLD_MIND = np.dtype([("limit", np.int64)])
EXPECTED_MIND = np.dtype([("half_seen", np.int64, BY_RANK), ("scale", np.int64)])

_PAIR_ABOVE = 2


@kernel
def play_random(table: Record, mind: Record) -> int:
    """Each legal answer is as likely as the next."""
    choices = 0
    for answer in range(BY_SLOT):
        choices += table.legal >> answer & 1
    table.luck = draw(table.luck, 1)
    skip = below(table.luck, choices)
    for answer in range(BY_SLOT):
        skip -= table.legal >> answer & 1
        if skip < 0:
            break
    return answer


@inline
def _threshold_slot(table: Record, limit: int) -> int:
    own, card = table.shown[table.player], table.card
    if table.values[card] > _PAIR_ABOVE:
        for slot in range(1, BY_SLOT):
            if (own[partner(slot)] == card) & (own[slot] != card):
                return slot
    if table.values[card] > limit:
        return NO_SLOT
    chosen, highest = NO_SLOT, limit
    for slot in range(1, BY_SLOT):
        value = table.values[own[slot]]
        if (own[slot] != FACE_DOWN) & (own[slot] != own[partner(slot)]) & (value > highest):
            chosen, highest = slot, value
    if chosen == NO_SLOT:
        for slot in range(BY_SLOT - 1, 0, -1):
            chosen = slot if own[slot] == FACE_DOWN else chosen
    return chosen


@kernel
def play_threshold(table: Record, mind: Record) -> int:
    if table.question != TAKE and table.question != PLACE:
        return first_legal(table)
    slot = _threshold_slot(table, mind.limit)
    return slot if table.question == PLACE else int(slot != NO_SLOT)


@inline
def _count_unseen(table: Record, mind: Record) -> None:
    """The expected score of a column of one rank and a face-down card, or of two face down.

    Scores are multiplied by the ways to deal two unseen cards, so that ties are exact.
    """
    count = points = 0
    for rank in range(1, table.ranks + 1):
        count += table.unseen[rank]
        points += table.unseen[rank] * table.values[rank]
    second = max(count - 1, 1)
    both_hidden = 2 * points * second
    for rank in range(1, table.ranks + 1):
        copies, value = table.unseen[rank], table.values[rank]
        pairing = table.column_points[rank, rank] - 2 * value
        mind.half_seen[rank] = (value * count + points + copies * pairing) * second
        both_hidden += copies * (copies - 1) * pairing
    mind.half_seen[FACE_DOWN], mind.scale = both_hidden, count * second


@inline
def _expected_column(table: Record, mind: Record, one: int, other: int) -> int:
    if one == FACE_DOWN or other == FACE_DOWN:
        return mind.half_seen[one + other]  # type: ignore[no-any-return]
    return table.column_points[one, other] * mind.scale  # type: ignore[no-any-return]


@kernel
def _best_gain(table: Record, mind: Record, card: int) -> tuple[int, int]:
    """The largest fall in a column's expected score and its slot, or 0 and no slot."""
    own = table.shown[table.player]
    best, chosen = 0, NO_SLOT
    for slot in range(1, BY_SLOT):
        kept = own[partner(slot)]
        gain = _expected_column(table, mind, own[slot], kept)
        gain -= _expected_column(table, mind, card, kept)
        if gain > best:
            best, chosen = gain, slot
    return best, chosen


@kernel
def play_expected(table: Record, mind: Record) -> int:
    if table.question != TAKE and table.question != PLACE:
        return first_legal(table)
    _count_unseen(table, mind)
    gain, slot = _best_gain(table, mind, table.card)
    if table.question == PLACE or slot == NO_SLOT:
        return slot
    ahead_of_drawing = 0
    for rank in range(1, table.ranks + 1):
        ahead_of_drawing += table.unseen[rank] * (gain - _best_gain(table, mind, rank)[0])
    return int(ahead_of_drawing >= 0)
