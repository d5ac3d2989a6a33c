"""The positions of a two-player game, counted in the least amount by which a score can move."""

import math
from typing import Any, NamedTuple

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.rules import Rules, has_streak_penalty
from simfarkle.farkle.turn.points import reach

MAX_TOTALS = 500_000_000
"""The most turn totals, over all pairs of scores and streaks, that are solved."""
NEVER = 1 << 40
ALL = -1


class Grid(NamedTuple):
    """Rules in `unit`s. A turn total in units is a *level*. Scores count up from the floor."""

    unit: int
    zero: int
    """The score of a player with no points; those above it have opened."""
    size: int
    """The least score that reaches the target."""
    streaks: int
    """How many counts of farkles in a row there are: 1 without a penalty."""
    penalized: bool
    penalty: int
    """Or `ALL`."""
    min_bank: int
    first_bank: int
    """The least bank of a player who has not opened."""
    qualifying: int
    """The keep that such a player needs first, under `opening_counts="roll"`; else 0."""
    hot_from: int
    """The level from which hot dice may be rolled."""
    hot_forced: bool
    pressable: int
    """The most dice that may be pressed: 0, 5 or 6."""
    final_round: bool
    gate: int
    """From this level up, the rules treat every level alike."""
    tallest: int
    """So high a level that nobody catches a player who banks it, whatever the scores were."""

    def place(self, points: int) -> int:
        return points // self.unit + self.zero

    def points(self, score: Any) -> Any:
        return (score - self.zero) * self.unit


def score_unit(rules: Rules) -> tuple[int, int]:
    """The points of which every score is a multiple, and the lowest score."""
    step = score_table(rules).step
    if not has_streak_penalty(rules) or rules.streak_penalty == "all":
        return step, 0
    return math.gcd(step, rules.streak_penalty, rules.score_floor), rules.score_floor


def make_grid(rules: Rules) -> Grid:
    """Refuses rules that are too large to solve."""
    unit, floor = score_unit(rules)

    def levels(points: int) -> int:
        return -(-points // unit)

    size = levels(rules.target - floor)
    streaks = rules.farkle_streak if has_streak_penalty(rules) else 1
    pressable = (5 + rules.press_hot_dice) * rules.press
    _check_size(rules, unit, size, streaks, pressable, 0)  # before `reach`, which takes time

    by_roll = rules.opening_counts == "roll"
    min_bank = max(levels(rules.min_bank), 1)
    first_bank = min_bank if by_roll else max(min_bank, levels(rules.opening))
    hot_from = NEVER if rules.hot_dice == "off" else levels(rules.hot_dice_from)
    gate = max(first_bank, hot_from % NEVER)
    beyond = gate + rules.final_round * levels(reach(rules) * score_table(rules).step)
    _check_size(rules, unit, size, streaks, pressable, beyond)
    return Grid(
        unit=unit,
        zero=-floor // unit,
        size=size,
        streaks=streaks,
        penalized=has_streak_penalty(rules),
        penalty=ALL if rules.streak_penalty == "all" else rules.streak_penalty // unit,
        min_bank=min_bank,
        first_bank=first_bank,
        qualifying=levels(rules.opening) * by_roll,
        hot_from=hot_from,
        hot_forced=rules.hot_dice == "forced",
        pressable=pressable,
        final_round=rules.final_round,
        gate=gate,
        tallest=size + beyond,
    )


def _check_size(
    rules: Rules, unit: int, size: int, streaks: int, pressable: int, beyond: int
) -> None:
    turns = (size * streaks) ** 2
    totals = turns * (size // 2 + beyond // 3) + rules.final_round * (2 * size + beyond) ** 2
    offer_bytes = 4 * pressable * streaks * size**3 // 2
    if totals > MAX_TOTALS or offer_bytes > limits.TABLE_BYTES:
        cost = f"{totals:,} turn totals in all (the limit is {MAX_TOTALS:,})"
        if totals <= MAX_TOTALS:
            cost = f"{offer_bytes / 2**30:.1f} GB of presses (the limit is "
            cost += f"{limits.TABLE_BYTES / 2**30:.0f} GB)"
        raise SimfarkleError(
            f"These rules are too large to solve for two players: {size:,} scores each, in steps "
            f"of {unit:,}, make {cost}.\nLower the target or use rounder scores. Simulated "
            "tournaments, and advice without --scores, still work."
        )


def after_farkle(grid: Grid, score: int, streak: int) -> tuple[int, int]:
    """A player's score and streak after one more farkle."""
    if not grid.penalized:
        return score, 0
    if streak + 1 < grid.streaks:
        return score, streak + 1
    if grid.penalty == ALL:
        return min(score, grid.zero), 0
    return max(score - grid.penalty, 0), 0


def offer_row(size: int, both: Any, level: Any) -> Any:
    """Where banks of `level` from scores that sum to `both` are kept; add the banker's old score.

    Each level has a block of `size − level` old scores by `size` opponents' scores, skewed so
    that the pairs of one sum lie side by side.
    """
    return size * (level * size - level * (level - 1) // 2) + both % size * (size - level)
