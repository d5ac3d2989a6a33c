"""The recurrence of `backward` for `LANES` turns at once, whose values are chances.

From some level `top` up, a bank must be worth the same at every level. One row stands for them all.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.compiled.lanes import add_scaled, aligned_rows, larger, of_width
from simfarkle.core.compiled.parts import part
from simfarkle.farkle.model.graph import BANK, FREE, ROLL, Edges, forced_action
from simfarkle.farkle.turn.keep_tree import KeepTree

LANES = 16
load, store, spread = of_width(LANES)

_SETTLED = 1e-14
_MAX_ROUNDS = 100_000


class Batch(NamedTuple):
    """The endings' values go in, and `roll` and `after` come out. Each row has a lane a turn."""

    farkle: Floats
    stop: Floats
    bank: Floats
    """Rows by `[level, opened phase]`, since a bank is worth the same from any stage."""
    roll: Floats
    """Rows by `[level, phase]`, as are those of `after`."""
    after: Floats
    best: Floats
    """By slot: the best keep on the path to a node."""


def new_batch(edges: Edges, tree: KeepTree, levels: int) -> Batch:
    rows = len(edges.phases) * (levels + tree.longest)
    sizes = 1, 1, edges.stage_phases * levels, rows, rows, int(tree.slot.max()) + 1
    batch = Batch(*(aligned_rows(size, LANES) for size in sizes))
    batch.best[0] = -np.inf
    return batch


@part
def _solve_level(
    edges: Edges, tree: KeepTree, batch: Batch, phases: int, level: int, lands: Ints
) -> None:
    after, best, parent, chance = batch.after, batch.best, tree.parent, tree.chance
    here = len(edges.phases) * level
    for number in range(phases):
        phase = edges.phases[number]
        if phase.twin != number and level >= phase.twin_from:
            roll = load(batch.roll, here + phase.twin)
        else:
            roll = add_scaled(spread(0.0), phase.farkle, load(batch.farkle, 0))
            # Unsigned, so that Numba does not test each index for counting from the end.
            for node in range(np.uint64(tree.start[number]), np.uint64(tree.start[number + 1])):
                better = larger(load(after, here + lands[node]), load(best, parent[node]))
                store(best, tree.slot[node], better)
                roll = add_scaled(roll, chance[node], better)
        action = forced_action(phase, level)
        if action == ROLL:
            value = roll
        elif action in (FREE, BANK):
            value = load(batch.bank, edges.stage_phases * level + phase.twin)
            value = larger(value, roll) if action == FREE else value
        else:
            value = load(batch.stop, 0)
        store(batch.roll, here + number, roll)
        store(after, here + number, value)


@kernel(_nrt=False)
def solve_turns(edges: Edges, tree: KeepTree, batch: Batch, top: int, all_opened: bool) -> None:
    after, first = batch.after, len(edges.phases) * top
    phases = edges.stage_phases if all_opened else len(edges.phases)
    for phase in range(phases):
        store(after, first + phase, spread(0.0))
    # The top level leads to itself, so its values rise from zero until they settle.
    before = -1.0
    for _ in range(_MAX_ROUNDS):
        _solve_level(edges, tree, batch, phases, top, tree.lands_at_top)
        now = 0.0
        for phase in range(phases):
            for lane in range(LANES):
                now += after[first + phase, lane]
        if now - before < _SETTLED:
            break
        before = now
    for above in range(1, tree.longest):
        for phase in range(phases):
            store(after, first + len(edges.phases) * above + phase, load(after, first + phase))
    for level in range(top - 1, -1, -1):
        _solve_level(edges, tree, batch, phases, level, tree.lands)
