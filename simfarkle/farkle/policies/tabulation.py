"""The answers of built-in policies, computed in bulk, as arrays over the turn totals.

`opened` is true also for a player whose keep has reached the opening this turn.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Bools, Ints
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.policies.built_in import MaxPoints, Policy, Table, press_by_points
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import ROLLED_NEXT, TIE, choices, least_bank, solve_turn

_LEVELS_AT_ONCE = 1024


def is_built_in(policy: Policy, method: str) -> bool:
    """Whether this method's table is computed in bulk, and so never depends on the scores."""
    if method == "bank":
        return getattr(policy.bank, "__func__", None) in (Table.bank, MaxPoints.bank)
    if getattr(getattr(policy, method), "__func__", None) is not getattr(Policy, method):
        return False
    return method != "keep" or policy._keep_rule != "simple" or is_built_in(policy, "bank")


def keeps_of(policy: Policy, rules: Rules, levels: int, opened: bool = True) -> Ints:
    """`[level before the keep, class]`: the keep made, as its place among the class's keeps."""
    if policy._keep_rule == "best":
        return _best_keeps(rules, levels, opened)
    table = score_table(rules)
    keeps = np.zeros((levels, len(table.keeps)), np.uint8)
    if policy._keep_rule == "simple":
        keeps[:, table.scoring] = _simple_keeps(policy, rules, levels, opened)
    return keeps


def banks_of(policy: Policy, rules: Rules, levels: int, opened: bool = True) -> Bools:
    """`[level, dice left]`: whether it banks by choice. False where it has no choice."""
    step = score_table(rules).step
    free: Bools = np.logical_and(*choices(rules, levels, least_bank(rules, opened)))
    if isinstance(policy, Table):
        least = _numbers(policy._bank_at)[ROLLED_NEXT]
    else:
        least = solve_turn(rules, opened, total=levels * step).roll[:levels, ROLLED_NEXT] - TIE
    free &= np.arange(levels)[:, None] * step >= least
    return free


def presses_of(policy: Policy, rules: Rules, levels: int) -> Bools:
    """`[level on offer, dice]`: whether it presses. False where there can be no such offer."""
    totals = np.arange(levels)[:, None] * score_table(rules).step
    presses = np.zeros((levels, 7), bool)
    if rules.press:
        presses[:, 1 : 7 if rules.press_hot_dice else 6] = totals >= max(rules.min_bank, 1)
        presses &= totals >= _numbers(policy._press_from or press_by_points(rules))
    return presses


def _numbers(thresholds: Sequence[int | None]) -> Any:
    """Thresholds by the number of dice, from none."""
    return np.array([np.inf if points is None else points for points in (None, *thresholds)])


@functools.lru_cache(maxsize=8)
def _best_keeps(rules: Rules, levels: int, opened: bool) -> Ints:
    table = score_table(rules)
    solution = solve_turn(rules, opened, total=levels * table.step)
    starts = table.keep_start[table.scoring]
    places = np.arange(len(table.keep_class)) - table.keep_start[table.keep_class]
    keeps = np.zeros((levels, len(table.keeps)), np.uint8)
    for first in range(0, levels, _LEVELS_AT_ONCE):
        block = np.arange(first, min(first + _LEVELS_AT_ONCE, levels))
        values = solution.keep_values(block)
        best = np.maximum.reduceat(values, starts, axis=1)
        good = values >= best[:, np.searchsorted(table.scoring, table.keep_class)] - TIE
        first_good = np.minimum.reduceat(np.where(good, places, len(places)), starts, axis=1)
        keeps[block[:, None], table.scoring] = first_good
    keeps.flags.writeable = False
    return keeps


@functools.lru_cache(maxsize=8)
def _fewest_dice(rules: Rules) -> Ints:
    """For each scoring class, the place of the best keep among those of the fewest dice."""
    sizes = [[len(keep.dice) for keep in keeps] for keeps in score_table(rules).keeps if keeps]
    return np.array([np.argmin(offered) for offered in sizes], np.uint8)


def _simple_keeps(policy: Policy, rules: Rules, levels: int, opened: bool) -> Ints:
    table = score_table(rules)
    most = table.keep_start[table.scoring]
    gain, left = table.keep_gain[most], table.keep_left[most]
    lands, size = (np.arange(levels)[:, None] + gain) * 6 + left, levels + int(gain.max())
    keep_must_open = least_bank(rules, opened) is None
    banks = banks_of(policy, rules, size, opened or keep_must_open).take(lands)
    if keep_must_open:
        banks &= gain * table.step >= rules.opening
    places: Ints = _fewest_dice(rules) * ~(banks | (left == 0))
    return places
