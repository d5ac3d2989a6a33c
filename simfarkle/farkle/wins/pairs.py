"""The kernels that solve every pair of scores with one sum, given all higher sums.

A bank raises the sum, so only a turn that scores nothing ties (a, b) to (b, a). Without a streak
penalty that leaves one equation in one unknown for each pair, which secants solve in a few rounds.
With one, a farkle leads to a longer streak, already solved, or to a lower sum, which takes its
value from the sweep before.
"""

from typing import Any

from simfarkle.core.arrays import Floats
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.compiled.parts import part
from simfarkle.farkle.turn.backward_simd import LANES
from simfarkle.farkle.wins.batches import (
    Duel,
    Turns,
    fresh_value,
    value_endings,
    save_values,
    solve_and_save,
    solve_laid,
)
from simfarkle.farkle.wins.grid import Seat, places, turn_number

TOLERANCE = 1e-9
SEARCH_ROWS = 5

_SECANT_ROUNDS, _MAX_ROUNDS = 12, 60
_LOW, _HIGH, _GUESS, _GAP, _SLOPE = range(SEARCH_ROWS)


@part
def _seat(
    duel: Duel, behind: Turns, ahead: Turns, both: int, first: int, place: int, streaks: Any
) -> None:
    """The pairs from the lower score `first` up, seen from each side. Spare lanes repeat one."""
    for lane in range(LANES):
        low, high = behind.seats[lane], ahead.seats[lane]
        low.score = high.other = min(first + lane, both // 2)
        low.other = high.score = both - low.score
        low.streak = high.streak = streaks[0]
        low.other_streak = high.other_streak = streaks[1]
        low.place, high.place = place, places(duel.grid) - 1 - place


@part
def _solved(duel: Duel, score: int, other: int, place: int) -> float:
    return float(duel.values.wins[turn_number(duel.grid, Seat(score, other, 0, 0, 0, place))])


@kernel(_nrt=False)
def solve_pairs(
    duel: Duel,
    rival: Duel,
    behind: Turns,
    ahead: Turns,
    search: Floats,
    slopes: Floats,
    both: int,
    first: int,
    place: int,
) -> None:
    """With no streak penalty: find what a farkle is worth to the player behind.

    A guess gives that player's chance, which gives the other's, which gives the farkle's value
    again. The gap between the two falls as the guess rises. `rival` is for the player ahead.
    """
    _seat(duel, behind, ahead, both, first, place, (0, 0))
    behind_top, ahead_top = value_endings(duel, behind), value_endings(rival, ahead)
    guess = behind.batch.farkle[0]
    for lane in range(LANES):
        low, high = behind.seats[lane].score, behind.seats[lane].other
        chance, slope = 0.5, -0.9
        if high + 1 < duel.grid.house.target:
            theirs, slope = ahead.seats[lane].place, slopes[low, high + 1]
            chance = _solved(duel, high + 1, low, theirs) + _solved(duel, high, low + 1, theirs)
            chance -= _solved(duel, high + 1, low + 1, theirs)
        guess[lane] = min(max(1 - chance, 0.0), 1.0)
        search[_LOW, lane], search[_HIGH, lane], search[_SLOPE, lane] = 0.0, 1.0, slope

    for rounds in range(_MAX_ROUNDS):
        for lane in range(LANES):
            behind.batch.stop[0, lane] = guess[lane]
        solve_laid(duel, behind, behind_top)
        for lane in range(LANES):
            lost = 1 - fresh_value(duel, behind, lane)
            ahead.batch.farkle[0, lane] = ahead.batch.stop[0, lane] = lost
        solve_laid(rival, ahead, ahead_top)
        settled = True
        for lane in range(LANES):
            gap = 1 - fresh_value(rival, ahead, lane) - guess[lane]
            settled &= _improve(search, guess, lane, gap, rounds)
        if settled:
            break

    save_values(duel, behind, behind_top)
    save_values(rival, ahead, ahead_top)
    for lane in range(LANES):
        slopes[behind.seats[lane].score, behind.seats[lane].other] = search[_SLOPE, lane]


@part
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
    duels: tuple[Duel, Duel],
    behind: tuple[Turns, Turns],
    ahead: tuple[Turns, Turns],
    both: int,
    first: int,
) -> None:
    """With a streak penalty: improve every pair of streaks once, the longest first.

    Each argument that is a pair is by the place of whoever moves there.
    """
    grid = duels[0].grid
    for farkles in range(2 * grid.streaks - 2, -1, -1):
        for streak in range(max(farkles - grid.streaks + 1, 0), min(farkles + 1, grid.streaks)):
            for place in range(places(grid)):
                low, high = behind[place], ahead[1 - place]
                _seat(duels[0], low, high, both, first, place, (streak, farkles - streak))
                solve_and_save(duels[place], low)
                solve_and_save(duels[1 - place], high)
