"""Best play through `LANES` turns at once, given what each way of ending them is worth.

    roll(t, left)  = Σ over rolls: chance × max over its keeps of after(t + points, dice left)
                     + chance of a farkle × its value
    after(t, left) = the better of banking and roll(t, left), where the rules allow each.

From some level `top` up, banking is worth the same at every level, so one row stands for them all.
"""

import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.jit import inline, kernel
from simfarkle.core.compiled.lanes import add_scaled, if_above
from simfarkle.farkle.model.scoring import ScoreTable
from simfarkle.farkle.wins.grid import NEVER, Grid
from simfarkle.farkle.wins.lanes import LANES, load, spread, store

BARRED = -1.0
"""The value of a bank that the rules forbid."""
WAITING = 6
"""Added to a row, for a player who still needs the keep that opens."""
ROWS = 12
"""A level's rows in `after` and `roll`: by dice left (0 = hot dice), then the same waiting."""
FARKLE, STALL = 0, 1
"""Rows of `endings`. A turn stalls when hot dice end it on a total that may not be banked."""

_UNREAD = 1
_SETTLED = 1e-14
_MAX_ROUNDS = 100_000

_Option = tuple[int, int]
"""A keep's gain, and the dice that it leaves."""


class KeepTree(NamedTuple):
    """Every roll's keeps as a path from node 0, so that rolls with keeps in common share
    the work of finding the best."""

    start: Ints
    """The nodes for rolling `left or 6` dice run from `start[left]` up to `start[left + 1]`."""
    parent: Ints
    slot: Ints
    """Rows of `Batch.best`: where the node's parent left its value, and where its own goes."""
    chance: Floats
    """Of the rolls whose paths end here."""
    lands: Ints
    """`[at the top, waiting, node]`: the row that the node's keep leads to, from level 0."""
    farkle: Floats
    """By dice left."""
    longest: int
    keep_node: Ints
    """For each keep of the score table, a node that adds it."""


class Batch(NamedTuple):
    """Working space for `LANES` turns."""

    score: Ints
    other: Ints
    endings: Floats
    bank: Floats
    """Row `6 * level + left`."""
    after: Floats
    roll: Floats
    best: Floats
    """By slot: the best keep on the path to a node."""


def more_is_better(grid: Grid) -> bool:
    """Whether extra points never hurt. They can tempt a press, start the final round, or turn hot
    dice that would have ended the turn into hot dice that must be rolled."""
    return not grid.pressable and not grid.final_round and grid.hot_from in (0, NEVER)


