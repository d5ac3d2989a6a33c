"""Which turn totals can arise under the rules, and with how many dice."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from simfarkle.core.arrays import Bools
from simfarkle.farkle.model.graph import NO_OFFER, Phase, TurnGraph, may_bank, may_roll, turn_graph
from simfarkle.farkle.model.pools import FAIR, Hand, Pool
from simfarkle.farkle.rules import Rules


def _can_arise(rules: Rules, level: int, pool: Pool = FAIR) -> Bools:
    """`[level, opened phase]`, to this level at least: whether a keep can lead there."""
    return _walk(turn_graph(rules, True, pool), 1 << level.bit_length())


@functools.lru_cache(maxsize=16)
def _walk(graph: TurnGraph, levels: int) -> Bools:
    steps = np.unique(graph.lands * len(graph.phases) + graph.class_phase[graph.keep_class])
    lands, rolled = np.divmod(steps, len(graph.phases))
    goes_on = _goes_on(graph.phases, np.arange(levels)[:, None])
    kept = np.zeros((levels + graph.longest, len(graph.phases)), bool)
    for level in range(levels):
        made = (kept[level] & goes_on[level])[rolled] if level else rolled == 0
        kept[level:].reshape(-1)[lands[made]] = True
    return kept[:levels]


def _goes_on(phases: Phase, level: Any) -> Any:
    """A press may roll hot dice that their owner could not."""
    return may_roll(phases, level) | may_bank(phases, level) & (phases["offer"] != NO_OFFER)


def _arises_and(holds: Callable[[Phase, int], Any], rules: Rules, total: int, dice: int) -> bool:
    graph = turn_graph(rules, opened=True)
    level, phases = total // graph.step, graph.phases
    return bool(
        (_can_arise(rules, level)[level] & holds(phases, level))[phases["dice"] == dice].any()
    )


def can_roll(rules: Rules, total: int, dice: int) -> bool:
    """Whether anyone ever rolls so many dice on this turn total."""
    return _arises_and(_goes_on, rules, total, dice) if total else dice == turn_graph(rules).dice


def can_roll_hand(rules: Rules, total: int, pool: Pool, hand: Hand) -> bool:
    """The same for weighted dice."""
    graph = turn_graph(rules, True, pool)
    level, number = total // graph.step, graph.hands.index(hand)
    if not total:
        return number == 0
    rolls = _can_arise(rules, level, pool)[level] & _goes_on(graph.phases, level)
    return bool(rolls[number :: len(graph.hands)].any())


def bank_ways(rules: Rules, levels: int) -> Bools:
    """`[level, dice - 1]`: `can_offer`, for each level below this one."""
    graph = turn_graph(rules, opened=True)
    banks = _can_arise(rules, levels - 1)[:levels] & may_bank(
        graph.phases, np.arange(levels)[:, None]
    )
    return np.asarray(banks @ (graph.phases["dice"][:, None] == np.arange(1, graph.dice + 1)))


def can_offer(rules: Rules, total: int, dice: int) -> bool:
    """Whether a bank of this total can leave so many dice."""
    return _arises_and(may_bank, rules, total, dice)


def least_totals(rules: Rules, pool: Pool = FAIR) -> list[float]:
    """By the hand to roll, from one die up: the least turn total at which it can be left."""
    graph = turn_graph(rules, True, pool)
    kept = _can_arise(rules, graph.dice * graph.longest, pool)
    kept = kept @ (graph.phases["twin"][:, None] % len(graph.hands) == graph.by_dice())
    return [int(left.argmax()) * graph.step if left.any() else math.inf for left in kept.T]
