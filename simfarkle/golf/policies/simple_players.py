"""The kernels of `random`, `threshold:N` and `expected`. Ties go to the lowest slot."""

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.parts import pick
from simfarkle.core.run.streams import below, draw
from simfarkle.golf.model.scoring import card_values
from simfarkle.golf.model.table import (
    BY_RANK,
    BY_SLOT,
    NO_SLOT,
    PLACE,
    TAKE,
    UNWANTED,
    Choices,
    Index,
    best_slot,
    by_card,
    first_legal,
    partner,
    tabulate,
)
from simfarkle.golf.rules import Rules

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


def threshold_choices(rules: Rules, limit: int) -> Choices:
    """A card makes a pair if it is worth more than 2. Otherwise a low card replaces the highest
    unpaired one above the limit, or else a face-down one."""
    values = card_values(rules)
    lifted, kept, card = np.ogrid[:BY_RANK, :BY_RANK, :BY_RANK]
    low, higher_ranks = values[card] <= limit, (values > values[:, None]).sum(axis=1)
    pairs = (values[card] > _PAIR_ABOVE) & (card == kept) & (card != lifted)
    replaces = low & (lifted != FACE_DOWN) & (lifted != kept) & (values[lifted] > limit)
    turns_up = low & (lifted == FACE_DOWN)
    places = [0, 1 + higher_ranks[lifted], 1 + BY_RANK]
    return tabulate(np.select([pairs, replaces, turns_up], places, UNWANTED))


@kernel
def play_threshold(table: Record, choices: Record) -> int:
    if table.question != TAKE and table.question != PLACE:
        return first_legal(table)
    slot = best_slot(by_card(choices, table.shown[table.player]), table.card)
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
def _expected_column(table: Record, mind: Record, one: Index, other: int) -> int:
    half_seen, seen = mind.half_seen[max(one, other)], table.column_points[one, other] * mind.scale
    return pick(min(one, other) == FACE_DOWN, half_seen, seen)  # type: ignore[no-any-return]


@inline
def _best_gain(table: Record, mind: Record, card: int) -> tuple[int, int]:
    """The largest fall in a column's expected score and its slot, or 0 and no slot."""
    own = table.shown[table.player]
    best, chosen = 0, NO_SLOT
    for slot in range(1, BY_SLOT):
        kept = own[partner(slot)]
        gain = _expected_column(table, mind, own[slot], kept)
        gain -= _expected_column(table, mind, np.uint8(card), kept)
        best, chosen = max(best, gain), slot if gain > best else chosen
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
