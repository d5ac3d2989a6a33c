"""The pools with the most expected points, of all that some dice can make.

Pools of one *shape*, the same counts of dice alike and of joker dice, have one graph between them:
only the chances differ. So a turn is solved roughly for many at once, a lane each.

Swapping one die at a time finds good ones. Every other is then *bounded*: only its lowest levels
are solved, and a turn that passes them is granted a further gain G, that of the best so far.

That is an upper bound if it gives no hand a gain above G at the gate: what a hand can add to a
total only falls as the total rises, so G then covers every level beyond. Pools bounded below the
leaders are dropped, the rest are bounded again from twice as far, and the last are solved exactly.
"""

import functools
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.lanes import add, aligned_rows, times
from simfarkle.core.progress import notice, progress
from simfarkle.farkle.keys import FACES
from simfarkle.farkle.model.graph import Edges, NoScoreError, compile_graph, turn_graph
from simfarkle.farkle.model.pools import (
    FAIR_DIE,
    MOST_ROLLS,
    Die,
    Pool,
    kind_chances,
    pool_classes,
    pool_of,
    roll_count,
    spelled_out,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES, load, new_batch, solve_below, store
from simfarkle.farkle.turn.keep_tree import KeepTree, weighted_tree
from simfarkle.farkle.turn.points import TIE, solve_turn
from simfarkle.farkle.turn.reach import levels_to_bank, reach

_NODES_A_TASK = 3 * 10**7  # about a tenth of a second

LEADERS = 5
MOST_BOUNDED = 300_000
"""With more pools than this, only swaps are tried."""
_MOST_SOLVED = 200
_BOUNDED_A_SECOND = 2500  # on each core, of six unlike dice
_SWAP_TURNS = 10
"""Swaps are judged up to a total of so many average turns with fair dice."""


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


class Found(NamedTuple):
    leaders: list[tuple[Pool, float]]
    """Best first, with their expected points."""
    pools: int
    """How many there are."""
    solved: int
    proven: bool


def best_pools(rules: Rules, owned: Mapping[Die, int], cap: int | None, workers: int) -> Found:
    """Fair dice are there for the taking."""
    stock = {die: min(count, rules.dice) for die, count in owned.items()} | {FAIR_DIE: rules.dice}
    ways = np.ones(1, object)
    for count in stock.values():
        ways = np.convolve(ways, np.ones(count + 1, object))[: rules.dice + 1]
    count, threads = int(ways[rules.dice]), ThreadPoolExecutor(workers)
    try:
        search = _Search(rules, stock, cap, RoughSolver(rules, cap, threads))
        search.swap()
        if 60 * _BOUNDED_A_SECOND * workers < count <= MOST_BOUNDED:
            notice(f"Bounding {count:,} loadouts will take a minute or two.")
        proven = count <= MOST_BOUNDED and search.bound()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return Found(search.leaders(), count, len(search.solved), proven)


def _every_pool(stock: list[tuple[Die, int]], dice: int) -> Iterator[Pool]:
    """Their kinds are in the order of the stock."""
    if not dice:
        yield ()
        return
    for place, (die, most) in enumerate(stock):
        for count in range(1, min(most, dice) + 1):
            for rest in _every_pool(stock[place + 1 :], dice - count):
                yield (die, count), *rest


def _dice_in(pool: Pool) -> list[Die]:
    return [die for die, count in pool for _ in range(count)]


class _Search:
    def __init__(
        self, rules: Rules, stock: dict[Die, int], cap: int | None, rough: RoughSolver
    ) -> None:
        self._rules, self._stock, self._cap, self._rough = rules, stock, cap, rough
        self._fair = fair = turn_graph(rules, True)
        self._gate = fair.levels(fair.gate) + fair.period
        self.solved: dict[Pool, float] = {}

    def leaders(self) -> list[tuple[Pool, float]]:
        """Of equals, those with more fair dice come first."""
        ranked = sorted(
            self.solved.items(),
            key=lambda each: (-round(each[1], 9), sum(n for die, n in each[0] if die != FAIR_DIE)),
        )
        return ranked[:LEADERS]

    def _to_beat(self) -> float:
        leaders = self.leaders()
        return leaders[-1][1] + TIE if len(leaders) == LEADERS else -math.inf

    def _solve(self, given: Pool) -> None:
        if (pool := pool_of(_dice_in(given) or [FAIR_DIE])) not in self.solved:
            try:
                self.solved[pool] = solve_turn(self._rules, pool=pool, cap=self._cap).expected
            except NoScoreError:
                self.solved[pool] = 0.0

    def _levels(self, points: float) -> int:
        return self._gate + self._fair.levels(int(min(points, self._cap or math.inf)))

    def swap(self) -> None:
        """From the best of the plain starts, until no swap of one die gains."""
        dice = self._rules.dice
        levels = self._levels(_SWAP_TURNS * solve_turn(self._rules).expected)
        tried, best = dict[Pool, float](), None
        nearby = [pool_of([die] * n + [FAIR_DIE] * (dice - n)) for die, n in self._stock.items()]
        with progress("Trying swaps", dice + 1) as advance:
            while new := [p for p in dict.fromkeys(nearby) if p not in tried and _fits(p)]:
                rough = self._rough.solve(new, levels, 0.0, lambda _: None)
                tried.update(zip(new, rough.expected.tolist(), strict=True))
                best = max(tried, key=tried.__getitem__)
                held = _dice_in(best) or [FAIR_DIE] * dice
                spare = Counter(self._stock) - Counter(held)
                nearby = [
                    pool_of([*held[:place], die, *held[place + 1 :]])
                    for place, die in itertools.product(range(dice), spare)
                ]
                advance(1)
        for pool in sorted(tried, key=tried.__getitem__, reverse=True)[:LEADERS]:
            self._solve(pool)

    def bound(self) -> bool:
        """Whether every pool has been solved, or bounded below the leaders."""
        every = list(_every_pool(list(self._stock.items()), self._rules.dice))
        pools = [pool for pool in every if _fits(pool)]
        complete, (best, expected), fair = len(pools) == len(every), self.leaders()[0], self._fair
        leader = solve_turn(self._rules, pool=best, cap=self._cap)
        at_gate = np.arange(self._gate - fair.period, self._gate)
        gain = float((leader.after[at_gate] - at_gate[:, None] * fair.step).max())
        deepest = self._levels(self._cap or 0)
        deepest += levels_to_bank(leader.graph) if self._cap else reach(self._rules, pool=best)
        levels = min(self._levels(0.75 * expected), deepest)
        while len(pools) > LEADERS:
            with progress(f"Bounding {len(pools):,} loadouts", len(pools)) as advance:
                rough = self._rough.solve(pools, levels, gain, advance)
            sound = (rough.most_gain <= gain) | (
                levels * fair.step + gain >= (self._cap or math.inf)
            )
            order = np.argsort(-rough.expected, kind="stable")
            if levels > self._levels(2 * expected) or levels == deepest:
                for number in order[:LEADERS]:
                    self._solve(pools[number])
            left = ~sound | (rough.expected > self._to_beat())
            pools = [pools[number] for number in order[left[order]]]
            if levels == deepest or len(pools) <= 2 * LEADERS:
                break
            levels = min(2 * levels, deepest)
        for pool in pools[:_MOST_SOLVED]:
            self._solve(pool)
        return complete and len(pools) <= _MOST_SOLVED


def _fits(pool: Pool) -> bool:
    return roll_count(pool) <= MOST_ROLLS
