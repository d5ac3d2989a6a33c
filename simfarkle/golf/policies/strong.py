"""The kernel of `strong`: it tries every move, and every card that it might draw."""

import functools
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Record
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.inputs.cards import FACE_DOWN
from simfarkle.golf.model.table import (
    BY_RANK,
    BY_SLOT,
    MUST,
    NEVER,
    NO_SLOT,
    PLACE,
    TAKE,
    TURN_UP,
    first_legal,
)
from simfarkle.golf.policies.outlook import STRONG_MIND, appraise, survey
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
        mind[name] = array
    # Where cards are all worth much the same, the points at stake are those of pairing.
    mind["spread"] = max(np.std(rules.values), abs(np.mean(rules.values)) / 2) or 1
    return mind


@kernel
def _with_card(table: Record, mind: Record, slot: int, card: int, discarded: int) -> float:
    lifted, mind.layout[slot] = mind.layout[slot], card
    value = appraise(table, mind, discarded)
    mind.layout[slot] = lifted
    return value


@kernel
def _best_flip(table: Record, mind: Record, discarded: int) -> tuple[float, int]:
    """The face-down card that is best turned up, by its mean value over what it might be."""
    best, chosen = np.inf, NO_SLOT
    for slot in range(1, BY_SLOT):
        if mind.layout[slot] == FACE_DOWN:
            value = 0.0
            for card in range(1, BY_RANK):
                value += mind.chance[card] * _with_card(table, mind, slot, card, discarded)
            if value < best:
                best, chosen = value, slot
    return best, chosen


@kernel
def weigh_moves(table: Record, mind: Record, first: int, last: int) -> None:
    """Fill in `mind.moves` for the cards from `first` to `last`."""
    flipping = np.inf
    if table.flip_rule != NEVER:
        flipping = _best_flip(table, mind, table.card)[0] - mind.gift_share * mind.gift[table.card]
    for card in range(first, last + 1):
        passing = np.inf if table.flip_rule == MUST else appraise(table, mind, card)
        mind.moves[card, NO_SLOT] = min(passing, flipping + mind.gift_share * mind.gift[card])
        for slot in range(1, BY_SLOT):
            lifted = np.int64(mind.layout[slot])
            mind.moves[card, slot] = _with_card(table, mind, slot, card, lifted)  # type: ignore[arg-type]


@kernel
def best_move(mind: Record, card: int, legal: int) -> int:
    chosen = -1
    for slot in range(BY_SLOT):
        if legal >> slot & 1 and (chosen < 0 or mind.moves[card, slot] < mind.moves[card, chosen]):
            chosen = slot
    return chosen


@kernel
def play_strong(table: Record, mind: Record) -> int:
    if table.question == TURN_UP and table.face_down[table.player] == BY_SLOT - 1:
        return first_legal(table)
    survey(table, mind, table.player)
    if table.question != TAKE and table.question != PLACE:
        flipping, slot = _best_flip(table, mind, table.card)
        passes = table.legal >> NO_SLOT & 1 and appraise(table, mind, table.card) <= flipping
        return NO_SLOT if passes else slot
    first, last = (1, BY_RANK - 1) if table.question == TAKE else (table.card, table.card)
    weigh_moves(table, mind, first, last)
    if table.question == PLACE:
        return best_move(mind, table.card, table.legal)
    taking, drawing = np.inf, 0.0
    for slot in range(1, BY_SLOT):
        taking = min(taking, mind.moves[table.card, slot])
    for card in range(1, BY_RANK):
        best = mind.moves[card, NO_SLOT]
        for slot in range(1, BY_SLOT):
            best = min(best, mind.moves[card, slot])
        drawing += mind.chance[card] * best
    return int(taking < drawing)
