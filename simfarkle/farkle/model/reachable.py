"""Which turn totals can arise under the rules, and with how many dice."""

import functools
import math

import numpy as np

from simfarkle.core.arrays import Bools
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import choices


def can_arise(rules: Rules, levels: int) -> Bools:
    """`[level, dice left]`, for at least so many levels: whether a keep can leave this position."""
    return _walk(rules, 1 << levels.bit_length())


@functools.lru_cache(maxsize=16)
def _walk(rules: Rules, levels: int) -> Bools:
    table = score_table(rules)
    left_before = table.class_dice[table.keep_class] % 6
    goes_on = _goes_on(rules, levels)
    kept = np.zeros((levels + table.largest_gain, 6), bool)
    for level in range(levels):
        made = (kept[level] & goes_on[level])[left_before] if level else left_before == 0
        kept[level + table.keep_gain[made], table.keep_left[made]] = True
    return kept[:levels]


def _goes_on(rules: Rules, levels: int) -> Bools:
    """A press may roll hot dice that their owner could not."""
    may_bank, may_roll = choices(rules, levels, rules.min_bank)
    return may_roll | may_bank & (rules.press and rules.press_hot_dice)


def can_roll(rules: Rules, total: int, dice: int) -> bool:
    """Whether anyone ever rolls so many dice on this turn total."""
    level, left = total // score_table(rules).step, dice % 6
    if not level:
        return dice == 6
    return bool(can_arise(rules, level + 1)[level, left] & _goes_on(rules, level + 1)[level, left])


def can_offer(rules: Rules, total: int, dice: int) -> bool:
    """Whether a bank of this total can leave so many dice."""
    level, left = total // score_table(rules).step, dice % 6
    may_bank, _ = choices(rules, level + 1, rules.min_bank)
    return bool(can_arise(rules, level + 1)[level, left] & may_bank[level, left])


def least_totals(rules: Rules) -> list[float]:
    """By the dice to roll, from one: the least turn total at which they can be left."""
    table = score_table(rules)
    kept = np.roll(can_arise(rules, 6 * table.largest_gain + 1), -1, axis=1)
    return [int(left.argmax()) * table.step if left.any() else math.inf for left in kept.T]
