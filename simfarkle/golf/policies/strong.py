"""The kernel of `strong`: it weighs every move, against every card that it might draw."""

import functools
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.golf.model.scoring import COLUMNS, column_points, mean_and_spread, rank_values
from simfarkle.golf.model.table import (
    BY_SLOT,
    FLIP,
    FLIP_INSTEAD,
    MUST,
    NEVER,
    NO_SLOT,
    PLACE,
    TURN_UP,
    Index,
    first_legal,
    partner,
)
from simfarkle.golf.policies.value import NO_GIFT, STRONG_MIND, appraise, consider, survey
from simfarkle.golf.rules import Rules

Weights = dict[str, NDArray[np.float32]]

WEIGHTS_FILE = Path(__file__).with_name("strong_weights.json")


@functools.cache
def tuned_weights() -> Weights:
    stored = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return {name: np.array(weights, np.float32) for name, weights in stored.items()}


def strong_mind(rules: Rules, weights: Weights) -> NDArray[np.void]:
    mind = np.zeros(1, STRONG_MIND)
    for name, array in weights.items():
        mind["network"][name] = array
    cards = slice(1, 1 + len(rank_values(rules)))
    mind["worth"][0, cards, cards] = column_points(rules)[cards, cards]
    mean, spread = mean_and_spread(rules)
    # Where cards are all worth much the same, the points at stake are those of pairing.
    mind["spread"] = max(spread, abs(mean) / 2) or 1
    return mind


@inline
def _mirrors(mind: Record, slot: int) -> bool:
    """Whether the slot above holds the same, so that a move here is worth what it is there."""
    return slot > COLUMNS and mind.layout[slot] == mind.layout[partner(slot)]


@kernel
def weigh_flips(table: Record, mind: Record) -> tuple[float, int]:
    """The face-down card that is best turned up, by its mean value over what it might be.

    Each one's value is left in `mind.moves[FACE_DOWN]`.
    """
    best, chosen = np.inf, NO_SLOT
    for slot in range(1, BY_SLOT):
        if mind.layout[slot] != FACE_DOWN:
            continue
        if _mirrors(mind, slot):
            mind.moves[FACE_DOWN, slot] = mind.moves[FACE_DOWN, partner(slot)]
            continue
        for card in range(1, table.ranks + 1):
            mind.layout[slot] = card
            consider(table, mind, table.card)
        value = 0.0
        for ending in range(appraise(mind)):
            value += mind.chance[1 + ending] * mind.values[ending]
        mind.layout[slot], mind.moves[FACE_DOWN, slot] = FACE_DOWN, value
        if value < best:
            best, chosen = value, slot
    return best, chosen


@kernel
def weigh_discards(table: Record, mind: Record, first: int, last: int) -> None:
    """Fill in `mind.moves[card, NO_SLOT]` for the cards from `first` to `last`."""
    flipping = np.inf
    if table.flip_rule != NEVER:
        flipping = weigh_flips(table, mind)[0] - mind.gift_share * mind.gift[table.card]
    # Discards differ only as gifts, and most are none.
    consider(table, mind, np.int64(NO_GIFT))
    for card in range(first, last + 1):
        if mind.gift[card]:
            consider(table, mind, card)
    appraise(mind)
    gifts = 0
    for card in range(first, last + 1):
        gifts += mind.gift[card] != 0
        ending = gifts if mind.gift[card] else 0
        passing = np.inf if table.flip_rule == MUST else mind.values[ending]
        mind.moves[card, NO_SLOT] = min(passing, flipping + mind.gift_share * mind.gift[card])


@inline
def _consider_swap(table: Record, mind: Record, card: int, slot: int) -> None:
    mind.swaps[mind.endings, 0], mind.swaps[mind.endings, 1] = card, slot
    lifted, mind.layout[slot] = np.int64(mind.layout[slot]), card
    consider(table, mind, lifted)
    mind.layout[slot] = lifted


