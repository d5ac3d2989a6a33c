"""The kernels of the two-player solve: a batch of turns, and every pair of scores with one sum.

A bank raises the sum, so only a turn that scores nothing ties (a, b) to (b, a). Without a streak
penalty that leaves one equation in one unknown for each pair, which secants solve in a few rounds.
With one, a farkle leads to a longer streak, already solved, or to a lower sum, which takes its
value from the sweep before.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.graph import BANK, FARKLE, NO_OFFER, STOP, Edges, standing_in, top_from
from simfarkle.farkle.model.state import is_opened, last_turns_after
from simfarkle.farkle.turn.backward_simd import LANES, Batch, load, new_batch, solve_turns, store
from simfarkle.farkle.turn.keep_tree import KeepTree
from simfarkle.farkle.value.two.grid import (
    Grid,
    Seat,
    Values,
    next_number,
    next_seat,
    offer_number,
    places,
    room_in,
    scoreless_chance,
    turn_number,
)

CUT_OFF = 1e-10
"""Times the chance of getting there, the most by which a turn's top level undervalues a bank."""

TOLERANCE = 1e-9
SEARCH_ROWS = 5

_SECANT_ROUNDS, _MAX_ROUNDS = 12, 60
_LOW, _HIGH, _GUESS, _GAP, _SLOPE = range(SEARCH_ROWS)


class Duel(NamedTuple):
    """With the mover's dice."""

    grid: Grid
    edges: Edges
    tree: KeepTree
    values: Values


class Turns(NamedTuple):
    """Working space for `LANES` turns."""

    seats: NDArray[np.void]
    batch: Batch
    scratch: Ints
    """`[level, lane]`"""


def new_turns(duel: Duel) -> Turns:
    seats = np.zeros(LANES, [(field, np.int64) for field in Seat._fields])
    levels = duel.grid.size + duel.grid.tallest + 2 * duel.grid.period + 2
    batch = new_batch(duel.edges, duel.tree, levels)
    return Turns(seats, batch, np.zeros((levels, LANES), np.int64))


def seat_last_turns(grid: Grid, turns: Turns, opened: int, first: int, place: int = 0) -> None:
    """Any score will do, since only the deficit and having opened matter. Spare lanes repeat."""
    turns.seats[:] = opened, opened, 0, 0, 1, place if grid.unlike else grid.house.equal_turns
    turns.seats["other"] += np.minimum(first + 1 + np.arange(LANES), grid.deficits)


@part
def _chance_of_gaining(duel: Duel, units: int, place: int) -> float:
    """Less what even a hopeless last turn has, from rolls that win at once."""
    wins, grid = duel.values.wins, duel.grid
    hopeless = wins[turn_number(grid, Seat(1, 1 + grid.deficits, 0, 0, 1, place))]
    return float(wins[turn_number(grid, Seat(1, 1 + max(units, 1), 0, 0, 1, place))] - hopeless)


