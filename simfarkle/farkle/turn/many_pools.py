"""One turn solved roughly for many pools at once, a lane each.

Pools of one *shape*, the same counts of dice alike and of joker dice, have one graph between them:
only the chances differ.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.compiled.lanes import add, aligned_rows, times
from simfarkle.farkle.keys import FACES
from simfarkle.farkle.model.graph import Edges, compile_graph, turn_graph
from simfarkle.farkle.model.pools import FAIR_DIE, Pool, spelled_out
from simfarkle.farkle.model.roll_classes import kind_chances, pool_classes
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES, load, new_batch, solve_below, store
from simfarkle.farkle.turn.keep_tree import KeepTree, weighted_tree

_NODES_A_TASK = 3 * 10**7  # about a tenth of a second


class _Shape(NamedTuple):
    edges: Edges
    tree: KeepTree
    ends: Ints
    """By roll: the node at which its path ends, or one past the last."""


class Rough(NamedTuple):
    """By pool."""

    expected: Floats
    most_gain: Floats
    """The most that any hand adds to a total at the gate."""


class RoughSolver:
    def __init__(self, rules: Rules, cap: int | None, threads: Executor) -> None:
        self._rules, self._threads = Rules.load(rules, instant_win=()), threads
        self._fair, self._cap = turn_graph(self._rules, True), cap or np.inf
        self._shape = functools.cache(self._new_shape)

    def _new_shape(self, shape: tuple[tuple[int, bool], ...]) -> _Shape:
        pool = tuple((FAIR_DIE._replace(joker=joker), count) for count, joker in shape)
        classes = pool_classes(self._rules, pool)
        graph = compile_graph(self._rules, 1, pool, classes, self._fair.step)
        tree, ends = weighted_tree(graph, graph.more_is_better)
        # A second phase for each hand repeats the classes, and so the rolls.
        ends = ends.reshape(-1, len(classes.chance))[:, classes.roll_class]
        ends = np.where((ends < 0) | (classes.roll_class < 0), len(tree.chance), ends)
        return _Shape(graph.edges, tree, np.ascontiguousarray(ends, np.uint32))

    def solve(
        self, pools: Sequence[Pool], levels: int, gain: float, advance: Callable[[float], None]
    ) -> Rough:
        """Where a turn that reaches so many levels is taken to gain `gain` more points, and end."""
        by_shape, tasks = defaultdict[tuple[tuple[int, bool], ...], list[int]](list), []
        pools = [_by_shape(spelled_out(pool, self._rules.dice)) for pool in pools]
        for number, pool in enumerate(pools):
            by_shape[tuple((count, die.joker) for die, count in pool)].append(number)
        for key, numbers in by_shape.items():
            shape = self._shape(key)
            size = LANES * max(_NODES_A_TASK // (levels * len(shape.tree.chance)), 1)
            tasks += [
                (shape, numbers[first : first + size]) for first in range(0, len(numbers), size)
            ]

        def work(task: tuple[_Shape, list[int]]) -> Floats:
            return self._solve_alike(task[0], [pools[n] for n in task[1]], levels, gain)

        found = np.empty((2, len(pools)))
        for (_, numbers), values in zip(tasks, self._threads.map(work, tasks), strict=True):
            found[:, numbers] = values
            advance(len(numbers))
        return Rough(*found)

    def _solve_alike(self, shape: _Shape, pools: list[Pool], levels: int, gain: float) -> Floats:
        (edges, tree, ends), fair = shape, self._fair
        batch, chances = new_batch(edges, tree, levels), aligned_rows(len(tree.chance) + 1, LANES)
        totals = np.arange(levels + tree.longest) * float(fair.step)
        after = batch.after.reshape(len(totals), -1, LANES)
        after[levels:] = np.minimum(totals[levels:] + gain, self._cap)[:, None, None]
        batch.bank.reshape(levels, -1)[:] = np.minimum(totals[:levels], self._cap)[:, None]
        gate, found = fair.levels(fair.gate) + np.arange(fair.period), []
        for first in range(0, len(pools), LANES):
            lanes = [pools[min(first + lane, len(pools) - 1)] for lane in range(LANES)]
            self._fill_chances(lanes, ends, chances)
            solve_below(edges, tree._replace(chance=chances), batch, levels)
            gains = (after[gate] - totals[gate, None, None]).max(axis=(0, 1))
            found.append(np.stack([batch.roll[0], gains]))
        return np.hstack(found)[:, : len(pools)]

    def _fill_chances(self, lanes: list[Pool], ends: Ints, chances: Floats) -> None:
        """As `roll_chances`, summed by node."""
        kinds = [
            np.transpose([kind_chances(self._rules, *each) for each in kind], (1, 2, 0))
            for kind in zip(*lanes, strict=True)
        ]
        halves = [np.ones((1, LANES))] * 2
        for kind, (beside, _) in enumerate(kinds):
            half = 2 * kind >= len(kinds)
            halves[half] = (halves[half][:, None] * beside).reshape(-1, LANES)
        chances[:] = 0
        _add_chances(
            ends, np.ascontiguousarray(halves[0]), np.ascontiguousarray(halves[1]), chances
        )
        stride, lone = 1, 1 + np.arange(len(FACES))
        for beside, alone in kinds[::-1] if self._rules.last_die_tries > 1 else ():
            np.add.at(chances, ends[:, stride * lone], (alone - beside)[lone])
            stride *= len(beside)


def _by_shape(pool: Pool) -> Pool:
    return tuple(sorted(pool, key=lambda kind: (kind[1], kind[0].joker)))


@kernel(_nrt=False)
def _add_chances(ends: Ints, first: Floats, second: Floats, chances: Floats) -> None:
    """A roll's chance is that of its first kinds of dice times that of the rest."""
    for copy in range(len(ends)):
        for outer in range(len(first)):
            for inner in range(len(second)):
                node = ends[copy, outer * len(second) + inner]
                chance = times(load(first, outer), load(second, inner))
                store(chances, node, add(load(chances, node), chance))
