"""The kernels that solve every pair of scores with one sum, given all higher sums.

A bank raises the sum, so only a turn that scores nothing ties (a, b) to (b, a). Without a streak
penalty that leaves one equation in one unknown for each pair, which secants solve in a few rounds.
With one, a farkle leads to a longer streak, already solved, or to a lower sum, which takes its
value from the sweep before.
"""

from simfarkle.core.arrays import Floats
from simfarkle.core.compiled.jit import inline, kernel
from simfarkle.farkle.turn.backward_simd import (
    BARRED,
    FARKLE,
    ROWS,
    STALL,
    Batch,
    KeepTree,
    fresh_value,
    solve_turns,
)
from simfarkle.farkle.wins import grid as duel_grid
from simfarkle.farkle.wins.grid import Grid
from simfarkle.farkle.wins.lanes import LANES
from simfarkle.farkle.wins.values import Values

CUT_OFF = 1e-10
"""Times the chance of getting there, the most by which a turn's top level undervalues a bank."""
TOLERANCE = 1e-9

after_farkle = inline(duel_grid.after_farkle)
offer_row = inline(duel_grid.offer_row)

_SECANT_ROUNDS, _MAX_ROUNDS = 12, 60
_LOW, _HIGH, _GUESS, _GAP, _SLOPE = range(5)


@inline
def top_level(grid: Grid, values: Values, score: int, other: int) -> int:
    """The level from which more points no longer matter."""
    top = max(grid.size - score, grid.gate)
    if grid.final_round:
        start = other if grid.pressable and min(score, other) > grid.zero else 0
        gaining = values.last_wins[1]
        while top < grid.tallest:
            caught, reached = gaining[max(score + top - other, 1)], gaining[max(top - start, 1)]
            if caught * reached < CUT_OFF * gaining[1] ** 2:
                break
            top += 1
    return top


@inline
def _least_bank(grid: Grid, score: int) -> int:
    return grid.min_bank if score > grid.zero else grid.first_bank


@kernel(_nrt=False)
def lay_banks(grid: Grid, values: Values, batch: Batch, other_streak: int) -> int:
    """Fill `batch.bank` for scores with one sum, and return its top level."""
    top, both = 0, batch.score[0] + batch.other[0]
    for lane in range(LANES):
        top = max(top, top_level(grid, values, batch.score[lane], batch.other[lane]))
    wins, gains = values.wins[other_streak, 0], values.gains[other_streak]
    for level in range(top + 1):
        offers, bank = offer_row(grid.size, both, level), batch.bank[6 * level : 6 * level + 6]
        for lane in range(LANES):
            score, other = batch.score[lane], batch.other[lane]
            pressed = grid.pressable if min(score + level, other) > grid.zero else 0
            gain = gains[0]
            if level < _least_bank(grid, score):
                value, pressed = BARRED, 0
            elif score + level < grid.size:
                value, gain = 1 - wins[other, score + level], gains[offers + score]
            elif grid.final_round:
                value = 1 - values.last_wins[int(other > grid.zero), score + level - other]
                gain = values.last_gains[level, grid.size + score - other]
            else:
                value, pressed = 1.0, 0
            bank[0, lane] = value - gain[5] if pressed == 6 else value
            for left in range(1, 6):
                bank[left, lane] = value - gain[left - 1] if pressed else value
    return top


@kernel(_nrt=False)
def lay_endings(grid: Grid, values: Values, batch: Batch, streak: int, other_streak: int) -> None:
    for lane in range(LANES):
        score, other = batch.score[lane], batch.other[lane]
        fallen, longer = after_farkle(grid, score, streak)
        batch.endings[FARKLE, lane] = 1 - values.wins[other_streak, longer, other, fallen]
        batch.endings[STALL, lane] = 1 - values.wins[other_streak, 0, other, score]


@kernel(_nrt=False)
def lay_last_turns(grid: Grid, batch: Batch, opened: int, first_deficit: int, deficits: int) -> int:
    """Set a batch up for last turns from a run of deficits, and return its top level."""
    top = max(min(first_deficit + LANES, deficits), grid.gate)
    for lane in range(LANES):
        deficit = min(first_deficit + lane, deficits - 1)
        batch.score[lane], batch.other[lane] = grid.zero + opened, grid.zero + opened + deficit
        batch.endings[FARKLE, lane] = batch.endings[STALL, lane] = 0.0
        least = _least_bank(grid, batch.score[lane])
        for level in range(top + 1):
            value = 1.0 if level > deficit else 0.5 if level == deficit else 0.0
            for left in range(6):
                batch.bank[6 * level + left, lane] = value if level >= least else BARRED
    return top


@kernel(_nrt=False)
def solve_last_turns(
    grid: Grid, tree: KeepTree, values: Values, batch: Batch, opened: int, first_deficit: int
) -> None:
    deficits = values.last_wins.shape[1]
    top = lay_last_turns(grid, batch, opened, first_deficit, deficits)
    solve_turns(grid, tree, batch, top)
    for lane in range(min(LANES, deficits - first_deficit)):
        deficit = first_deficit + lane
        values.last_wins[opened, deficit] = fresh = fresh_value(grid, batch, lane)
        if opened and grid.final_round:
            lowest = max(deficit - grid.size + 1, 1)
            for level in range(lowest, min(deficit + grid.size, grid.tallest) + 1):
                gain = values.last_gains[level, grid.size + deficit - level]
                _save_gain(batch, min(level, top), lane, fresh, gain)


