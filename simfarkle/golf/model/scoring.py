"""The rules of scoring, as tables.

Cards of one rank score together, by the slots that they lie in, and no other rank changes that. So
a layout's score is a sum of look-ups, one for each rank. A set of slots has bit 1 for slot 1, and
so on. Bit 0 stands for no slot, and the tables leave it out.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints, Record
from simfarkle.core.inputs.notation import JOKER, SUITS
from simfarkle.core.jit.parts import part
from simfarkle.golf.keys import MOST_SLOTS, cards_to_cancel, joker_pair_points, slot_count
from simfarkle.golf.rules import Rules

WIDE = 16
"""A row by rank or by slot, padded for speed."""

_SETS = 1 << MOST_SLOTS

SCORING = np.dtype(
    [
        ("points", np.int16, (_SETS, WIDE)),
        ("cancelled", np.uint16, _SETS),
        ("completing", np.uint16, _SETS),
        ("joining", np.uint16, _SETS),
        # By slot, those of its column; by rank, the points that one cancelled line saves.
        ("column", np.int64, WIDE),
        ("saving", np.int64, WIDE),
    ],
    align=True,
)


@part
def points_in(scoring: Record, slots: int, rank: int) -> int:
    """What cards of this rank score in these slots."""
    return scoring.points[np.uint64(slots >> 1), np.uint64(rank)]  # type: ignore[no-any-return]


@part
def cancelled(scoring: Record, slots: int) -> int:
    """Those of these slots that cancel, if all hold one rank."""
    return scoring.cancelled[np.uint64(slots >> 1)]  # type: ignore[no-any-return]


@part
def completing(scoring: Record, slots: int) -> int:
    """The slots where one more card of their rank would cancel."""
    return scoring.completing[np.uint64(slots >> 1)]  # type: ignore[no-any-return]


@part
def joining(scoring: Record, slots: int) -> int:
    """The slots where one more card of their rank would cancel, or come nearer to it."""
    return scoring.joining[np.uint64(slots >> 1)]  # type: ignore[no-any-return]


def as_set(slots: object) -> int:
    return sum(1 << slot for slot in np.ravel(slots).tolist())  # type: ignore[call-overload]


def slot_grid(rules: Rules) -> Ints:
    """`[row, column]`: the slot's number."""
    return np.arange(1, slot_count(rules) + 1).reshape(rules.rows, rules.columns)


def rank_values(rules: Rules) -> tuple[int, ...]:
    """The points of each rank in the deck, from the ace."""
    return (*rules.values, rules.joker_value) if rules.jokers else rules.values


def card_values(rules: Rules) -> Ints:
    """The points by rank, in a `WIDE` row, with none for a face-down card."""
    values = np.zeros(WIDE, np.int64)
    values[1 : 1 + len(rank_values(rules))] = rank_values(rules)
    return values


def cancelled_values(rules: Rules) -> Ints:
    """The points by rank of a line that cancels."""
    values = np.zeros(WIDE, np.int64)
    values[2], values[JOKER] = rules.pair_of_twos, joker_pair_points(rules)
    return values


def mean_and_spread(rules: Rules) -> tuple[float, float]:
    """Of the points of a card from a full deck."""
    cards = rules.values * SUITS + (rules.joker_value,) * rules.jokers
    return float(np.mean(cards)), float(np.std(cards))


@functools.lru_cache(maxsize=16)
def scoring_of(rules: Rules) -> NDArray[np.void]:
    grid = slot_grid(rules)
    sets = np.arange(1 << grid.size) << 1
    slots = 1 << grid.ravel()
    holds = sets[:, None] & slots != 0
    columns = np.array([as_set(column) for column in grid.T])
    rows = np.array([as_set(row) for row in grid])
    lines = {"columns": columns, "lines": np.append(columns, rows)}.get(rules.cancel, columns[:0])

    whole = sets[:, None] & lines == lines
    count, cancels = whole.sum(axis=1), np.bitwise_or.reduce(whole * lines, axis=1)
    if rules.cancel == "anywhere":
        count = holds.sum(axis=1) // 2
        cancels = (holds & (holds.cumsum(axis=1) <= 2 * count[:, None])) @ slots
    completes = (count[(sets[:, None] | slots) >> 1] > count[:, None]) @ slots
    begun = np.bitwise_or.reduce((sets[:, None] & lines != 0) * lines, axis=1)

    bonuses = np.array([0, 0, *rules.matched_columns])
    matched = np.minimum(whole[:, : rules.columns].sum(axis=1), len(bonuses) - 1)
    counting = holds[(sets & ~cancels) >> 1].sum(axis=1)
    points = np.outer(counting, card_values(rules)) + np.outer(count, cancelled_values(rules))
    points[:, 1:] += bonuses[matched, None]

    scoring = np.zeros(1, SCORING)
    tables = scoring[0]
    tables["points"][: len(sets)] = points
    tables["cancelled"][: len(sets)] = cancels
    tables["completing"][: len(sets)] = completes
    tables["joining"][: len(sets)] = completes | begun & ~sets
    tables["column"][grid] = columns
    tables["saving"] = cards_to_cancel(rules) * card_values(rules) - cancelled_values(rules)
    scoring.flags.writeable = False
    return scoring


def with_scoring(kind: np.dtype[np.void], rules: Rules, count: int = 1) -> NDArray[np.void]:
    """Empty records of this kind, but for their `scoring`."""
    records = np.zeros(count, kind)
    records["scoring"] = scoring_of(rules)
    return records