@part
def _top_level(duel: Duel, seat: Seat) -> int:
    """A level that may be banked, and a period past the one from which points no longer matter."""
    grid, house = duel.grid, duel.grid.house
    top = max((seat.other + 1 if seat.last else house.target) - seat.score, grid.gate)
    if house.exact:
        top = room_in(grid, seat) + 1
    elif last_turns_after(house, seat.place) and not seat.last:
        opened = (
            is_opened(min(seat.score, seat.other)) or house.press_unopened + house.press_own > 0
        )
        pressed = len(duel.edges.offer_phases) > 0 and opened
        start, mine, theirs = (seat.other - house.floor) * pressed, seat.place, 1 - seat.place
        least = _chance_of_gaining(duel, 1, mine) * _chance_of_gaining(duel, 1, theirs)
        while top < grid.tallest:
            caught = _chance_of_gaining(duel, seat.score + top - seat.other, theirs)
            if caught * _chance_of_gaining(duel, top - start, mine) < CUT_OFF * least:
                break
            top += 1
    return int(top_from(grid.period, -(-top // house.step)))


@kernel(_nrt=False)
def value_endings(duel: Duel, turns: Turns) -> int:
    """Value every ending of the seats' turns, as `TwoPlayers` does. Returns their top."""
    grid, (wins, gains), (seats, batch, offers), top = duel.grid, duel.values, turns, 0
    at, phases = np.uint64, duel.edges.stage_phases  # unsigned, to spare the test for negatives
    for lane in range(LANES):
        top = max(top, _top_level(duel, seats[lane]))
        batch.farkle[0, lane] = scoreless_chance(grid, wins, seats[lane], FARKLE)
        batch.stop[0, lane] = scoreless_chance(grid, wins, seats[lane], STOP)
        batch.room[0, lane] = room_in(grid, seats[lane])
    for lane in range(LANES):
        own = seats[lane]
        seat = Seat(own.score, own.other, own.streak, own.other_streak, own.last, own.place)
        for level in range(top + 1):
            follower, over, may_press = next_seat(grid, seat, BANK, level)
            batch.bank[at(phases * level), lane] = 1 - wins[at(next_number(grid, follower, over))]
            pressed = may_press and len(duel.edges.offer_phases) > 0
            offers[at(level), lane] = offer_number(grid, follower, level) if pressed else 0
    for level in range(top + 1):
        unpressed, pressed = load(batch.bank, phases * level), 0
        for phase in range(1, phases):
            store(batch.bank, phases * level + phase, unpressed)
        for lane in range(LANES):
            pressed |= offers[at(level), lane]
        for phase in range(phases if pressed else 0):
            row, offer = at(phases * level + phase), duel.edges.phases[phase].offer
            for lane in range(LANES if offer != NO_OFFER else 0):
                batch.bank[row, lane] -= gains[at(offers[at(level), lane]), at(offer)]
    return top


@part
def solve_laid(duel: Duel, turns: Turns, top: int) -> None:
    lowest = min(turns.seats[0].score, turns.seats[LANES - 1].score)
    solve_turns(duel.edges, duel.tree, turns.batch, top, is_opened(lowest))


@part
def _start(duel: Duel, turns: Turns, lane: int) -> int:
    return 0 if is_opened(turns.seats[lane].score) else duel.edges.unopened


@part
def fresh_value(duel: Duel, turns: Turns, lane: int) -> float:
    return float(turns.batch.roll[_start(duel, turns, lane), lane])


@part
def _offered_levels(grid: Grid, seat: Seat) -> tuple[int, int]:
    """The banks that have a place in the table of gains for this seat, as a range of levels."""
    # Whoever has just banked has no streak.
    if seat.other_streak or not (is_opened(seat.score) or grid.house.press_unopened):
        return 1, 1
    lowest, highest = 1, seat.other - grid.house.floor
    if seat.last:
        lowest = max(seat.other - seat.score - grid.size + 1, 1)
        highest = min(seat.other - seat.score + grid.size, grid.tallest) * grid.house.last_turns
    return -(-lowest // grid.house.step), highest // grid.house.step + 1


@kernel(_nrt=False)
def save_values(duel: Duel, turns: Turns, top: int) -> None:
    grid, edges, (wins, gains), (seats, batch, scratch) = duel.grid, duel.edges, duel.values, turns
    lowest, beyond, first, stop = scratch[0], scratch[1], grid.tallest, 0
    for lane in range(LANES):
        wins[turn_number(grid, seats[lane])] = fresh_value(duel, turns, lane)
        lowest[lane], beyond[lane] = _offered_levels(grid, seats[lane])
        first, stop = min(first, lowest[lane]), max(stop, beyond[lane])
    for level in range(first, stop if len(edges.offer_phases) else 0):
        row = len(edges.phases) * standing_in(grid.period, level, top)
        for lane in range(LANES):
            if lowest[lane] <= level < beyond[lane]:
                gain = gains[np.uint64(offer_number(grid, seats[lane], level))]
                start = np.uint64(_start(duel, turns, lane))
                for offer in range(len(gain)):
                    pressing = batch.roll[start + np.uint64(row + edges.offer_phases[offer]), lane]
                    gain[offer] = max(pressing - batch.roll[start, lane], 0.0)


@kernel(_nrt=False)
def solve_and_save(duel: Duel, turns: Turns) -> None:
    top = value_endings(duel, turns)
    solve_laid(duel, turns, top)
    save_values(duel, turns, top)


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
