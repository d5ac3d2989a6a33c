"""Solving two-player Farkle: last turns first, then the pairs of scores by falling sum."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.progress import progress
from simfarkle.core.run.runner import resolve_workers
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import (
    KeepTree,
    keep_tree,
    lane_rows,
    more_is_better,
    new_batch,
)
from simfarkle.farkle.wins.grid import Grid, offer_row
from simfarkle.farkle.wins.lanes import LANES
from simfarkle.farkle.wins.pairs import TOLERANCE, solve_last_turns, solve_pairs, sweep_pairs
from simfarkle.farkle.wins.values import Values

LEAST_OPENING_CHANCE = 1e-5
MAX_SWEEPS = 1000
_REMEMBERED_SWEEPS = 8
_LABEL = "Solving for two players"


def solve_values(rules: Rules, grid: Grid, workers: Count | None) -> Values:
    tree = keep_tree(score_table(rules), grid, only_most=more_is_better(grid))
    values = _blank_values(grid)
    batch = new_batch(grid, tree)
    for opened in (0, 1):
        for first in range(0, values.last_wins.shape[1], LANES):
            solve_last_turns(grid, tree, values, batch, opened, first)
    if values.last_wins[0, 0] < LEAST_OPENING_CHANCE:
        raise SimfarkleError(
            f"Under these rules fewer than one turn in {1 / LEAST_OPENING_CHANCE:,.0f} can make a "
            "first bank, so a game would hardly ever end. Lower opening or min_bank."
        )
    threads = min(resolve_workers(workers), -(-grid.size // (2 * LANES)))
    with ThreadPoolExecutor(threads) as pool, progress(_LABEL, 1) as advance:
        sweep = _Sweep(grid, tree, values, pool, threads, advance)
        if grid.penalized:
            _sweep_until_settled(sweep, values.wins.reshape(-1))
        else:
            sweep(1.0)
    return values


def _blank_values(grid: Grid) -> Values:
    scores = np.arange(grid.size)
    rough = 0.5 + 0.5 * np.tanh(3 * (scores[:, None] - scores) / grid.size)
    offers = offer_row(grid.size, 0, grid.size)
    last_levels = (grid.tallest + 1) * grid.final_round
    return Values(
        wins=np.tile(rough, (grid.streaks, grid.streaks, 1, 1)),
        gains=np.zeros((grid.streaks, offers, grid.pressable), np.float32),
        # With no final round, one deficit still tells whether a player can ever open.
        last_wins=np.zeros((2, grid.size + grid.tallest + 1 if grid.final_round else 1)),
        last_gains=np.zeros((last_levels, 2 * grid.size, grid.pressable), np.float32),
    )


class _Sweep:
    """One pass down the sums. The pairs of a sum do not depend on each other, so threads share
    them, and the result is the same for any number of threads."""

    def __init__(
        self,
        grid: Grid,
        tree: KeepTree,
        values: Values,
        pool: ThreadPoolExecutor,
        threads: int,
        advance: Callable[[float], None],
    ) -> None:
        self.grid, self.tree, self.values = grid, tree, values
        self.pool, self.advance = pool, advance
        self.slopes = np.zeros((grid.size, grid.size))
        self.spaces = [
            (new_batch(grid, tree), new_batch(grid, tree), lane_rows(5)) for _ in range(threads)
        ]

    def __call__(self, share: float) -> None:
        size = self.grid.size
        for both in range(2 * size - 2, -1, -1):
            lowest = max(both - size + 1, 0)
            firsts = range(lowest, both // 2 + 1, LANES)
            waiting = iter(firsts)
            helpers = range(1, min(len(self.spaces), len(firsts)))
            jobs = [self.pool.submit(self._work, thread, both, waiting) for thread in helpers]
            self._work(0, both, waiting)
            for job in jobs:
                job.result()
            self.advance(share * (both - 2 * lowest + 1) / size**2)

    def _work(self, thread: int, both: int, waiting: Iterator[int]) -> None:
        behind, ahead, search = self.spaces[thread]
        shared = self.grid, self.tree, self.values, behind, ahead
        for first in waiting:
            if self.grid.penalized:
                sweep_pairs(*shared, both, first)
            else:
                solve_pairs(*shared, search, self.slopes, both, first)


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
