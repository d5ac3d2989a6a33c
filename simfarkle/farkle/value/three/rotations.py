"""The kernels that solve turns of three players, given all that a bank can lead to.

Each mover makes the most of their own chance, and the others' follow from those choices. A
scoreless turn ties the three rotations of one set of scores to each other, so they are solved in
turn until they agree. Where best responses go round in a circle instead, ever smaller steps close
in on a mixture, and what is left of the disagreement is reported.
A player with nothing to gain banks rather than rolls, unless a bank is sure to lose.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.graph import BANK, FARKLE, STOP, Edges, standing_in
from simfarkle.farkle.model.state import is_opened
from simfarkle.farkle.turn.backward_simd import LANES, Batch, follow_turns, new_batch, solve_turns
from simfarkle.farkle.turn.keep_tree import TIE, KeepTree
from simfarkle.farkle.value.three.numbering import (
    OWN,
    PREVIOUS,
    Chances,
    Cube,
    Trio,
    offer_number,
    offered_levels,
    room_of,
    top_level,
    turn_number,
    value_ending,
)

TOLERANCE = 1e-7
TRIO = np.dtype([(field, np.int64) for field in Trio._fields])
_LEAST_STEP, _LONGEST_STEP, _MOST_ROUNDS = 0.01, 50.0, 200
_STEP, _MOVED, _LIMIT = range(2, 5)

Trios = NDArray[np.void]


class Game(NamedTuple):
    cube: Cube
    edges: Edges
    tree: KeepTree
    chances: Chances


class Space(NamedTuple):
    """For `LANES` turns."""

    trios: Trios
    own: Batch
    previous: Batch
    change: Floats
    """`[lane, OWN or PREVIOUS]`: what the last solution differed by from the table."""
    before: Floats
    search: Floats
    """By lane: the two chances as a round began, then `_STEP`, `_MOVED` and `_LIMIT`."""


def new_space(game: Game) -> Space:
    cube = game.cube
    levels = 2 * cube.deficits + cube.size + cube.gate + 2 * cube.period + 2
    own, previous = (new_batch(game.edges, game.tree, levels) for _ in range(2))
    change, before = np.zeros((2, LANES, 2))
    return Space(np.zeros(LANES, TRIO), own, previous, change, before, np.zeros((LANES, 5)))


@part
def _trio(record: Any, turns: int) -> Trio:
    """After so many scoreless turns, with no streaks to change."""
    r = record
    if turns == 0:
        return Trio(
            r.own,
            r.next,
            r.previous,
            r.own_streak,
            r.next_streak,
            r.previous_streak,
            r.place,
            r.last_turns,
        )
    if turns == 1:
        return Trio(r.next, r.previous, r.own, 0, 0, 0, 0, 0)
    return Trio(r.previous, r.own, r.next, 0, 0, 0, 0, 0)


@kernel(_nrt=False)
def _value_banks(game: Game, space: Space, trios: Trios, first: int, turns: int) -> int:
    """Seat the turns from `first` on, rotated, and value their banks. Spare lanes repeat one."""
    cube, edges, phases, top = game.cube, game.edges, game.edges.stage_phases, 0
    for lane in range(LANES):
        trio, seat = _trio(trios[min(first + lane, len(trios) - 1)], turns), space.trios[lane]
        seat.own, seat.next, seat.previous, seat.own_streak = trio[:4]
        seat.next_streak, seat.previous_streak, seat.place, seat.last_turns = trio[4:]
        seat.place += turns * cube.house.equal_turns
        top, space.own.room[0, lane] = max(top, top_level(cube, seat)), room_of(cube, seat)
    for lane in range(LANES):
        trio = _trio(space.trios[lane], 0)
        highest = min(top_level(cube, trio), room_of(cube, trio))
        for level in range(1, top + 1):
            rows = slice(phases * level, phases * (level + 1))
            own, previous = space.own.bank[rows, lane], space.previous.bank[rows, lane]
            value_ending(cube, edges, game.chances, trio, BANK, min(level, highest), own, previous)
    return top


@kernel(_nrt=False)
def _solve(game: Game, space: Space, top: int, count: int, step: float) -> None:
    """And move the table's chances a `step` of the way to those found, in `count` lanes."""
    cube = game.cube
    edges = game.edges
    chances = game.chances
    own = space.own
    previous = space.previous
    opened = True
    for lane in range(LANES):
        trio = _trio(space.trios[lane], 0)
        opened &= is_opened(trio.own)
        value_ending(
            cube, edges, chances, trio, FARKLE, 0, own.farkle[:, lane], previous.farkle[:, lane]
        )
        value_ending(cube, edges, chances, trio, STOP, 0, own.stop[:, lane], previous.stop[:, lane])
    solve_turns(edges, game.tree, own, top, opened)
    if space.trios[0].last_turns != 1:
        follow_turns(edges, game.tree, own, previous, top, opened)
    for lane in range(count):
        trio = space.trios[lane]
        start = 0 if is_opened(trio.own) else edges.unopened
        wins = chances.wins[turn_number(cube, trio)]
        space.change[lane, OWN] = own.roll[start, lane] - wins[OWN]
        space.change[lane, PREVIOUS] = _previous(space, start, lane) - wins[PREVIOUS]
        for whose in range(2):
            wins[whose] += step * space.change[lane, whose]


@part
def _previous(space: Space, row: int, lane: int) -> float:
    if space.trios[lane].last_turns == 1:
        return float(1 - space.own.roll[row, lane])
    return float(space.previous.roll[row, lane])


