"""The most expected points in one turn."""

import functools
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Bools
from simfarkle.farkle.model.graph import BANK, FREE, NO_OFFER, OPENED, turn_graph
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Endings, TurnValues, backward
from simfarkle.farkle.turn.reach import MAX_REACH, reach

TIE = 1e-9
"""Points by which two values may differ and still count as equal."""


@dataclass(frozen=True, eq=False)
class BestPoints(TurnValues):
    levels: int
    """The values are good for every level below this."""

    @property
    def expected(self) -> float:
        """Of a fresh turn: before opening, unless solved for an opened player alone."""
        return float(self.roll[0, self.graph.edges.unopened])

    def banks(self) -> Bools:
        """`[level, phase]`: whether banking is legal and at least as good as rolling."""
        forced, end, roll = (array[: self.levels] for array in (self.forced, self.end, self.roll))
        return np.asarray(np.where(forced == FREE, end >= roll - TIE, forced == BANK))

    def bank_at(self, stage: int = OPENED) -> list[int | None]:
        """From one die up: the least total from which banking is always legal and best."""
        banks = self.banks()
        return [self._always_from(banks[:, phase]) for phase in self.graph.by_dice(stage)]

    def press_from(self, stage: int = OPENED) -> list[int | None]:
        """From one die up: the least total from which pressing is as good as a fresh turn."""
        banked, own = self.graph.by_dice(), self.graph.by_dice(stage)
        offered = np.isin(self.forced[: self.levels, banked], (FREE, BANK))
        offered &= self.graph.phases["offer"][banked] != NO_OFFER
        pays = offered & (self.roll[: self.levels, own] >= self.roll[0, own[-1]] - TIE)
        pays |= np.logical_or.accumulate(pays) & ~offered  # such a total cannot end the run
        return [self._always_from(by_level) for by_level in pays.T]

    def _always_from(self, holds: Bools) -> int | None:
        """Among the totals that may be banked."""
        holds = holds[:: self.graph.period]
        if not holds[-1]:
            return None
        failures = np.flatnonzero(~holds)
        return int(failures[-1] + 1 if len(failures) else 1) * self.graph.bank_step


def solve_turn(
    rules: Rules, opened: bool = True, farkle_cost: float = 0.0, total: int = 0
) -> BestPoints:
    """Best play for turn totals up to at least `total`. A farkle also loses `farkle_cost`."""
    solution = _solve_past_thresholds(rules, opened, farkle_cost)
    needed = solution.graph.levels(total) + solution.graph.longest + 1
    if needed > solution.levels:
        # Rounded up, so that a rising total does not ask for a new solution every time.
        return _solve(rules, opened, farkle_cost, 1 << needed.bit_length())
    return solution


def solve_within(
    rules: Rules, opened: bool, farkle_cost: float, total: int, room: int
) -> TurnValues:
    """The same, where no keep may pass this level."""
    free = solve_turn(rules, opened, farkle_cost, total)
    if room > free.levels + reach(rules):
        return free
    endings = points_endings(rules, opened, room + 1)._replace(farkle=-farkle_cost, room=room)
    return backward(free.graph, endings)


@functools.lru_cache(maxsize=32)
def _solve_past_thresholds(rules: Rules, opened: bool, farkle_cost: float) -> BestPoints:
    graph = turn_graph(rules, opened)
    phases = graph.phases[: graph.edges.stage_phases]
    levels = graph.levels(graph.gate) + reach(rules) + graph.longest + graph.period
    while True:
        solution = _solve(rules, opened, farkle_cost, levels)
        # Dice that can farkle are worth banking from some total on; go high enough to see it.
        top = levels - 1 - (levels - 1) % graph.period
        last, fresh = solution.roll[top, : len(phases)], solution.roll[0, 0]
        rolling_pays = (last > top * graph.step + TIE) & (phases["farkle"] > 0)
        rising = last > solution.roll[top - graph.period, : len(phases)] + TIE
        pressing_waits = (phases["offer"] != NO_OFFER) & (last < fresh) & rising
        if not (rolling_pays | pressing_waits).any() or levels > 4 * MAX_REACH:
            return solution
        levels *= 2


@functools.lru_cache(maxsize=8)
def _solve(rules: Rules, opened: bool, farkle_cost: float, levels: int) -> BestPoints:
    graph = turn_graph(rules, opened)
    endings = points_endings(rules, opened, levels + reach(rules))._replace(farkle=-farkle_cost)
    return BestPoints(**vars(backward(graph, endings)), levels=levels)


def points_endings(rules: Rules, opened: bool, levels: int) -> Endings:
    """For solving so many levels, where a bank is worth its points."""
    graph = turn_graph(rules, opened)
    totals = np.arange(levels + graph.longest)[:, None] * float(graph.step)
    return Endings(np.broadcast_to(totals, (len(totals), len(graph.phases))))
