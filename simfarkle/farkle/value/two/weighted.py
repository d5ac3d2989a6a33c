"""Perfect play with weighted dice, for game kernels.

Such dice have too many classes to list the move for each, as `moves` does. So what every keep can
lead to is stored, and a kernel takes the best.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats, Ints, Record
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.jit.parts import part
from simfarkle.core.progress import progress
from simfarkle.farkle.model.decisions import BANK_NOW, KEEP_WHAT, NO, YES
from simfarkle.farkle.model.graph import Phase, standing_in, turn_graph
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.model.state import is_opened
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES, solve_turns
from simfarkle.farkle.turn.keep_tree import TIE
from simfarkle.farkle.value.two.grid import Grid, Seat, all_turns, make_grid, seat_in, turn_number
from simfarkle.farkle.value.two.kernels import (
    Duel,
    Turns,
    new_turns,
    seat_last_turns,
    value_endings,
)
from simfarkle.farkle.value.two.solver import new_duel
from simfarkle.farkle.value.two.values import best_values, by_place, level_in_table

BANKS, PRESSES = 1, 2
_SPAN = np.dtype([(field, np.int64) for field in ("start", "top", "width", "stage_width")])
"""Where a turn's `[level, phase]` start, its top level, and its phases in all and in a stage."""


class Worths(NamedTuple):
    grid: Grid
    spans: NDArray[np.void]
    """`[side, place in the round, turn number]`, with turns numbered as if from place 0."""
    after: NDArray[np.float32]
    choices: NDArray[np.uint8]
    """The bits `BANKS` and `PRESSES`."""


@functools.lru_cache(maxsize=1)
def best_worths(rules: Rules, sides: tuple[tuple[Pool, Pool], ...]) -> Worths:
    """Each side is a perfect player's dice, and their rival's."""
    _check_size(sum(_fewest_cells(rules, side) for side in sides))  # before the long solve
    players, cells = [], 0
    for side, order in np.ndindex(len(sides), 1 + rules.equal_turns):
        placed, place = by_place(rules, sides[side], order)
        grid, values = best_values(rules, pools=placed)
        duel = new_duel(turn_graph(rules, pool=sides[side][0]), grid, values)
        players.append((side, order, duel, place))
    spans = np.zeros((len(sides), 1 + rules.equal_turns, all_turns(grid)), _SPAN)
    for side, order, duel, place in players:
        for _, numbers, top, width in _valued(duel, place):
            starts = cells + (top + 1) * width * np.arange(len(numbers))
            spans[side, order, numbers] = 0, top, width, duel.edges.stage_phases
            spans["start"][side, order, numbers] = starts
            cells += len(numbers) * (top + 1) * width
    _check_size(cells)
    worths = Worths(grid, spans, np.empty(cells, np.float32), np.empty(cells, np.uint8))
    with progress("Listing the best moves", cells) as advance:
        for side, order, duel, place in players:
            for turns, numbers, top, width in _valued(duel, place):
                start = spans["start"][side, order, numbers[0]]
                size = len(numbers) * (top + 1) * width
                after, choices = _solved(duel, turns, top, width)
                worths.after[start : start + size] = after[: len(numbers)].reshape(-1)
                worths.choices[start : start + size] = choices[: len(numbers)].reshape(-1)
                advance(size)
    return worths


def _fewest_cells(rules: Rules, side: tuple[Pool, Pool]) -> int:
    """Every turn has at least the levels up to the target."""
    grid, graph = make_grid(rules, side), turn_graph(rules, pool=side[0])
    levels = grid.size * (grid.size + 1) // (2 * grid.house.step) + grid.size
    turns = (1 + rules.equal_turns) * grid.streaks**2 * grid.size
    return turns * levels * graph.edges.stage_phases


def _check_size(cells: int) -> None:
    if 5 * cells > limits.TABLE_BYTES:
        raise SimfarkleError(
            f"With these dice, the moves of perfect play take at least {5 * cells / 2**30:.1f} GB, "
            f"and the limit is {limits.TABLE_BYTES >> 30}. Lower the target, or play max-points."
        )


def _valued(duel: Duel, place: int) -> Iterator[tuple[Turns, Ints, int, int]]:
    """All of one player's turns, a batch at a time: their numbers, top level and phases."""
    turns, edges = new_turns(duel), duel.edges
    for count in _seatings(duel.grid, turns, place):
        seat = Seat(*(turns.seats[field][:count] for field in Seat._fields))._replace(place=0)
        width = edges.stage_phases if is_opened(seat.score[0]) else len(edges.phases)
        yield turns, turn_number(duel.grid, seat), value_endings(duel, turns), width


def _seatings(grid: Grid, turns: Turns, place: int) -> Iterator[int]:
    """Yields how many of the lanes differ. They share the mover's score, and so their top."""
    floor, target, streaks = grid.house.floor, grid.house.target, range(grid.streaks)
    for score, first, streak, theirs in itertools.product(
        range(floor, target), range(floor, target, LANES), streaks, streaks
    ):
        turns.seats[:] = score, 0, streak, theirs, 0, place
        turns.seats["other"] = np.minimum(first + np.arange(LANES), target - 1)
        yield min(LANES, target - first)
    for opened, first in itertools.product((0, 1), range(0, grid.deficits, LANES)):
        seat_last_turns(grid, turns, opened, first, place)
        yield min(LANES, grid.deficits - first)


def _solved(duel: Duel, turns: Turns, top: int, width: int) -> tuple[Floats, Ints]:
    """`[lane, level, phase]`. Ties go to banking, unless that is sure to lose, and to no press."""
    edges, batch = duel.edges, turns.batch
    solve_turns(edges, duel.tree, batch, top, width == edges.stage_phases)
    after, roll = (
        each.reshape(-1, len(edges.phases), LANES)[: top + 1, :width]
        for each in (batch.after, batch.roll)
    )
    twins = edges.phases["twin"][:width]
    bank = batch.bank.reshape(-1, edges.stage_phases, LANES)[: top + 1, twins]
    presses = roll > roll[0, np.arange(width) - twins] + TIE
    choices = BANKS * ((bank > 0) & (bank + TIE > roll)) + PRESSES * presses
    return after.transpose(2, 0, 1), choices.transpose(2, 0, 1)


@part
def _cell(worths: Worths, span: Record, seat: Seat, level: int, phase: Phase) -> int:
    level = standing_in(worths.grid.period, level_in_table(worths.grid, seat, level), span.top)
    return int(span.start + level * span.width + phase.stage * span.stage_width + phase.twin)


@part
def _span(worths: Worths, side: int, seat: Seat) -> Record:
    first = Seat(seat.score, seat.other, seat.streak, seat.other_streak, seat.last, 0)
    return worths.spans[side, seat.place, turn_number(worths.grid, first)]


def worthiest_answer(decision: Record, parameters: Any) -> int:
    worths, edges, side = parameters[0]
    seat, level = seat_in(decision), decision.level
    span = _span(worths, side, seat)
    if decision.question != KEEP_WHAT:
        choices = worths.choices[_cell(worths, span, seat, level, edges.phases[decision.phase])]
        return YES if choices & (BANKS if decision.question == BANK_NOW else PRESSES) else NO
    for rolled in range(decision.first_class, decision.stop_class):
        best, first = -np.inf, edges.keep_start[rolled]
        for keep in range(first, edges.keep_start[rolled + 1]):
            after, phase = level + edges.keep_gain[keep], edges.phases[edges.keep_phase[keep]]
            value = worths.after[_cell(worths, span, seat, after, phase)]
            if value > best:
                best, decision.keeps[rolled - decision.first_class] = value, keep - first
    return NO
