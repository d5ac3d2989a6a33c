"""The exact solver for one turn: the most expected points.

With `t` the turn total and `n` the dice to roll,

    roll(t, n)     = Σ over rolls: chance × max over its keeps of after(t + points, dice left)
                     − chance of a farkle × its cost
    after(t, left) = the better of banking t and roll(t, left), where the rules allow each.

Totals only rise, so one pass from a high total downwards solves it. Totals are counted in
*levels*: steps of the score table. Hot dice make them unbounded, so the pass starts so far up that
no policy gets there with a chance above `CUT_OFF`.
"""

import functools
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.scoring import ScoreTable, score_table
from simfarkle.farkle.rules import Rules

CUT_OFF = 1e-15
TIE = 1e-9
"""Points by which two values may differ and still count as equal."""
MAX_REACH = 150_000
ROLLED_NEXT = np.array([6, 1, 2, 3, 4, 5])
"""The dice to roll, by the dice left."""


def choices(rules: Rules, levels: int, least_bank: int | None) -> tuple[Bools, Bools]:
    """Whether one may bank, and may roll, at each `[level, dice left]`. If neither, the turn ends
    with no points and no farkle. `least_bank` is None while banking is barred at any total."""
    totals = np.arange(levels) * score_table(rules).step
    may_bank, may_roll = np.zeros((levels, 6), bool), np.ones((levels, 6), bool)
    if least_bank is not None:
        may_bank[totals >= max(least_bank, 1)] = True
    may_roll[:, 0] = (rules.hot_dice != "off") & (totals >= rules.hot_dice_from)
    if rules.hot_dice == "forced":
        may_bank[:, 0] &= ~may_roll[:, 0]
    return may_bank, may_roll


def least_bank(rules: Rules, opened: bool) -> int | None:
    """The least turn total that may be banked; None until a keep has reached the opening."""
    if opened or not rules.opening:
        return rules.min_bank
    return max(rules.opening, rules.min_bank) if rules.opening_counts == "turn" else None


class _Averager:
    """Takes the best keep of every roll, and averages over the rolls, for a block of levels."""

    def __init__(self, table: ScoreTable) -> None:
        # Levels nearer than the smallest keep cannot depend on each other.
        self.block = int(min(table.keep_gain.min(), 64))
        self.starts = table.keep_start[table.scoring]
        self.weights = np.zeros((len(table.scoring), 7))
        rows = np.arange(len(table.scoring))
        self.weights[rows, table.class_dice[table.scoring]] = table.class_chance[table.scoring]

    def __call__(self, keep_values: Floats) -> Floats:
        """From `[level, keep]` to `[level, dice rolled]`."""
        return np.maximum.reduceat(keep_values, self.starts, axis=1) @ self.weights


@functools.lru_cache(maxsize=64)
def reach(rules: Rules) -> int:
    """A number of levels that no policy gains in one turn with a chance above `CUT_OFF`."""
    table = score_table(rules)
    average, longest = _Averager(table), table.largest_gain
    # Three of the largest keep in a row are still likelier than the cut-off.
    if longest * (1 if rules.hot_dice == "off" else 3) < MAX_REACH:
        # chance[longest + d, left]: the best chance of gaining d more levels.
        chance = np.zeros((longest + MAX_REACH + average.block, 6))
        chance[: longest + 1] = 1
        flat = chance.reshape(-1)
        lands = (np.arange(average.block)[:, None] - table.keep_gain) * 6 + table.keep_left
        for first in range(longest + 1, longest + MAX_REACH, average.block):
            by_dice = average(flat.take(lands + first * 6))
            if by_dice[-1].max() < CUT_OFF:
                return first + average.block - longest
            if by_dice[-1].max() > 1 - 1e-9 and first > 2 * longest:
                raise SimfarkleError(
                    "Under these rules every roll can score hot dice, so a turn need never end. "
                    "Set nothing to 0, or let single dice score."
                )
            chance[first : first + average.block] = by_dice[:, ROLLED_NEXT]
            if rules.hot_dice == "off":
                chance[first : first + average.block, 0] = 0
    raise SimfarkleError(
        f"Under these rules a turn can run past {MAX_REACH:,} steps of {table.step:,} points, "
        "which is too many to tabulate. Use rounder or smaller scores."
    )


