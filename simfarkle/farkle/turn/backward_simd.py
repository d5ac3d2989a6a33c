"""The recurrence of `backward` for `LANES` turns at once, whose values are chances.

From some level up, a bank must be worth the same wherever it is legal. The last `graph.period`
levels up to `top` then stand for all above them.
"""

from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.lanes import (
    add,
    add_scaled,
    add_weighted,
    aligned_rows,
    any_above,
    if_above,
    larger,
    of_width,
)
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.graph import BANK, FREE, NEVER, ROLL, Edges, forced_action
from simfarkle.farkle.turn.keep_tree import TIE, KeepTree

LANES = 16
load, store, spread = of_width(LANES)

_SETTLED = 1e-14
_MAX_ROUNDS = 100_000
_ILLEGAL = -1.0


class Batch(NamedTuple):
    """The endings' values go in, and `roll` and `after` come out. Each row has a lane a turn."""

    farkle: Floats
    stop: Floats
    room: Floats
    bank: Floats
    """Rows by `[level, opened phase]`, since a bank is worth the same from any stage."""
    roll: Floats
    """Rows by `[level, phase]`, as are those of `after`."""
    after: Floats
    best: Floats
    """By slot: the best keep on the path to a node."""


def new_batch(edges: Edges, tree: KeepTree, levels: int) -> Batch:
    rows = len(edges.phases) * (levels + tree.longest)
    sizes = 1, 1, 1, edges.stage_phases * levels, rows, rows, int(tree.slot.max()) + 1
    batch = Batch(*(aligned_rows(size, LANES) for size in sizes))
    batch.best[0], batch.room[0] = -np.inf, NEVER
    return batch


@part
def _roll_value(
    edges: Edges, tree: KeepTree, batch: Batch, number: int, here: int, lands: Ints, capped: bool
) -> Any:
    after, best, parent, chance = batch.after, batch.best, tree.parent, tree.chance
    phase, farkle = edges.phases[number], load(batch.farkle, 0)
    roll = add_scaled(spread(phase.instant), phase.game_farkle, farkle)
    # Unsigned, so that Numba does not test each index for counting from the end.
    for node in range(np.uint64(tree.start[number]), np.uint64(tree.start[number + 1])):
        better = larger(load(after, here + lands[node]), load(best, parent[node]))
        store(best, tree.slot[node], better)
        if capped:
            better = if_above(better, spread(_ILLEGAL), better, farkle)
        roll = add_weighted(roll, chance, node, better)
    return roll


@part
def _solve_level(
    edges: Edges, tree: KeepTree, batch: Batch, phases: int, level: int, lands: Ints, spares: Any
) -> None:
    here, capped = len(edges.phases) * level, batch.room[0, 0] < NEVER
    for number in range(phases):
        phase, above = edges.phases[number], here + len(edges.phases) + number
        action = forced_action(phase, level)
        bank = load(batch.bank, edges.stage_phases * level + phase.twin)
        if phase.twin != number and level >= phase.twin_from:
            roll = load(batch.roll, here + phase.twin)
        elif spares and action == FREE and not any_above(load(batch.roll, above), bank):
            roll = load(batch.roll, above)
        elif capped:  # constants, so that the usual loop is compiled without the test
            roll = _roll_value(edges, tree, batch, number, here, lands, True)
        else:
            roll = _roll_value(edges, tree, batch, number, here, lands, False)
        if action == ROLL:
            value = roll
        elif action in (FREE, BANK):
            value = larger(bank, roll) if action == FREE else bank
        else:
            value = load(batch.stop, 0)
        if capped:
            room, now = load(batch.room, 0), spread(level)
            value = if_above(now, room, spread(_ILLEGAL), if_above(room, now, value, bank))
        store(batch.roll, here + number, roll)
        store(batch.after, here + number, value)