@inline
def _save_gain(batch: Batch, level: int, lane: int, fresh: float, gain: Floats) -> None:
    for place in range(len(gain)):
        left = place + 1 if place < 5 else 0
        gain[place] = max(batch.roll[ROWS * level + left, lane] - fresh, 0.0)


@kernel(_nrt=False)
def _save(
    grid: Grid, values: Values, batch: Batch, streak: int, other_streak: int, top: int
) -> None:
    for lane in range(LANES):
        value = fresh_value(grid, batch, lane)
        values.wins[streak, other_streak, batch.score[lane], batch.other[lane]] = value
    if other_streak or not grid.pressable:  # a player who has just banked has no streak
        return
    both, gains = batch.score[0] + batch.other[0], values.gains[streak]
    for level in range(grid.min_bank, max(batch.other[0], batch.other[LANES - 1]) + 1):
        offers = offer_row(grid.size, both - level, level)
        for lane in range(LANES):
            score, other = batch.score[lane], batch.other[lane]
            if min(score, other) > grid.zero and level <= other:
                gain = gains[offers + other - level]
                _save_gain(batch, min(level, top), lane, batch.roll[0, lane], gain)


@inline
def _seat(behind: Batch, ahead: Batch, both: int, first: int) -> None:
    """The pairs from the lower score `first` up, seen from each side. Spare lanes repeat one."""
    for lane in range(LANES):
        behind.score[lane] = ahead.other[lane] = min(first + lane, both // 2)
        behind.other[lane] = ahead.score[lane] = both - behind.score[lane]


@kernel(_nrt=False)
def solve_pairs(
    grid: Grid,
    tree: KeepTree,
    values: Values,
    behind: Batch,
    ahead: Batch,
    search: Floats,
    slopes: Floats,
    both: int,
    first: int,
) -> None:
    """With no streak penalty: find what a farkle is worth to the player behind.

    A guess gives that player's chance, which gives the other's, which gives the farkle's value
    again. The gap between the two falls as the guess rises.
    """
    _seat(behind, ahead, both, first)
    behind_top, ahead_top = lay_banks(grid, values, behind, 0), lay_banks(grid, values, ahead, 0)
    wins, guess = values.wins[0, 0], behind.endings[FARKLE]
    for lane in range(LANES):
        low, high = behind.score[lane], behind.other[lane]
        chance, slope = 0.5, -0.9
        if high + 1 < grid.size:
            chance = wins[high + 1, low] + wins[high, low + 1] - wins[high + 1, low + 1]
            slope = slopes[low, high + 1]
        guess[lane] = min(max(1 - chance, 0.0), 1.0)
        search[_LOW, lane], search[_HIGH, lane], search[_SLOPE, lane] = 0.0, 1.0, slope

    for rounds in range(_MAX_ROUNDS):
        for lane in range(LANES):
            behind.endings[STALL, lane] = guess[lane]
        solve_turns(grid, tree, behind, behind_top)
        for lane in range(LANES):
            lost = 1 - fresh_value(grid, behind, lane)
            ahead.endings[FARKLE, lane] = ahead.endings[STALL, lane] = lost
        solve_turns(grid, tree, ahead, ahead_top)
        settled = True
        for lane in range(LANES):
            gap = 1 - fresh_value(grid, ahead, lane) - guess[lane]
            settled &= _improve(search, guess, lane, gap, rounds)
        if settled:
            break

    _save(grid, values, behind, 0, 0, behind_top)
    _save(grid, values, ahead, 0, 0, ahead_top)
    for lane in range(LANES):
        slopes[behind.score[lane], behind.other[lane]] = search[_SLOPE, lane]


@inline
def _improve(search: Floats, guess: Floats, lane: int, gap: float, rounds: int) -> bool:
    """A secant step, or a bisection should those stray. Whether the guess was already good."""
    tried = guess[lane]
    if rounds and tried != search[_GUESS, lane]:
        slope = (gap - search[_GAP, lane]) / (tried - search[_GUESS, lane])
        search[_SLOPE, lane] = min(max(slope, -1.0), -TOLERANCE)
    search[_GUESS, lane], search[_GAP, lane] = tried, gap
    step = -gap / search[_SLOPE, lane]
    if abs(step) < TOLERANCE:
        return True
    search[_LOW if gap > 0 else _HIGH, lane] = tried
    low, high = search[_LOW, lane], search[_HIGH, lane]
    guess[lane] = min(max(tried + step, 0.0), 1.0)
    if rounds >= _SECANT_ROUNDS or not low <= guess[lane] <= high:
        guess[lane] = (low + high) / 2
    return False


@kernel(_nrt=False)
def sweep_pairs(
    grid: Grid, tree: KeepTree, values: Values, behind: Batch, ahead: Batch, both: int, first: int
) -> None:
    """With a streak penalty: improve every pair of streaks once, the longest first."""
    _seat(behind, ahead, both, first)
    for farkles in range(2 * grid.streaks - 2, -1, -1):
        for streak in range(max(farkles - grid.streaks + 1, 0), min(farkles + 1, grid.streaks)):
            for batch in (behind, ahead):
                top = lay_banks(grid, values, batch, farkles - streak)
                lay_endings(grid, values, batch, streak, farkles - streak)
                solve_turns(grid, tree, batch, top)
                _save(grid, values, batch, streak, farkles - streak, top)
