"""The most expected points: in one turn, and in the long run where a streak of farkles costs.

For streaks, let E(c) be the best expected turn when a farkle costs c, and g the long-run mean.
The streak's last farkle costs the penalty. Any earlier one costs what it takes from the next turn:

    c[s] = g − E(c[s + 1]),    and    g = E(c[0]).
"""

import functools
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Bools
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.graph import BANK, FREE, NEVER, NO_OFFER, OPENED, TurnGraph, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.model.state import house_of
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Endings, TurnValues, backward
from simfarkle.farkle.turn.reach import MAX_REACH, levels_to_bank, reach

TIE = 1e-9
"""Points by which two values may differ and still count as equal."""
MOST_KEEPS_WEIGHED = 4 * 10**9
"""Over all the levels of a turn with weighted dice or a cap."""
_HIGHEST_THRESHOLD = 100 * limits.TARGET

_TOLERANCE = 1e-8
_MAX_ROUNDS = 60


@dataclass(frozen=True, eq=False)
class BestPoints(TurnValues):
    levels: int
    """The values are good for every level below this."""
    cap: int | None = None
    """The most points that the turn counts for."""
    room: int = NEVER

    @property
    def expected(self) -> float:
        """Of a fresh turn: before opening, unless solved for an opened player alone."""
        return float(self.roll[0, self.graph.edges.unopened])

    def banks(self) -> Bools:
        """`[level, phase]`: whether banking is legal and at least as good as rolling."""
        forced, end, roll = (array[: self.levels] for array in (self.forced, self.end, self.roll))
        return np.asarray(np.where(forced == FREE, end >= roll - TIE, forced == BANK))

    def bank_at(self, stage: int = OPENED) -> list[int | None]:
        """By hand, from one die up: the least total from which banking is always legal and best."""
        banks, phases = self.banks(), self.graph.by_dice(stage)
        far = self._far_thresholds if self.graph.pool and self.cap is None else {}
        return [far.get(phase) or self._always_from(banks[:, phase]) for phase in phases]

    @functools.cached_property
    def _far_thresholds(self) -> dict[int, int]:
        """By phase. Good dice can be worth rolling on millions, so only the levels around those
        are solved. What rolling gains is convex in the total: its tangent never overshoots."""
        graph, found, period = self.graph, dict[int, int](), self.graph.period
        span = period * (self.levels // period)
        window, waiting = self, np.flatnonzero(self.forced[span - period] == FREE)
        while True:
            rows = np.s_[:span:period, waiting]
            gains = window.roll[rows] - window.end[rows] - TIE
            banks = gains[-1] <= 0
            for phase, first in zip(
                waiting[banks], (gains <= 0).argmax(axis=0)[banks], strict=True
            ):
                if window.first:
                    found[int(phase)] = int(window.first + first * period) * graph.step
            fall = (gains[-2] - gains[-1])[~banks]
            ahead = gains[-1, ~banks] / np.maximum(fall, 1e-300)
            near = ahead * graph.bank_step < _HIGHEST_THRESHOLD
            if not len(waiting := waiting[~banks][near]):
                return found
            first = window.first + span + period * int(0.99 * ahead[near].min() - 1)
            window = _solve_window(graph, -self.farkle, span, None, first)

    def presses(self, stage: int = OPENED) -> Bools:
        """`[level, hand]`: whether pressing is as good as a fresh turn."""
        banked, own = self.graph.by_dice(), self.graph.by_dice(stage)
        offered = np.isin(self.forced[: self.levels, banked], (FREE, BANK))
        offered &= self.graph.phases["offer"][banked] != NO_OFFER
        offered[self.room :] = False
        pays = offered & (self.roll[: self.levels, own] >= self.roll[0, own[-1]] - TIE)
        # A total that cannot be on offer goes with the last one that can.
        last_offer = np.maximum.accumulate(offered * np.arange(self.levels)[:, None])
        return np.take_along_axis(pays, last_offer, axis=0)

    def press_from(self, stage: int = OPENED) -> list[int | None]:
        """By hand, likewise: the least total from which pressing always pays."""
        return [self._always_from(by_level) for by_level in self.presses(stage).T]

    def _always_from(self, holds: Bools) -> int | None:
        """Among the totals that may be banked."""
        holds = holds[:: self.graph.period]
        if not holds[-1]:
            return None
        failures = np.flatnonzero(~holds)
        return int(failures[-1] + 1 if len(failures) else 1) * self.graph.bank_step


def solve_turn(
    rules: Rules,
    opened: bool = True,
    farkle_cost: float = 0.0,
    total: int = 0,
    pool: Pool = FAIR,
    cap: int | None = None,
) -> BestPoints:
    """Best play for turn totals up to at least `total`. A farkle also loses `farkle_cost`."""
    if pool or cap is not None:
        graph = turn_graph(rules, opened, pool)
        needed = graph.levels(max(total, graph.gate)) + graph.longest + 2 * graph.period
        levels = max(
            _rounded_up(needed), graph.levels(max(cap or 0, graph.gate)) + 2 * graph.period
        )
        return _solve_window(graph, farkle_cost, levels, cap, 0)
    solution = _solve_past_thresholds(rules, opened, farkle_cost)
    needed = solution.graph.levels(total) + solution.graph.longest + 1
    if needed > solution.levels:
        # Rounded up, so that a rising total does not ask for a new solution every time.
        return _solve(rules, opened, farkle_cost, 1 << needed.bit_length())
    return solution


def solve_needing(
    rules: Rules, opened: bool, farkle_cost: float, total: int, pool: Pool, cap: int | None
) -> BestPoints:
    """The same for a player who needs `cap` points: under an exact target, just so many."""
    if cap and rules.exact_target:
        return solve_within(rules, opened, farkle_cost, total, cap // turn_graph(rules).step, pool)
    return solve_turn(rules, opened, farkle_cost, total, pool, cap)


def solve_thresholds(
    rules: Rules, opened: bool, farkle_cost: float, pool: Pool, cap: int | None = None
) -> BestPoints:
    """High enough to show from where to bank and to press."""
    total = reach(rules, 1e-5, pool) * turn_graph(rules).step if pool and cap is None else 0
    return solve_needing(rules, opened, farkle_cost, total, pool, cap)


def _rounded_up(levels: int) -> int:
    """By up to a quarter, so that a rising total does not ask for a new solution every time."""
    stride = max(1 << levels.bit_length() >> 3, 256)
    return -(-levels // stride) * stride


@functools.lru_cache(maxsize=16)
def _solve_window(
    graph: TurnGraph,
    farkle_cost: float,
    levels: int,
    cap: int | None,
    first: int,
    room: int = NEVER,
) -> BestPoints:
    beyond = reach(graph.rules, pool=graph.pool) if cap is None else levels_to_bank(graph)
    size = levels + beyond + graph.longest
    cells = 80 * size * len(graph.phases)  # bytes, with the working space
    if size * len(graph.lands) > MOST_KEEPS_WEIGHED or cells > limits.TABLE_BYTES:
        raise SimfarkleError(
            f"This turn is too large to solve: {size:,} totals, with {len(graph.lands):,} keeps at "
            f"each.\nGive a {'lower ' * bool(cap)}--cap: the points that you still need."
        )
    totals = (first + np.arange(size)[:, None]) * float(graph.step)
    bank = np.broadcast_to(totals.clip(max=cap or np.inf), (size, len(graph.phases)))
    values = backward(graph, Endings(bank, -farkle_cost, room=room), first)
    return BestPoints(**vars(values), levels=levels, cap=cap, room=room)


def solve_within(
    rules: Rules, opened: bool, farkle_cost: float, total: int, room: int, pool: Pool = FAIR
) -> BestPoints:
    """Best play where no keep may pass this level."""
    if not pool:
        free = solve_turn(rules, opened, farkle_cost, total)
        if room > free.levels + reach(rules):
            return free
    graph = turn_graph(rules, opened, pool)
    return _solve_window(graph, farkle_cost, room + 1, room * graph.step, 0, room)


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


@functools.lru_cache(maxsize=16)
def long_run(rules: Rules, pool: Pool = FAIR) -> tuple[float, tuple[float, ...]] | None:
    """The best mean a turn, and a farkle's cost by streak. None unless streaks cost points."""
    house = house_of(rules, 1)
    if not house.streak or house.penalty == NEVER:
        return None
    penalty = float(house.penalty * house.unit)

    def expected(cost: float) -> float:
        return solve_turn(rules, farkle_cost=cost, pool=pool).expected

    def surplus(mean: float) -> tuple[float, tuple[float, ...]]:
        costs = [penalty]
        for _ in range(house.streak - 1):
            costs.insert(0, mean - expected(costs[0]))
        return expected(costs[0]) - mean, tuple(costs)

    # The surplus is convex, piecewise linear and falls with a slope of at least one, so secants
    # reach its root in a few rounds.
    mean, slope = expected(0.0), -1.0
    gap, costs = surplus(mean)
    for _ in range(_MAX_ROUNDS):
        if abs(gap) < _TOLERANCE * max(1.0, abs(mean) / 1000):
            return mean, costs
        move = -gap / slope
        mean, before = mean + move, gap
        gap, costs = surplus(mean)
        slope = min((gap - before) / move, -1.0)
    raise SimfarkleError("The long-run mean did not converge. Try a smaller streak_penalty.")


def farkle_cost(rules: Rules, streak: int | None, pool: Pool = FAIR) -> float:
    """What the next farkle costs in points. With no streak given, penalties are ignored."""
    if streak is None or not house_of(rules, 1).streak:
        return 0.0
    solved = long_run(rules, pool)
    if solved is None:
        raise SimfarkleError(
            'With streak_penalty="all", the cost of a farkle depends on the score. '
            "Use advise or press with --scores, or leave out --farkles."
        )
    return solved[1][streak]