@kernel
def _appraise_swaps(mind: Record) -> None:
    for ending in range(appraise(mind)):
        card, slot = mind.swaps[ending, 0], mind.swaps[ending, 1]
        mind.moves[card, slot] = mind.values[ending]
        mind.drawn[card] = min(mind.drawn[card], mind.moves[card, slot])


@kernel
def weigh_swaps(table: Record, mind: Record, card: int, weighed: Index) -> None:
    """Fill in `mind.moves` for this card in each slot but the one already weighed."""
    for slot in range(1, BY_SLOT):
        if slot != weighed and not _mirrors(mind, slot):
            _consider_swap(table, mind, card, slot)
    _appraise_swaps(mind)
    for slot in range(1, BY_SLOT):
        if _mirrors(mind, slot):
            mind.moves[card, slot] = mind.moves[card, partner(slot)]


@inline
def _best_move(mind: Record, card: int, legal: int) -> int:
    chosen = -1
    for slot in range(BY_SLOT):
        if legal >> slot & 1 and (chosen < 0 or mind.moves[card, slot] < mind.moves[card, chosen]):
            chosen = slot
    return chosen


@inline
def _likeliest(mind: Record, card: int) -> int:
    """The slot where this card lowers the expected score most, if it does anywhere."""
    best, chosen = np.float32(0), NO_SLOT
    for slot in range(1, BY_SLOT):
        worth = mind.worth[mind.layout[partner(slot)]]
        gain = worth[mind.layout[slot]] - worth[card]
        chosen, best = slot if gain > best else chosen, max(best, gain)
    return chosen


@inline
def _drawing(table: Record, mind: Record) -> float:
    value = 0.0
    for card in range(1, table.ranks + 1):
        value += mind.chance[card] * mind.drawn[card]
    return value


@inline
def _beats_drawing(table: Record, mind: Record, value: float, taking: float) -> bool:
    """Whether a move of this value does, given that of `taking` the discard.

    Each swap that is weighed can only improve drawing, so they stop once it has caught up. The
    likeliest go first, and mostly settle it.
    """
    weigh_discards(table, mind, np.int64(1), table.ranks)  # type: ignore[arg-type]
    for card in range(1, table.ranks + 1):
        mind.drawn[card] = mind.moves[card, NO_SLOT]
    mind.drawn[table.card] = min(mind.drawn[table.card], taking)
    if _drawing(table, mind) <= value:
        return False
    for card in range(1, table.ranks + 1):
        slot = _likeliest(mind, card)
        if slot != NO_SLOT and card != table.card:
            _consider_swap(table, mind, card, slot)
    _appraise_swaps(mind)
    for card in range(1, table.ranks + 1):
        if _drawing(table, mind) <= value:
            return False
        if card != table.card and mind.chance[card]:
            weigh_swaps(table, mind, card, _likeliest(mind, card))
    return value < _drawing(table, mind)


@kernel
def play_strong(table: Record, mind: Record) -> int:
    if table.question == TURN_UP and table.face_down[table.player] == BY_SLOT - 1:
        return first_legal(table)
    survey(table, mind, table.player)
    if table.question in (TURN_UP, FLIP):
        flipping, slot = weigh_flips(table, mind)
        consider(table, mind, table.card)
        appraise(mind)
        return NO_SLOT if table.legal >> NO_SLOT & 1 and mind.values[0] <= flipping else slot
    weigh_swaps(table, mind, table.card, np.int64(NO_SLOT))
    if table.question == PLACE:
        if table.legal >> NO_SLOT & 1:
            weigh_discards(table, mind, table.card, table.card)
        return _best_move(mind, table.card, table.legal)
    taking = np.inf
    for slot in range(1, BY_SLOT):
        taking = min(taking, mind.moves[table.card, slot])
    value, answer = taking, 1
    if table.question == FLIP_INSTEAD:
        value, answer = weigh_flips(table, mind)
        if value >= taking:
            return NO_SLOT
    return answer if _beats_drawing(table, mind, value, taking) else 0