@dataclass(frozen=True, eq=False)
class TurnSolution:
    """The values of best play, in points, good for every level below `levels`."""

    rules: Rules
    table: ScoreTable
    levels: int
    roll: Floats
    """`[level, dice]`: about to roll."""
    after: Floats
    """`[level, dice left]`: having kept, about to bank or roll."""
    may_bank: Bools
    may_roll: Bools
    qualified: "TurnSolution | None"
    """Where one keep must reach the opening: the solution from that keep on."""

    @property
    def expected(self) -> float:
        return float(self.roll[0, 6])

    def following(self, points: int) -> "TurnSolution":
        """The solution that applies once these points have been kept."""
        return self.qualified if self.qualified and points >= self.rules.opening else self

    def keep_values(self, levels: Ints) -> Floats:
        """`[level, keep]`: the value of making each keep from each of these levels."""
        lands = (levels[:, None] + self.table.keep_gain) * 6 + self.table.keep_left
        values: Floats = self.after.take(lands)
        if self.qualified:
            opens = self.table.keep_gain * self.table.step >= self.rules.opening
            values = np.where(opens, self.qualified.after.take(lands), values)
        return values

    def banks(self) -> Bools:
        """`[level, dice left]`: whether banking is legal and at least as good as rolling."""
        totals = np.arange(self.levels)[:, None] * self.table.step
        better = totals >= self.roll[: self.levels, ROLLED_NEXT] - TIE
        return self.may_bank[: self.levels] & (better | ~self.may_roll[: self.levels])

    def bank_at(self) -> list[int | None]:
        """For 1 to 6 dice, the least total from which banking is always legal and best."""
        banks = self.banks()
        return [self._always_from(banks[:, dice % 6]) for dice in range(1, 7)]

    def press_from(self) -> list[int | None]:
        """For 1 to 6 dice, the least total from which pressing is as good as a fresh turn."""
        most = (6 if self.rules.press_hot_dice else 5) if self.rules.press else 0
        offered = self.may_bank[: self.levels, np.arange(7) % 6]
        pays = offered & (self.roll[: self.levels] >= self.expected - TIE)
        # Forced hot dice are banked only below `hot_dice_from`; above it, nothing is on offer.
        pays[:, 6] |= np.logical_or.accumulate(pays[:, 6])
        return [self._always_from(pays[:, n]) if n <= most else None for n in range(1, 7)]

    def _always_from(self, holds: Bools) -> int | None:
        if not holds[-1]:
            return None
        failures = np.flatnonzero(~holds)
        return int(failures[-1] + 1 if len(failures) else 1) * self.table.step


def solve_turn(
    rules: Rules, opened: bool = True, farkle_cost: float = 0.0, total: int = 0
) -> TurnSolution:
    """Best play for turn totals up to at least `total`. A farkle also loses `farkle_cost`."""
    solution = _solve_past_thresholds(rules, opened or not rules.opening, farkle_cost)
    table = solution.table
    needed = table.levels(total) + table.largest_gain + 1
    if needed > solution.levels:
        # Rounded up, so that a rising total does not ask for a new solution every time.
        return _solve(rules, opened, farkle_cost, 1 << needed.bit_length())
    return solution


@functools.lru_cache(maxsize=32)
def _solve_past_thresholds(rules: Rules, opened: bool, farkle_cost: float) -> TurnSolution:
    table = score_table(rules)
    gate = max(rules.min_bank, rules.hot_dice_from, 0 if opened else rules.opening)
    levels = table.levels(gate) + reach(rules) + table.largest_gain + 1
    while True:
        solution = _solve(rules, opened, farkle_cost, levels)
        # Dice that can farkle are worth banking from some total on; go high enough to see it.
        last = (solution.qualified or solution).roll[levels - 1]
        rolling_pays = last > (levels - 1) * table.step + TIE
        pressing_waits = rules.press & (last < solution.expected) & (table.farkle_chance < 1 - TIE)
        if not (rolling_pays & (table.farkle_chance > 0) | pressing_waits)[1:].any():
            return solution
        if levels > 4 * MAX_REACH:
            return solution
        levels *= 2


@functools.lru_cache(maxsize=8)
def _solve(rules: Rules, opened: bool, farkle_cost: float, levels: int) -> TurnSolution:
    table = score_table(rules)
    average = _Averager(table)
    top = -(-(levels + reach(rules)) // average.block) * average.block
    size = top + table.largest_gain
    least = least_bank(rules, opened)
    may_bank, may_roll = choices(rules, size, least)
    stop = np.where(may_bank, np.arange(size)[:, None] * float(table.step), 0.0)
    after = stop.copy()
    stop[may_roll & ~may_bank] = -np.inf
    barred = np.where(may_roll, 0.0, -np.inf)
    roll = np.zeros((top, 7))
    qualified = _solve(rules, True, farkle_cost, levels) if least is None else None
    solution = TurnSolution(rules, table, levels, roll, after, may_bank, may_roll, qualified)

    farkle = farkle_cost * table.farkle_chance
    every_level = np.arange(top)
    for first in range(top - average.block, -1, -average.block):
        block = slice(first, first + average.block)
        roll[block] = by_dice = average(solution.keep_values(every_level[block])) - farkle
        np.maximum(stop[block], by_dice.take(ROLLED_NEXT, axis=1) + barred[block], out=after[block])
    return solution