@part
def _follow_level(
    edges: Edges, tree: KeepTree, own: Batch, other: Batch, phases: int, level: int, lands: Ints
) -> None:
    here, farkle = len(edges.phases) * level, load(other.farkle, 0)
    for number in range(phases):
        phase = edges.phases[number]
        if phase.twin != number and level >= phase.twin_from:
            roll = load(other.roll, here + phase.twin)
        else:
            roll = add_scaled(spread(0.0), phase.game_farkle, farkle)
            for node in range(np.uint64(tree.start[number]), np.uint64(tree.start[number + 1])):
                row, parent, slot = here + lands[node], tree.parent[node], tree.slot[node]
                kept = add(load(own.after, row), spread(tree.bonus[node]))
                best = load(own.best, parent)
                theirs = if_above(kept, best, load(other.after, row), load(other.best, parent))
                store(own.best, slot, larger(kept, best))
                store(other.best, slot, theirs)
                roll = add_scaled(roll, tree.chance[node], theirs)
        action, row = forced_action(phase, level), edges.stage_phases * level + phase.twin
        value = bank = load(other.bank, row)
        if action == FREE:  # a tie banks, unless that is sure to lose
            mine = load(own.bank, row)
            value = if_above(add(mine, spread(TIE)), load(own.roll, here + number), bank, roll)
            value = if_above(mine, spread(0.0), value, roll)
        elif action != BANK:
            value = roll if action == ROLL else load(other.stop, 0)
        room, now = load(own.room, 0), spread(level)
        store(other.roll, here + number, roll)
        store(
            other.after,
            here + number,
            if_above(now, room, farkle, if_above(room, now, value, bank)),
        )


@part
def _descend(
    edges: Edges, tree: KeepTree, own: Batch, out: Batch, top: int, all_opened: bool, follows: bool
) -> None:
    after, width, period = out.after, len(edges.phases), len(tree.lands_at_top)
    never = np.bool_(False)  # not a literal, which would compile `_solve_level` again
    phases = edges.stage_phases if all_opened else width
    for level in range(top + 1 - period, top + 1):
        for phase in range(phases):
            store(after, width * level + phase, spread(0.0))
    # The top levels lead to themselves, so their values rise from zero until they settle.
    before = -1.0
    for _ in range(_MAX_ROUNDS):
        now = 0.0
        for below in range(period):
            lands = tree.lands_at_top[below]
            if follows:
                _follow_level(edges, tree, own, out, phases, top - below, lands)
            else:
                _solve_level(edges, tree, out, phases, top - below, lands, never)
            for phase in range(phases):
                for lane in range(LANES):
                    now += after[width * (top - below) + phase, lane]
        if now - before < _SETTLED:
            break
        before = now
    for level in range(top + 1, top + tree.longest):
        for phase in range(phases):
            store(after, width * level + phase, load(after, width * (level - period) + phase))
    for level in range(top - period, -1, -1):
        if follows:
            _follow_level(edges, tree, own, out, phases, level, tree.lands)
        else:
            _solve_level(edges, tree, out, phases, level, tree.lands, tree.spares_rolls > 0)


@kernel(_nrt=False)
def solve_turns(edges: Edges, tree: KeepTree, batch: Batch, top: int, all_opened: bool) -> None:
    """Either every lane has a room, or none has."""
    _descend(edges, tree, batch, batch, top, all_opened, False)


@kernel(_nrt=False)
def solve_below(edges: Edges, tree: KeepTree, batch: Batch, top: int) -> None:
    """An opened player's turns, given `after` from level `top` up. The tree's chances may be by
    `[node, lane]`, if a farkle is worth nothing."""
    for level in range(top - 1, -1, -1):
        _solve_level(edges, tree, batch, edges.stage_phases, level, tree.lands, np.bool_(False))


@kernel(_nrt=False)
def follow_turns(
    edges: Edges, tree: KeepTree, own: Batch, other: Batch, top: int, all_opened: bool
) -> None:
    """Another player's chances, given their endings, when the mover plays as solved in `own`."""
    _descend(edges, tree, own, other, top, all_opened, True)
