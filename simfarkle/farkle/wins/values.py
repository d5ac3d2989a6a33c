"""Two perfect players' chances of winning: the solved tables, and any one turn read from them.

Nothing here needs Numba once the tables are on disk, which keeps advice quick.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.run.cache import Arrays, remembered
from simfarkle.farkle.model.scoring import Keep, score_table
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import reach
from simfarkle.farkle.wins.grid import Grid, after_farkle, make_grid, offer_row

SOLVER_VERSION = 2
TIE = 1e-12
"""By which two chances may differ and still count as equal."""


class Values(NamedTuple):
    """A *gain* is what the right to press adds to the chance of a player who could start fresh."""

    wins: Floats
    """`[streak, other's streak, score, other's score]`: the mover's, on a fresh turn."""
    gains: NDArray[np.float32]
    """`[streak, offer_row + the banker's old score, dice − 1]`."""
    last_wins: Floats
    """`[opened, deficit]`: on a fresh last turn."""
    last_gains: NDArray[np.float32]
    """`[level banked, size + the banker's lead before it, dice − 1]`."""


def solved_table(kind: str, rules: Rules, build: Callable[[], Arrays]) -> Arrays:
    keys = {key: value for key, value in rules.to_dict().items() if key != "name"}
    return remembered(kind, {"rules": keys, "version": SOLVER_VERSION}, rules.name, build)


def best_values(rules: Rules, workers: Count | None = None) -> tuple[Grid, Values]:
    grid = make_grid(rules)

    def build() -> Arrays:
        from simfarkle.farkle.wins.solver import solve_values

        return solve_values(rules, grid, workers)._asdict()

    return grid, Values(**solved_table("farkle-wins", rules, build))


@dataclass(frozen=True, eq=False)
class BestTurn:
    """Chances of winning through one turn, by `[total, dice left]`; 0 dice left is hot dice."""

    rules: Rules
    totals: Ints
    bank: Floats
    """Of ending the turn by choice or on hot dice; −1 where it cannot be ended."""
    roll: Floats
    """Even where hot dice may not be rolled, since a fresh turn or a press may roll six."""
    may_bank: Bools
    may_roll: Bools
    farkle: float
    qualified: "BestTurn | None"
    """Where one keep must reach the opening: the turn from that keep on."""

    def place(self, total: int) -> int:
        return int(total - self.totals[0]) // score_table(self.rules).step

    def following(self, keep: Keep) -> "BestTurn":
        return self.qualified if self.qualified and keep.points >= self.rules.opening else self

    @functools.cached_property
    def after(self) -> Floats:
        return np.maximum(self.bank, np.where(self.may_roll, self.roll, -1))


def best_turn(
    rules: Rules,
    scores: tuple[int, ...],
    farkles: tuple[int, ...],
    lowest: int = 0,
    highest: int = 0,
    qualified: bool = False,
) -> BestTurn:
    """The mover's turn, good from a total of `lowest` to one keep past `highest`."""
    grid, values = best_values(rules)
    table, (score, other) = score_table(rules), map(grid.place, scores)
    longest = int(table.keep_gain.max())
    solved = (max(highest - lowest, 0)) // table.step + longest + reach(rules)
    totals = lowest + table.step * np.arange(solved + longest)
    levels = totals // grid.unit

    farkle = stall = 0.0
    if other < grid.size:
        fallen, streak = after_farkle(grid, score, farkles[0])
        farkle = 1 - float(values.wins[farkles[1], streak, other, fallen])
        stall = 1 - float(values.wins[farkles[1], 0, other, score])

    opened = score > grid.zero
    waiting = bool(grid.qualifying) and not opened and not qualified
    may_roll = np.ones((len(totals), 6), bool)
    may_roll[:, 0] = levels >= grid.hot_from
    enough = (levels >= (grid.min_bank if opened else grid.first_bank)) & (not waiting)
    may_bank = np.repeat(enough[:, None], 6, axis=1)
    may_bank[:, 0] &= ~(grid.hot_forced & may_roll[:, 0])
    banked = _bank_values(grid, values, score, other, farkles[1], levels)
    bank = np.where(may_bank, banked, np.where(may_roll, -1, stall))
    later = best_turn(rules, scores, farkles, lowest, highest, True) if waiting else None

    after = np.stack([np.maximum(bank, 0), later.after if later else bank])
    lands = 6 * table.keep_gain + table.keep_left
    lands = lands + waiting * bank.size * (table.keep_gain * table.step >= rules.opening)
    starts, rolled = table.keep_start[table.scoring], table.class_dice[table.scoring] % 6
    weights = table.class_chance[table.scoring, None] * (rolled[:, None] == np.arange(6))
    farkles_worth = farkle * table.farkle_chance[[6, 1, 2, 3, 4, 5]]
    roll = np.zeros_like(bank)
    for row in range(solved - 1, -1, -1):
        best = np.maximum.reduceat(after.take(lands + 6 * row), starts)
        roll[row] = best @ weights + farkles_worth
        after[0, row] = np.maximum(bank[row], roll[row] * may_roll[row])
    return BestTurn(rules, totals, bank, roll, may_bank, may_roll, farkle, later)


def _bank_values(
    grid: Grid, values: Values, score: int, other: int, other_streak: int, levels: Ints
) -> Any:
    """`[level, dice left]`: one less the other player's chance after each bank."""
    if other >= grid.size:
        return (np.sign(score + levels - other)[:, None] + np.ones(6)) / 2
    theirs = np.zeros((len(levels), 6))
    left = np.arange(1, grid.pressable + 1) % 6
    pressed = (score + levels > grid.zero) & (other > grid.zero)
    short = score + levels < grid.size
    theirs[short] = values.wins[other_streak, 0, other, score + levels[short], None]
    cells = offer_row(grid.size, score + other, levels[short & pressed]) + score
    theirs[np.ix_(short & pressed, left)] += values.gains[other_streak, cells]
    if grid.final_round:
        capped = np.minimum(levels[~short], grid.tallest)
        theirs[~short] = values.last_wins[int(other > grid.zero), score + capped - other, None]
        if other > grid.zero:
            theirs[np.ix_(~short, left)] += values.last_gains[capped, grid.size + score - other]
    return 1 - theirs
