"""Solving two-player Farkle: last turns first, then the pairs of scores by falling sum."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.progress import progress
from simfarkle.core.run.options import resolve_workers
from simfarkle.farkle.model.graph import NEVER, TurnGraph, turn_graph
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES
from simfarkle.farkle.turn.keep_tree import keep_tree
from simfarkle.farkle.wins.batches import Duel, new_turns, seat_last_turns, solve_and_save
from simfarkle.farkle.wins.grid import Grid, Values, all_offers, places, usual_turns
from simfarkle.farkle.wins.pairs import SEARCH_ROWS, TOLERANCE, solve_pairs, sweep_pairs
from simfarkle.farkle.wins.sizes import check_games_end

MAX_SWEEPS = 1000
_REMEMBERED_SWEEPS = 8
_LABEL = "Solving for two players"


def solve_values(rules: Rules, grid: Grid, workers: Count | None) -> Values:
    check_games_end(rules)
    graph = turn_graph(rules)
    tree = keep_tree(graph, only_most=_more_is_better(graph, grid))
    duel = Duel(grid, graph.edges, tree, _blank_values(graph, grid))
    turns = new_turns(duel)
    for opened in (0, 1):
        for first in range(0, grid.deficits, LANES):
            seat_last_turns(grid, turns, opened, first)
            solve_and_save(duel, turns)
    threads = min(resolve_workers(workers), -(-grid.size // (2 * LANES)))
    with ThreadPoolExecutor(threads) as pool, progress(_LABEL, 1) as advance:
        sweep = _Sweep(duel, pool, threads, advance)
        if grid.house.streak:
            _sweep_until_settled(sweep, duel.values.wins[: usual_turns(grid)])
        else:
            sweep(1.0)
    return duel.values


def _more_is_better(graph: TurnGraph, grid: Grid) -> bool:
    """Whether extra points never hurt. They can tempt a press, start the final round, pass an
    exact target, or turn a turn that would have ended into one that must go on."""
    steady = np.isin(graph.phases["roll_from"], (0, NEVER)).all()
    steady &= graph.period == 1 and not grid.house.exact
    return bool(steady and not len(graph.edges.offer_phases) and not grid.house.last_turns)


def _blank_values(graph: TurnGraph, grid: Grid) -> Values:
    scores = np.arange(grid.size)
    rough = 0.5 + 0.5 * np.tanh(3 * (scores[:, None] - scores) / grid.size)
    wins: list[Any] = [
        np.tile(rough.reshape(-1), places(grid) * grid.streaks**2),
        np.zeros(2 * grid.deficits),
        [0, 0.5, 1],
    ]
    gains = np.zeros((all_offers(grid), len(graph.edges.offer_phases)), np.float32)
    return Values(np.concatenate(wins), gains)


class _Sweep:
    """One pass down the sums. The pairs of a sum do not depend on each other, so threads share
    them, and the result is the same for any number of threads."""

    def __init__(
        self, duel: Duel, pool: ThreadPoolExecutor, threads: int, advance: Callable[[float], None]
    ) -> None:
        self.duel, self.pool, self.advance = duel, pool, advance
        self.slopes = np.zeros((duel.grid.size, duel.grid.size))
        self.spaces = [
            (new_turns(duel), new_turns(duel), np.zeros((SEARCH_ROWS, LANES)))
            for _ in range(threads)
        ]

    def __call__(self, share: float) -> None:
        floor, highest = self.duel.grid.house.floor, self.duel.grid.house.target - 1
        for both in range(2 * highest, 2 * floor - 1, -1):
            lowest = max(both - highest, floor)
            firsts = range(lowest, both // 2 + 1, LANES)
            waiting = iter(firsts)
            helpers = range(1, min(len(self.spaces), len(firsts)))
            jobs = [self.pool.submit(self._work, thread, both, waiting) for thread in helpers]
            self._work(0, both, waiting)
            for job in jobs:
                job.result()
            self.advance(share * (both - 2 * lowest + 1) / self.duel.grid.size**2)

    def _work(self, thread: int, both: int, waiting: Iterator[int]) -> None:
        behind, ahead, search = self.spaces[thread]
        for first in waiting:
            if self.duel.grid.house.streak:
                sweep_pairs(self.duel, behind, ahead, both, first)
            else:
                for place in range(places(self.duel.grid)):
                    solve_pairs(self.duel, behind, ahead, search, self.slopes, both, first, place)


def _sweep_until_settled(sweep: _Sweep, wins: Floats) -> None:
    """Start each sweep from the blend of recent ones that would have changed least (Anderson)."""
    results: list[Floats] = []
    changes: list[Floats] = []
    to_show, change = 1.0, 1.0
    for done in range(MAX_SWEEPS):
        # For the progress bar: assume that digits go on settling at the pace so far.
        pace = max((1 - math.log10(change)) / (done + 2), 0.01)
        share = to_show / (1 + math.log10(change / TOLERANCE) / pace)
        before = wins.copy()
        sweep(share)
        to_show -= share
        results = [*results[1 - _REMEMBERED_SWEEPS :], wins.copy()]
        changes = [*changes[1 - _REMEMBERED_SWEEPS :], wins - before]
        change = float(np.abs(changes[-1]).max())
        if change < TOLERANCE:
            return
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
