"""The kernel of `strong`: it tries every move, and every card that it might draw."""

import functools
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Record
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.inputs.cards import FACE_DOWN
from simfarkle.golf.model.scoring import mean_and_spread
from simfarkle.golf.model.table import (
    BY_SLOT,
    FLIP,
    FLIP_INSTEAD,
    MUST,
    NEVER,
    NO_SLOT,
    PLACE,
    TURN_UP,
    first_legal,
)
from simfarkle.golf.policies.outlook import STRONG_MIND, appraise, survey
from simfarkle.golf.rules import Rules

Weights = dict[str, NDArray[np.float32]]

WEIGHTS_FILE = Path(__file__).with_name("strong_weights.json")
FURTHER_WEIGHTS_FILE = Path(__file__).with_name("further_weights.json")


def weights_file(rules: Rules) -> Path:
    """The rules that change the pace of a hole have weights of their own."""
    further = rules.turn_up < 2 or rules.flip_as_turn or rules.going_out_penalty
    return FURTHER_WEIGHTS_FILE if further else WEIGHTS_FILE


@functools.cache
def tuned_weights(file: Path) -> Weights:
    stored = json.loads(file.read_text("utf-8"))
    return {name: np.array(weights, np.float32) for name, weights in stored.items()}


def strong_mind(rules: Rules, weights: Weights) -> NDArray[np.void]:
    mind = np.zeros(1, STRONG_MIND)
    for name, array in weights.items():
        mind[name][0, : len(array)] = array
    mean, spread = mean_and_spread(rules)
    # Where cards are all worth much the same, the points at stake are those of pairing.
    mind["spread"] = max(spread, abs(mean) / 2) or 1
    return mind


@kernel
def _with_card(table: Record, mind: Record, slot: int, card: int, discarded: int) -> float:
    lifted, mind.layout[slot] = mind.layout[slot], card
    value = appraise(table, mind, discarded)
    mind.layout[slot] = lifted
    return value


@kernel
def weigh_flips(table: Record, mind: Record, discarded: int) -> tuple[float, int]:
    """The face-down card that is best turned up, by its mean value over what it might be.

    Each one's value is left in `mind.moves[FACE_DOWN]`.
    """
    best, chosen = np.inf, NO_SLOT
    for slot in range(1, BY_SLOT):
        if mind.layout[slot] == FACE_DOWN:
            value = 0.0
            for card in range(1, table.ranks + 1):
                value += mind.chance[card] * _with_card(table, mind, slot, card, discarded)
            mind.moves[FACE_DOWN, slot] = value
            if value < best:
                best, chosen = value, slot
    return best, chosen


@kernel
def weigh_moves(table: Record, mind: Record, first: int, last: int) -> None:
    """Fill in `mind.moves` for the cards from `first` to `last`."""
    flipping = np.inf
    if table.flip_rule != NEVER:
        flipping = weigh_flips(table, mind, table.card)[0] - mind.gift_share * mind.gift[table.card]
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
    if table.question in (TURN_UP, FLIP):
        flipping, slot = weigh_flips(table, mind, table.card)
        passes = table.legal >> NO_SLOT & 1 and appraise(table, mind, table.card) <= flipping
        return NO_SLOT if passes else slot
    first, last = (table.card, table.card) if table.question == PLACE else (1, table.ranks)
    weigh_moves(table, mind, first, last)
    if table.question == PLACE:
        return best_move(mind, table.card, table.legal)
    taking, drawing = np.inf, 0.0
    for slot in range(1, BY_SLOT):
        taking = min(taking, mind.moves[table.card, slot])
    for card in range(1, table.ranks + 1):
        best = mind.moves[card, NO_SLOT]
        for slot in range(1, BY_SLOT):
            best = min(best, mind.moves[card, slot])
        drawing += mind.chance[card] * best
    if table.question == FLIP_INSTEAD:
        flipping, slot = weigh_flips(table, mind, table.card)
        return slot if flipping < min(taking, drawing) else NO_SLOT
    return int(taking < drawing)
