"""Expected scores: of a layout, and of each card in each of its slots.

They count the chance that one unknown card cancels, but not that it takes two, and they value a row
and a column that cross as if they did not. That is exact for columns of two.
"""

from typing import Any

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.bits import count_bits, lowest_bit
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import add_scaled, add_up, larger, of_width, short_loops, times
from simfarkle.golf.model.scoring import WIDE, completing, points_in
from simfarkle.golf.model.table import holding

ROUNDING = 1e-9
"""Expected scores that are nearer than this are equal."""

ODDS = np.dtype(
    [
        # By rank, with the mean over the unseen cards in the place of `FACE_DOWN`.
        ("chance", np.float64, WIDE),
        ("value", np.float64, WIDE),
        # What it saves, on average, to lie where one unknown card would cancel.
        ("pairing", np.float64, WIDE),
        # The same, given that one of the unseen copies is the card that lies there.
        ("blind_pairing", np.float64, WIDE),
    ]
)
PRICES = np.dtype([("worth", np.float64, (WIDE, WIDE)), ("score", np.float64)])
"""`worth[slot, card]` is what that card would add there to the rest of the layout."""

load, store, spread = of_width(WIDE)
"""For a row by rank."""


@inline
def mean_of(odds: Record, by_rank: Any) -> float:
    """Of some lanes, over the unseen cards."""
    return add_up(times(load(odds.chance, 0), by_rank))  # type: ignore[no-any-return]


@kernel(_nrt=False)
def count_unseen(table: Record, scoring: Record, odds: Record) -> None:
    short_loops()
    count = 0
    for rank in range(1, table.ranks + 1):
        count += table.unseen[rank]
    each, each_other = 1 / max(count, 1), 1 / max(count - 1, 1)
    mean = pairing = 0.0
    for rank in range(1, table.ranks + 1):
        copies, saving = table.unseen[rank], scoring.saving[rank]
        odds.chance[rank] = chance = copies * each
        odds.value[rank] = table.values[rank]
        odds.pairing[rank] = chance * saving
        odds.blind_pairing[rank] = blind = (copies - 1) * each_other * saving
        mean += chance * table.values[rank]
        pairing += chance * blind
    odds.value[FACE_DOWN], odds.pairing[FACE_DOWN] = mean, pairing


@inline
def _chances(scoring: Record, alike: int, unknown: int) -> int:
    """How many of the unknown cards could each cancel with those `alike`."""
    return count_bits(completing(scoring, alike) & unknown)


@kernel(_nrt=False)
def price_layout(
    table: Record, scoring: Record, odds: Record, layout: Record, prices: Record
) -> None:
    short_loops()
    unknown, score = holding(table, layout, FACE_DOWN), 0.0
    for slot in range(1, table.slots + 1):
        chances = _chances(scoring, 1 << slot, unknown)
        store(prices.worth, slot, add_scaled(load(odds.value, 0), -chances, load(odds.pairing, 0)))
        alone = odds.value[FACE_DOWN] - chances * odds.pairing[FACE_DOWN] / 2
        score += alone * (unknown >> slot & 1)
    left = table.every_slot ^ unknown
    while left:
        rank = layout[np.uint64(lowest_bit(left))]
        alike = holding(table, layout, rank)
        left ^= alike
        value, pairing, blind = odds.value[rank], odds.pairing[rank], odds.blind_pairing[rank]
        score += points_in(scoring, alike, rank) - _chances(scoring, alike, unknown) * pairing
        for slot in range(1, table.slots + 1):
            here, worth = 1 << slot, prices.worth[np.uint64(slot)]
            points = points_in(scoring, alike | here, rank)
            points -= points_in(scoring, alike & ~here, rank)
            chances = _chances(scoring, alike | here, unknown)
            chances -= _chances(scoring, alike & ~here, unknown & ~here)
            worth[rank] = points - chances * pairing
            more_chances = chances - _chances(scoring, here, unknown)
            worth[FACE_DOWN] += odds.chance[rank] * (points - value - more_chances * blind)
    prices.score = score


@inline
def gains_in(prices: Record, layout: Record, slots: int) -> Any:
    """As lanes by card, the most that it lowers the expected score in one of these slots, or 0."""
    gains = spread(0)
    while slots:
        slot = np.uint64(lowest_bit(slots))
        slots &= slots - 1
        now = spread(prices.worth[slot, layout[slot]])
        gains = larger(gains, add_scaled(now, -1, load(prices.worth, slot)))
    return gains


@inline
def best_gain(
    table: Record, prices: Record, layout: Record, slots: int, card: int
) -> tuple[float, int]:
    """The same for one card, with the first slot that gives it, or no slot."""
    short_loops()
    best, chosen = 0.0, 0
    for slot in range(1, table.slots + 1):
        gain = prices.worth[slot, layout[slot]] - prices.worth[slot, card]
        better = (gain > best + ROUNDING) & (slots >> slot & 1 == 1)
        best, chosen = gain if better else best, slot if better else chosen
    return best, chosen
