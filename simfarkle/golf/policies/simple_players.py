"""The kernels of `random`, `threshold:N` and `expected`. Ties go to the lowest slot."""

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.jit.bits import count_bits, nth_bit
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.run.streams import below, draw
from simfarkle.golf.model.baseline import plain_answer, plan_turn, planned_slot
from simfarkle.golf.model.scoring import SCORING
from simfarkle.golf.model.table import NO_SLOT, PLACE, TAKE, replaceable
from simfarkle.golf.policies.prices import (
    ODDS,
    PRICES,
    ROUNDING,
    best_gain,
    count_unseen,
    gains_in,
    mean_of,
    price_layout,
)

THRESHOLD_MIND = np.dtype([("limit", np.int64), ("scoring", SCORING)], align=True)
EXPECTED_MIND = np.dtype([("odds", ODDS), ("prices", PRICES), ("scoring", SCORING)], align=True)


@kernel
def play_random(table: Record, mind: Record) -> int:
    """Each legal answer is as likely as the next."""
    table.luck = draw(table.luck, 1)
    return nth_bit(table.legal, below(table.luck, count_bits(table.legal)))


@kernel
def play_threshold(table: Record, mind: Record) -> int:
    if table.question != TAKE and table.question != PLACE:
        return plain_answer(table)
    plan = plan_turn(table, mind.scoring, table.player, mind.limit, table.every_slot)
    slot = planned_slot(table, mind.scoring, table.player, mind.limit, plan)
    return slot if table.question == PLACE else int(slot != NO_SLOT)


@kernel(_nrt=False)
def play_expected(table: Record, mind: Record) -> int:
    if table.question != TAKE and table.question != PLACE:
        return plain_answer(table)
    layout, slots = table.shown[table.player], replaceable(table, table.player)
    count_unseen(table, mind.scoring, mind.odds)
    price_layout(table, mind.scoring, mind.odds, layout, mind.prices)
    gain, slot = best_gain(table, mind.prices, layout, slots, table.card)
    if table.question == PLACE or slot == NO_SLOT:
        return slot
    return int(gain >= mean_of(mind.odds, gains_in(mind.prices, layout, slots)) - ROUNDING)