@kernel(_nrt=False)
def _save_offers(game: Game, space: Space, top: int, count: int) -> None:
    cube, edges, roll = game.cube, game.edges, space.own.roll
    for lane in range(count if len(edges.offer_phases) else 0):
        trio = _trio(space.trios[lane], 0)
        start, number = 0 if is_opened(trio.own) else edges.unopened, turn_number(cube, trio)
        lowest, beyond = offered_levels(cube, trio)
        for level in range(lowest, beyond):
            gains = game.chances.gains[offer_number(cube, trio, number, level)]
            for offer in range(len(gains)):
                row = len(edges.phases) * standing_in(cube.period, level, top) + start
                row += edges.offer_phases[offer]
                gain = roll[row, lane] - roll[start, lane]
                other = _previous(space, row, lane) - _previous(space, start, lane)
                gains[offer, OWN], gains[offer, PREVIOUS] = (
                    gain * (gain > TIE),
                    other * (gain > TIE),
                )


@part
def _size(change: Floats) -> float:
    return float(max(abs(change[OWN]), abs(change[PREVIOUS]), abs(change[OWN] + change[PREVIOUS])))


@part
def _likeness(space: Space, lane: int) -> float:
    """The last change as a multiple of the one before; 0 if there was none."""
    now, before = space.change[lane], space.before[lane]
    square = before[OWN] ** 2 + before[PREVIOUS] ** 2
    return (now[OWN] * before[OWN] + now[PREVIOUS] * before[PREVIOUS]) / square if square else 0.0


@part
def _take_back(game: Game, space: Space, lane: int) -> None:
    """Note the change over a whole round, since with equal scores all three turns are this one."""
    wins = game.chances.wins[turn_number(game.cube, space.trios[lane])]
    for whose in range(2):
        space.change[lane, whose] = wins[whose] - space.search[lane, whose]
        wins[whose] = space.search[lane, whose]


@part
def _move(game: Game, space: Space, lane: int) -> bool:
    """A secant step, no longer than a limit that halves at each reversal. Whether that was all."""
    size, likeness, search = _size(space.change[lane]), _likeness(space, lane), space.search[lane]
    step = 1.0
    if size >= TOLERANCE:
        limit = search[_LIMIT]
        search[_LIMIT] = min(limit, search[_MOVED]) / 2 if likeness < 0 else 1.2 * limit
        step = min(search[_STEP] / max(1 - likeness, 1e-3), _LONGEST_STEP) if likeness < 1 else 2.0
        step = min(max(step, 1.0), search[_LIMIT] / size)
    search[_STEP], search[_MOVED] = step, step * size
    wins = game.chances.wins[turn_number(game.cube, space.trios[lane])]
    for whose in range(2):
        wins[whose] = min(max(wins[whose] + step * space.change[lane, whose], 0.0), 1.0)
        space.before[lane, whose] = space.change[lane, whose]
    return size < TOLERANCE or step < _LEAST_STEP


@kernel(_nrt=False)
def solve_each(game: Game, space: Space, trios: Trios, step: float) -> float:
    """Turns whose every ending is in the table. Returns the largest change that they called for."""
    largest = 0.0
    for first in range(0, len(trios), LANES):
        top, count = _value_banks(game, space, trios, first, 0), min(LANES, len(trios) - first)
        _solve(game, space, top, count, step)
        _save_offers(game, space, top, count)
        for lane in range(count):
            largest = max(largest, _size(space.change[lane]))
    return largest


@part
def _guess(game: Game, trio: Trio) -> None:
    """From the neighbours with higher scores, which are solved."""
    cube, wins = game.cube, game.chances.wins
    number, size, highest = turn_number(cube, trio), cube.size, cube.house.target - 1
    up, across = size * size * (trio.own < highest), size * (trio.next < highest)
    if not (up and across):
        up, across = up + across, int(trio.previous < highest)
    for whose in range(2):
        guess = wins[number + up + across, whose] if up or across else 1 / 3
        if up and across:
            guess = wins[number + up, whose] + wins[number + across, whose] - guess
        wins[number, whose] = min(max(guess, 0.0), 1.0)


@kernel(_nrt=False)
def solve_rotations(
    game: Game, spaces: tuple[Space, Space, Space], trios: Trios, left: Floats
) -> None:
    """With no streak penalty: each of these turns, and the two that it leads to if nobody scores.

    `left` gets, for each, by how much the best responses still differ from the table.
    """
    one, two, three = spaces
    for first in range(0, len(trios), LANES):
        count = min(LANES, len(trios) - first)
        tops = (
            _value_banks(game, one, trios, first, 0),
            _value_banks(game, two, trios, first, 1),
            _value_banks(game, three, trios, first, 2),
        )
        for lane in range(LANES):
            _guess(game, _trio(one.trios[lane], 0))
            one.before[lane], one.search[lane] = 0.0, 1.0
        for _ in range(_MOST_ROUNDS):
            for lane in range(count):
                wins = game.chances.wins[turn_number(game.cube, one.trios[lane])]
                one.search[lane, OWN], one.search[lane, PREVIOUS] = wins[OWN], wins[PREVIOUS]
            _solve(game, three, tops[2], count, 1.0)
            _solve(game, two, tops[1], count, 1.0)
            _solve(game, one, tops[0], count, 1.0)
            settled = True
            for lane in range(count):
                _take_back(game, one, lane)
                left[first + lane] = _size(one.change[lane])
                settled &= _move(game, one, lane)
            if settled:
                break
        _save_offers(game, one, tops[0], count)
        _save_offers(game, two, tops[1], count)
        _save_offers(game, three, tops[2], count)