def keep_tree(table: ScoreTable, grid: Grid, only_most: bool = False) -> KeepTree:
    """With `only_most`, of the keeps that leave the same dice only the best scorer is weighed."""
    gains = table.keep_gain * (table.step // grid.unit)
    options = list(zip(gains.tolist(), table.keep_left.tolist(), strict=True))
    start, parents, slots, added, chances = [1], [0], [0], [(0, 0)], [0.0]
    for dice in (6, 1, 2, 3, 4, 5):
        offered: defaultdict[frozenset[_Option], float] = defaultdict(float)
        for roll in table.scoring[table.class_dice[table.scoring] == dice]:
            keeps = options[table.keep_start[roll] : table.keep_start[roll + 1]]
            if only_most:
                keeps = list({left: (gain, left) for gain, left in sorted(keeps)}.values())
            offered[frozenset(keeps)] += table.class_chance[roll]
        links = _link(list(offered))
        # Short paths first, so that a node seldom waits for the one just before it. It also lets
        # paths of every second length reuse the same slots, which then stay in the fastest cache.
        nodes = sorted(links, key=len)
        extended = {node - {links[node]} for node in nodes}
        slot: dict[frozenset[_Option], int] = {frozenset(): 0}
        for length, alike in itertools.groupby(nodes, key=len):
            free = itertools.count(_UNREAD + 1 + length % 2, 2)
            slot |= {node: next(free) if node in extended else _UNREAD for node in alike}
        parents += [slot[node - {links[node]}] for node in nodes]
        slots += [slot[node] for node in nodes]
        added += [links[node] for node in nodes]
        chances += [offered[node] for node in nodes]
        start.append(len(parents))
    gain, left = np.array(added).T
    waits = left + WAITING * (gain < grid.qualifying)
    return KeepTree(
        start=np.array(start),
        parent=np.array(parents),
        slot=np.array(slots),
        chance=np.array(chances),
        lands=np.array([[ROWS * gain + left, ROWS * gain + waits], [left, waits]]),
        farkle=table.farkle_chance[[6, 1, 2, 3, 4, 5]],
        longest=int(gains.max()),
        keep_node=np.array([added.index(option) if option in added else 0 for option in options]),
    )


def _link(rolls: list[frozenset[_Option]]) -> dict[frozenset[_Option], _Option]:
    """Sets of keeps, each with the one that it adds to an earlier set. Every roll's is there."""
    uses = Counter(option for roll in rolls for option in roll)
    links: dict[frozenset[_Option], _Option] = {}
    for roll in sorted(rolls, key=len):
        node = max((known for known in links if known <= roll), key=len, default=frozenset())
        for option in sorted(roll - node, key=lambda option: (-uses[option], option)):
            node |= {option}
            links[node] = option
    return links


def lane_rows(rows: int) -> Floats:
    """Zeros, aligned so that no vector straddles two cache lines."""
    spare = np.zeros(rows * LANES + 8)
    skip = -spare.ctypes.data % 64 // 8
    return spare[skip : skip + rows * LANES].reshape(rows, LANES)


def new_batch(grid: Grid, tree: KeepTree) -> Batch:
    levels = grid.size + grid.tallest + tree.longest + 2
    best = lane_rows(int(tree.slot.max()) + 1)
    best[0] = BARRED
    return Batch(
        score=np.zeros(LANES, np.int64),
        other=np.zeros(LANES, np.int64),
        endings=lane_rows(2),
        bank=lane_rows(6 * levels),
        after=lane_rows(ROWS * levels),
        roll=lane_rows(ROWS * levels),
        best=best,
    )


@inline
def _solve_level(
    grid: Grid, tree: KeepTree, batch: Batch, level: int, lands: Ints, waiting: int
) -> None:
    after, best, parent, chance = batch.after, batch.best, tree.parent, tree.chance
    here = ROWS * level
    for left in range(6):
        roll = add_scaled(spread(0.0), tree.farkle[left], load(batch.endings, FARKLE))
        # Unsigned, so that Numba does not test each index for counting from the end.
        for node in range(np.uint64(tree.start[left]), np.uint64(tree.start[left + 1])):
            kept, others = load(after, here + lands[node]), load(best, parent[node])
            better = if_above(kept, others, kept, others)
            store(best, tree.slot[node], better)
            roll = add_scaled(roll, chance[node], better)
        bank = spread(BARRED) if waiting else load(batch.bank, 6 * level + left)
        if left == 0 and level < grid.hot_from:
            value = if_above(bank, spread(BARRED), bank, load(batch.endings, STALL))
        elif left == 0 and grid.hot_forced:
            value = roll
        else:
            value = if_above(bank, roll, bank, roll)
        store(batch.roll, here + WAITING * waiting + left, roll)
        store(after, here + WAITING * waiting + left, value)


@inline
def is_waiting(grid: Grid, score: int) -> bool:
    """Whether a turn from this score starts in need of the keep that opens."""
    return grid.qualifying > 0 and score <= grid.zero


@kernel(_nrt=False)
def solve_turns(grid: Grid, tree: KeepTree, batch: Batch, top: int) -> None:
    """Fill `roll` and `after` from `bank` and `endings`."""
    after = batch.after
    for waiting in range(1 + is_waiting(grid, min(batch.score[0], batch.score[LANES - 1]))):
        first = ROWS * top + WAITING * waiting
        for left in range(6):
            store(after, first + left, spread(0.0))
        # The top level leads to itself, so its values rise from zero until they settle.
        before = -1.0
        for _ in range(_MAX_ROUNDS):
            _solve_level(grid, tree, batch, top, tree.lands[1, waiting], waiting)
            now = 0.0
            for left in range(6):
                for lane in range(LANES):
                    now += after[first + left, lane]
            if now - before < _SETTLED:
                break
            before = now
        for above in range(1, tree.longest):
            for left in range(6):
                store(after, first + ROWS * above + left, load(after, first + left))
        lands = tree.lands[0, waiting]
        for level in range(top - 1, -1, -1):
            _solve_level(grid, tree, batch, level, lands, waiting)


@inline
def fresh_value(grid: Grid, batch: Batch, lane: int) -> float:
    """Of rolling six dice with nothing in hand."""
    value: float = batch.roll[WAITING * is_waiting(grid, batch.score[lane]), lane]
    return value
