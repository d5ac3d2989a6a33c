"""The kernel of `strong`: it weighs every move, against every card that it might draw."""

import functools
import hashlib
import json
from pathlib import Path

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.bits import lowest_bit
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.golf.model.hole import may_decline_flip
from simfarkle.golf.model.table import (
    FLIP,
    FLIP_INSTEAD,
    KNOCK,
    NEVER,
    NO_SLOT,
    PLACE,
    TAKE,
    TURN_UP,
    replaceable,
)
from simfarkle.golf.policies.prices import best_gain, load, mean_of
from simfarkle.golf.policies.survey import NO_GIFT, Weights, survey
from simfarkle.golf.policies.value import value_of
from simfarkle.golf.rules import Rules

WEIGHTS_FILE = Path(__file__).with_name("strong_weights.json")


@functools.cache
def tuned_weights() -> Weights:
    stored = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return {name: np.array(weights, np.float32) for name, weights in stored.items()}


def hole_key(rules: Rules) -> dict[str, object]:
    """For the cache: all that the play of `strong` in a single hole depends on."""
    keys = rules.model_dump(mode="json", exclude={"name", "holes", "score_limit"})
    return {"rules": keys, "weights": hashlib.sha256(WEIGHTS_FILE.read_bytes()).hexdigest()}


@inline
def as_it_lies(table: Record, mind: Record, down: int, gift: int) -> float:
    """The value of an ending that changes no card."""
    return value_of(table, mind, (np.int64(NO_SLOT), np.int64(0)), down, np.int64(gift))  # type: ignore[arg-type]


@kernel(_nrt=False)
def weigh_flips(table: Record, mind: Record, slots: int, gift: int) -> tuple[float, int]:
    """The one of these slots that is best turned up, by its mean value over what it might be.

    Each one's value is left in `mind.moves[FACE_DOWN]`.
    """
    best, chosen = np.inf, NO_SLOT
    for slot in range(1, table.slots + 1):
        if not slots >> slot & 1:
            continue
        value, down = 0.0, table.face_down[table.player] & ~(1 << slot)
        if mind.twin[slot] != slot and slots >> mind.twin[slot] & 1:
            value = mind.moves[FACE_DOWN, mind.twin[slot]]
        elif mind.layout[slot] != FACE_DOWN:
            value = as_it_lies(table, mind, down, gift)
        else:
            for card in range(1, table.ranks + 1):
                value += mind.odds.chance[card] * value_of(table, mind, (slot, card), down, gift)
        mind.moves[FACE_DOWN, slot] = value
        if value < best:
            best, chosen = value, slot
    return best, chosen


@kernel(_nrt=False)
def weigh_discards(table: Record, mind: Record, first: int, last: int) -> None:
    """Fill in `mind.moves[card, NO_SLOT]` for the cards from `first` to `last`."""
    down = table.face_down[table.player]
    passing = as_it_lies(table, mind, down, NO_GIFT)
    flipping = 0.0
    if table.flip_rule != NEVER:
        flipping = weigh_flips(table, mind, down, np.int64(NO_GIFT))[0] - passing  # type: ignore[arg-type]
        flipping = min(flipping, 0.0) if may_decline_flip(table) else flipping
    # Discards differ only as gifts, and most are none.
    for card in range(first, last + 1):
        value = as_it_lies(table, mind, down, card) if mind.gift[card] else passing
        mind.moves[card, NO_SLOT] = mind.drawn[card] = value + flipping


@inline
def _weigh_swap(table: Record, mind: Record, card: int, slot: int) -> float:
    down = table.face_down[table.player]
    down = down | 1 << slot if table.peek else down & ~(1 << slot)
    value = value_of(table, mind, (slot, card), down, np.int64(mind.layout[slot]))  # type: ignore[arg-type]
    mind.moves[card, slot] = value
    return value


@kernel(_nrt=False)
def weigh_swaps(table: Record, mind: Record, card: int, slots: int) -> tuple[float, int]:
    """The best of these slots for the card. Each one's value is left in `mind.moves`."""
    best, chosen, weighed = np.inf, NO_SLOT, slots
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        if mind.twin[slot] != slot and weighed >> mind.twin[slot] & 1:
            mind.moves[card, slot] = mind.moves[card, mind.twin[slot]]
            continue
        value = _weigh_swap(table, mind, card, slot)
        if value < best:
            best, chosen = value, slot
    return best, chosen


@kernel(_nrt=False)
def _beats_drawing(table: Record, mind: Record, value: float, taking: float) -> bool:
    """Whether a move of this value does, given that of `taking` the discard.

    Each swap that is weighed can only improve drawing, so they stop once it has caught up. The
    likeliest go first, and mostly settle it.
    """
    slots = replaceable(table, table.player)
    weigh_discards(table, mind, np.int64(1), table.ranks)  # type: ignore[arg-type]
    mind.drawn[table.card] = min(mind.drawn[table.card], taking)
    drawing = mean_of(mind.odds, load(mind.drawn, 0))
    for likeliest_only in (True, False):
        for card in range(1, table.ranks + 1):
            if drawing <= value:
                return False
            if card != table.card and mind.odds.chance[card]:
                likeliest = 1 << best_gain(table, mind.prices, mind.layout, slots, card)[1]
                tried = slots & (likeliest if likeliest_only else ~likeliest)
                gain = max(mind.drawn[card] - weigh_swaps(table, mind, card, tried)[0], 0.0)
                mind.drawn[card] -= gain
                drawing -= mind.odds.chance[card] * gain
    return value < drawing


@kernel(_nrt=False)
def play_strong(table: Record, mind: Record) -> int:
    question, slots = table.question, table.legal & table.every_slot
    if question == TURN_UP and slots == table.every_slot:
        return 1
    survey(table, mind)
    down, may_pass = table.face_down[table.player], table.legal >> NO_SLOT & 1
    if question in (TURN_UP, FLIP):
        flipping, slot = weigh_flips(table, mind, slots, table.card)
        passes = may_pass and as_it_lies(table, mind, down, table.card) <= flipping
        return NO_SLOT if passes else slot
    if question == PLACE:
        placing, slot = weigh_swaps(table, mind, table.card, slots)
        if may_pass:
            weigh_discards(table, mind, table.card, table.card)
        return NO_SLOT if may_pass and mind.drawn[table.card] <= placing else slot

    # The other questions ask whether one move is better than all that a "no" leaves open.
    taking = weigh_swaps(table, mind, table.card, replaceable(table, table.player))[0]
    value, answer, others = taking, 1, np.inf
    if question != TAKE and table.flip_as_turn:
        flipping, slot = weigh_flips(table, mind, down, table.card)
        if flipping < taking:
            value, answer = flipping, slot
        elif question == FLIP_INSTEAD:
            return NO_SLOT
    if question == KNOCK:
        others = value
        value, answer = as_it_lies(table, mind, np.int64(0), table.card), 1  # type: ignore[arg-type]
    return answer if value < others and _beats_drawing(table, mind, value, taking) else 0
