"""A policy's answers in one game situation, as arrays over the turn totals.

Each function takes `Turn`'s keywords for the situation, and also returns the parts of the game
that the policy read (see `position`); 0 means that the table holds whatever the scores.
Built-in answers are computed in bulk, and a user's own are asked for one by one.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Bools, Ints
from simfarkle.core.policies import ask_yes_or_no, inconsistent
from simfarkle.farkle.plans import ask_keep, overrides
from simfarkle.farkle.policies import MaxPoints, Policy, Table, press_by_points
from simfarkle.farkle.position import Turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import score_table
from simfarkle.farkle.turn import ROLLED_NEXT, TIE, choices, least_bank, solve_turn

_RECHECKS = 200
_LEVELS_AT_ONCE = 1024


def is_built_in(policy: Policy, method: str) -> bool:
    """Whether this method's table is computed in bulk, and so never depends on the scores."""
    if method == "bank":
        return getattr(policy.bank, "__func__", None) in (Table.bank, MaxPoints.bank)
    follows_bank = method == "keep" and policy._keep_rule == "simple"
    return not overrides(policy, method) and (not follows_bank or is_built_in(policy, "bank"))


def keep_table(policy: Policy, rules: Rules, levels: int, **game: Any) -> tuple[Ints, int]:
    """`[level before the keep, class]`: the keep made, as its place among the class's keeps."""
    table = score_table(rules)
    keeps = np.zeros((levels, len(table.keeps)), np.uint8)
    if not is_built_in(policy, "keep"):
        classes = [int(roll) for roll in table.scoring if len(table.keeps[roll]) > 1]

        def answer(turn: Turn, roll_class: int) -> int:
            return ask_keep(policy, turn, table.keeps[roll_class])

        cells = [(n, roll, int(table.class_dice[roll])) for n in range(levels) for roll in classes]
        return keeps, _ask(policy, "keep", answer, cells, keeps, rules, game)
    if policy._keep_rule == "best":
        return _best_keeps(rules, levels, _may_open(game)), 0
    if policy._keep_rule == "simple":
        keeps[:, table.scoring] = _simple_keeps(policy, rules, levels, game)
    return keeps, 0


def bank_table(policy: Policy, rules: Rules, levels: int, **game: Any) -> tuple[Bools, int]:
    """`[level, dice left]`: whether it banks by choice. False where it has no choice."""
    step, opened = score_table(rules).step, _may_open(game)
    free = np.logical_and(*choices(rules, levels, least_bank(rules, opened)))
    totals = np.arange(levels)[:, None] * step
    if not is_built_in(policy, "bank"):
        banks = np.zeros((levels, 6), bool)
        cells = [(level, left, left or 6) for level, left in np.argwhere(free).tolist()]
        return banks, _ask(policy, "bank", _yes_or_no(policy, "bank"), cells, banks, rules, game)
    if isinstance(policy, Table):
        return free & (totals >= _numbers(policy._bank_at)[ROLLED_NEXT]), 0
    rolling = solve_turn(rules, opened, total=levels * step).roll[:levels, ROLLED_NEXT]
    return free & (totals >= rolling - TIE), 0


def press_table(policy: Policy, rules: Rules, levels: int, **game: Any) -> tuple[Bools, int]:
    """`[level on offer, dice]`: whether it presses. False where there can be no such offer."""
    totals = np.arange(levels)[:, None] * score_table(rules).step
    offered = np.zeros((levels, 7), bool)
    if not rules.press:
        return offered, 0
    offered[:, 1 : 7 if rules.press_hot_dice else 6] = totals >= max(rules.min_bank, 1)
    if is_built_in(policy, "press"):
        return offered & (totals >= _numbers(policy._press_from or press_by_points(rules))), 0
    cells = [(level, dice, dice) for level, dice in np.argwhere(offered).tolist()]
    return offered, _ask(policy, "press", _yes_or_no(policy, "press"), cells, offered, rules, game)


def _may_open(game: dict[str, Any]) -> bool:
    return bool(game.get("opened", True) or game.get("qualified"))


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


def _simple_keeps(policy: Policy, rules: Rules, levels: int, game: dict[str, Any]) -> Ints:
    table = score_table(rules)
    most = table.keep_start[table.scoring]
    gain, left = table.keep_gain[most], table.keep_left[most]
    lands, size = (np.arange(levels)[:, None] + gain) * 6 + left, levels + int(gain.max())
    if least_bank(rules, _may_open(game)) is None:
        banks = bank_table(policy, rules, size, **{**game, "qualified": True})[0].take(lands)
        banks &= gain * table.step >= rules.opening
    else:
        banks = bank_table(policy, rules, size, **game)[0].take(lands)
    places: Ints = _fewest_dice(rules) * ~(banks | (left == 0))
    return places


def _yes_or_no(policy: Policy, method: str) -> Callable[[Turn, int], int]:
    return lambda turn, _: ask_yes_or_no(policy, method, turn)


def _ask(
    policy: Policy,
    method: str,
    answer: Callable[[Turn, int], int],
    cells: Sequence[tuple[int, int, int]],
    answers: Any,
    rules: Rules,
    game: dict[str, Any],
) -> int:
    """Fill each (level, column, dice) of `answers`, then ask about some again, in another order."""
    step, read = score_table(rules).step, 0
    for level, column, dice in cells:
        turn = Turn(level * step, dice, rules=rules, **game)
        answers[level, column] = answer(turn, column)
        read |= turn._game_read
    for level, column, dice in reversed(cells[:_RECHECKS]):
        turn = Turn(level * step, dice, rules=rules, **game)
        if answer(turn, column) != answers[level, column]:
            raise inconsistent(policy, method, turn)
    return read
