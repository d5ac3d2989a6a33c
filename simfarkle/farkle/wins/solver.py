"""Solving two-player Farkle: last turns first, then the pairs of scores by falling sum."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.progress import notice, progress
from simfarkle.core.run.options import resolve_workers
from simfarkle.farkle.model.graph import TurnGraph, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES
from simfarkle.farkle.turn.keep_tree import keep_tree
from simfarkle.farkle.wins.batches import Duel, Turns, new_turns, seat_last_turns, solve_and_save
from simfarkle.farkle.wins.grid import Grid, Values, all_offers, keeps_weighed, places, usual_turns
from simfarkle.farkle.wins.pairs import SEARCH_ROWS, TOLERANCE, solve_pairs, sweep_pairs
from simfarkle.farkle.wins.sizes import check_games_end

MAX_SWEEPS = 1000
_REMEMBERED_SWEEPS = 8
_DRAFT_TOLERANCE, _SURPRISE = 10 * TOLERANCE, 10
KEEPS_A_SECOND = 3 * 10**9
"""Roughly, of `keeps_weighed`, on each core."""
_LABEL = "Solving for two players"
_Task = tuple[int, Sequence[int]]
"""The first of some pairs' lower scores, and the places in which to solve them."""


def solve_values(
    rules: Rules, grid: Grid, workers: Count | None, pools: tuple[Pool, ...] = ()
) -> Values:
    graphs = [turn_graph(rules, pool=pool) for pool in dict.fromkeys(pools or [FAIR])]
    for graph in graphs:
        check_games_end(rules, graph.pool)
    threads = min(resolve_workers(workers), -(-grid.size // (2 * LANES)))
    if (minutes := keeps_weighed(rules, grid, pools) / KEEPS_A_SECOND / threads / 60) > 1:
        notice(f"These dice will take about {round(minutes) + 1} minutes to solve, once.")
    values, duels = _blank_values(graphs[0], grid), list[Duel]()
    for place, graph in enumerate(graphs):
        duels.append(duel := _sparing_duel(graph, grid, values))
        turns = new_turns(duel)
        for opened, first in itertools.product((0, 1), range(0, grid.deficits, LANES)):
            seat_last_turns(grid, turns, opened, first, place)
            solve_and_save(duel, turns)
    with ThreadPoolExecutor(threads) as pool, progress(_LABEL, 1) as advance:
        sweep = _Sweep((duels[0], duels[-1]), pool, threads, advance)
        if not grid.house.streak:
            sweep(1.0)
            return values
        draft = sweep
        if all(_more_is_better(graph, grid) and _hot_dice_are_free(graph) for graph in graphs):
            duels = [_sparing_duel(graph, grid, values, only_hot=True) for graph in graphs]
            draft = _Sweep((duels[0], duels[-1]), pool, threads, advance)
        _sweep_until_settled(draft, sweep, values.wins[: usual_turns(grid)])
    return values


def new_duel(graph: TurnGraph, grid: Grid, values: Values) -> Duel:
    return Duel(grid, graph.edges, keep_tree(graph, _more_is_better(graph, grid)), values)


def _sparing_duel(graph: TurnGraph, grid: Grid, values: Values, only_hot: bool = False) -> Duel:
    steady = _more_is_better(graph, grid)
    tree = keep_tree(graph, steady, only_hot)._replace(spares_rolls=int(steady))
    return Duel(grid, graph.edges, tree, values)


def _hot_dice_are_free(graph: TurnGraph) -> bool:
    """Whether they may be banked or rolled. With fair dice, nothing is then likely to beat them."""
    return not graph.pool and graph.banks_freely and not graph.phases["roll_from"][0]


def _more_is_better(graph: TurnGraph, grid: Grid) -> bool:
    """Whether extra points never hurt. They can tempt a press, start the final round, pass an
    exact target, or turn a turn that would have ended into one that must go on."""
    steady = graph.more_is_better and not grid.house.exact
    return bool(steady and not len(graph.edges.offer_phases) and not grid.house.last_turns)


def _blank_values(graph: TurnGraph, grid: Grid) -> Values:
    scores = np.arange(grid.size)
    rough = 0.5 + 0.5 * np.tanh(3 * (scores[:, None] - scores) / grid.size)
    wins: list[Any] = [
        np.tile(rough.reshape(-1), places(grid) * grid.streaks**2),
        np.zeros(2 * grid.deficits * (1 + grid.unlike)),
        [0, 0.5, 1],
    ]
    gains = np.zeros((all_offers(grid), len(graph.edges.offer_phases)), np.float32)
    return Values(np.concatenate(wins), gains)


class _Sweep:
    """One pass down the sums. The pairs of a sum do not depend on each other, so threads share
    them, and the result is the same for any number of threads."""

    def __init__(
        self,
        duels: tuple[Duel, Duel],
        pool: ThreadPoolExecutor,
        threads: int,
        advance: Callable[[float], None],
    ) -> None:
        """`duels` are by the mover's place."""
        self.duels, self.grid, self.pool, self.advance = duels, duels[0].grid, pool, advance
        self.slopes = np.zeros((2, self.grid.size, self.grid.size))
        self.spaces = [
            (self._new_turns(), self._new_turns(), np.zeros((SEARCH_ROWS, LANES)))
            for _ in range(threads)
        ]

    def _new_turns(self) -> tuple[Turns, Turns]:
        first = new_turns(self.duels[0])
        return first, new_turns(self.duels[1]) if self.grid.unlike else first

    def __call__(self, share: float) -> None:
        floor, highest = self.grid.house.floor, self.grid.house.target - 1
        for both in range(2 * highest, 2 * floor - 1, -1):
            lowest = max(both - highest, floor)
            tasks = self._tasks(range(lowest, both // 2 + 1, LANES), both)
            waiting = iter(tasks)
            helpers = range(1, min(len(self.spaces), len(tasks)))
            jobs = [self.pool.submit(self._work, thread, both, waiting) for thread in helpers]
            try:
                self._work(0, both, waiting)
            finally:
                list(waiting)  # after Ctrl-C, this leaves the helpers nothing more to start
            for job in jobs:
                job.result()
            self.advance(share * (both - 2 * lowest + 1) / self.grid.size**2)

    def _tasks(self, firsts: range, both: int) -> list[_Task]:
        every = range(places(self.grid))
        if not self.grid.unlike or self.grid.house.streak:
            return [(first, every) for first in firsts]
        # Level scores are saved from both places, so one thread must have both.
        level: list[_Task] = [(firsts[-1], every)] * (both % 2 == 0)
        return level + [(n, [place]) for n in firsts[: len(firsts) - len(level)] for place in every]

    def _work(self, thread: int, both: int, waiting: Iterator[_Task]) -> None:
        behind, ahead, search = self.spaces[thread]
        for first, some_places in waiting:
            if self.grid.house.streak:
                sweep_pairs(self.duels, behind, ahead, both, first)
                continue
            for place in some_places:
                sides = self.duels[place], self.duels[1 - place], behind[place], ahead[1 - place]
                slopes = self.slopes[place * self.grid.unlike]
                solve_pairs(*sides, search, slopes, both, first, place)


def _sweep_until_settled(draft: _Sweep, exact: _Sweep, wins: Floats) -> None:
    """Start each sweep from the blend of recent ones that would have changed least (Anderson).

    The `draft` may weigh fewer keeps, so the last word goes to the `exact` sweep.
    """
    results: list[Floats] = []
    changes: list[Floats] = []
    sweep, to_show, change = draft, 1.0, 1.0
    for done in range(MAX_SWEEPS):
        # For the progress bar: assume that digits go on settling at the pace so far.
        pace = max((1 - math.log10(change)) / (done + 2), 0.01)
        share = to_show / (1 + math.log10(change / TOLERANCE) / pace)
        before = wins.copy()
        sweep(share)
        to_show -= share
        results = [*results[1 - _REMEMBERED_SWEEPS :], wins.copy()]
        changes = [*changes[1 - _REMEMBERED_SWEEPS :], wins - before]
        previous, change = change, float(np.abs(changes[-1]).max())
        if change < TOLERANCE:
            if sweep is exact:
                return
            sweep, results, changes, change = exact, [], [], TOLERANCE
            continue
        if change < _DRAFT_TOLERANCE:
            sweep = exact
        elif change > _SURPRISE * previous:  # the draft had missed a keep
            results, changes = results[-1:], changes[-1:]
        # einsum, since BLAS would start threads of its own and sum in an order that varies.
        overlaps = np.array([[np.einsum("i,i", a, b) for a in changes] for b in changes])
        sizes = np.sqrt(overlaps.diagonal())
        scaled = overlaps / np.outer(sizes, sizes) + 1e-10 * np.eye(len(sizes))
        weights = np.linalg.solve(scaled, 1 / sizes) / sizes
        wins[:] = np.clip(np.einsum("k,ki", weights / weights.sum(), results), 0, 1)
    raise SimfarkleError(
        f"The solution has not settled after {MAX_SWEEPS:,} sweeps, because penalties make these "
        "games so long. Lower streak_penalty, min_bank or the target."
    )
