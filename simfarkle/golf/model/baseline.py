"""How `threshold:N` plays. A hole runs this itself, since a call would cost more than the move."""

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.bits import lowest_bit
from simfarkle.core.jit.kernels import inline
from simfarkle.core.jit.lanes import short_loops
from simfarkle.core.jit.parts import pick
from simfarkle.golf.keys import MAX_VALUE
from simfarkle.golf.model.scoring import WIDE, cancelled, completing
from simfarkle.golf.model.table import (
    KNOCK,
    NO_SLOT,
    Index,
    holding,
    replaceable,
)

NO_LIMIT = 2 * MAX_VALUE
"""In a list of each policy's limit, for one that is no threshold."""

_PAIR_ABOVE = 2


@inline
def plain_answer(table: Record) -> int:
    """To all but taking and placing: knock on knowing every card, and flip only if forced."""
    if table.question == KNOCK:
        return int(not table.blind[table.player])
    return lowest_bit(table.legal)


@inline
def plan_turn(
    table: Record, scoring: Record, player: Index, limit: int, among: int
) -> tuple[int, int]:
    """Of these slots, those that may be changed, and the one for a low card: that of the highest
    known card above the limit, or else the first unknown one, if any."""
    short_loops()
    layout, last = table.shown[player], WIDE - 1
    among &= replaceable(table, player)
    unknown = holding(table, layout, FACE_DOWN)
    counting = among & ~unknown
    # A card's points above its slot, counted backwards so that a tie goes to the lowest.
    highest = floor = limit * WIDE + last
    for slot in range(1, table.slots + 1):
        rank = layout[np.uint64(slot)]
        counting &= ~cancelled(scoring, holding(table, layout, rank))
        order = table.values[rank] * WIDE + last - slot
        highest = max(highest, pick(counting >> slot & 1, order, floor))
    high = last - (highest & last)
    unknown &= among
    return counting | unknown, pick(high == NO_SLOT, lowest_bit(unknown) & last, high)


@inline
def planned_slot(
    table: Record, scoring: Record, player: Index, limit: int, plan: tuple[int, int]
) -> int:
    """Where the table's card goes, or no slot if it is not wanted."""
    layout, value = table.shown[player], table.values[np.uint64(table.card)]
    free, spare = plan
    pairs = completing(scoring, holding(table, layout, table.card)) & free
    if table.pairs_anywhere and pairs and value > _PAIR_ABOVE:
        return plan_turn(table, scoring, player, limit, pairs)[1]
    pairing = (pairs != 0) & (value > _PAIR_ABOVE)
    return pick(pairing, lowest_bit(pairs), spare * (value <= limit))  # type: ignore[no-any-return]
