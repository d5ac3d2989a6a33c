"""Every move of perfect two-player play, as tables that a game kernel can read."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Bools, Record
from simfarkle.core.compiled.parts import part
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.run.cache import Arrays
from simfarkle.farkle.model.decisions import BANK_NOW, KEEP_WHAT, NO
from simfarkle.farkle.model.graph import standing_in
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.wins.grid import Grid, Seat, make_grid, seat_in, turn_number
from simfarkle.farkle.wins.values import best_values, solved_table


class Moves(NamedTuple):
    """A *row* holds one stage's choices at one level. Millions of those share far fewer rows."""

    grid: Grid
    spans: NDArray[np.int64]
    """`[turn number, stage]`: where its levels start in `rows`, and its top level."""
    rows: NDArray[np.uint32]
    keeps: NDArray[np.uint8]
    """`[row, opened class]`: a place among the class's keeps."""
    banks: Bools
    """`[row, opened phase]`, as is `presses`."""
    presses: Bools


def best_moves(rules: Rules, workers: Count | None = None) -> Moves:
    def build() -> Arrays:
        from simfarkle.farkle.wins.listing import list_moves

        return list_moves(rules, *best_values(rules, workers))

    return Moves(make_grid(rules), **solved_table("farkle-moves", rules, build))


@part
def level_in_table(grid: Grid, seat: Seat, level: int) -> int:
    """Past the largest deficit in the table, only the points still needed matter."""
    excess = seat.other - seat.score - grid.deficits
    if seat.last and excess > 0:
        level = max(
            level - excess // grid.house.step // grid.period * grid.period, level % grid.period
        )
    return level


@part
def move_row(moves: Moves, seat: Seat, stage: int, level: int) -> int:
    grid, level = moves.grid, level_in_table(moves.grid, seat, level)
    span = moves.spans[turn_number(grid, seat), stage]
    return int(moves.rows[span[0] + standing_in(grid.period, level, span[1])])


def perfect_answer(decision: Record, parameters: Any) -> int:
    moves, edges = parameters[0]
    phase = edges.phases[decision.phase]
    row = move_row(moves, seat_in(decision), phase.stage, decision.level)
    if decision.question != KEEP_WHAT:
        answers = moves.banks if decision.question == BANK_NOW else moves.presses
        return int(answers[row, phase.twin])
    keeps = moves.keeps[row, decision.first_class - phase.stage * edges.stage_classes :]
    for place in range(decision.stop_class - decision.first_class):
        decision.keeps[place] = keeps[place]
    return NO
