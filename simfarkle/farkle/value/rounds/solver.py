"""The kernels that solve a game of so many rounds for two, `LANES` turns at a time."""

import functools
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from simfarkle.core.inputs.parsing import Count
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.parts import part
from simfarkle.core.progress import progress
from simfarkle.core.run.jobs import resolve_workers
from simfarkle.farkle.model.graph import (
    BANK,
    FARKLE,
    NO_OFFER,
    STOP,
    Edges,
    standing_in,
    top_from,
    turn_graph,
)
from simfarkle.farkle.model.state import is_opened
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES, Batch, new_batch, solve_turns
from simfarkle.farkle.turn.keep_tree import KeepTree, keep_tree
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.rounds.layers import Layers, after_turn, offer_number, seat_of
from simfarkle.farkle.value.two.grid import Seat, Values
from simfarkle.farkle.value.value_function import check_games_end

_PIECE = 64 * LANES
_AFTER_A_PRESS = 1e-3
"""A press of the highest total is followed as far as it could get with this chance."""


def solve_rounds(rules: Rules, layers: Layers, workers: Count | None) -> Values:
    check_games_end(rules)
    graph, starts, leads = turn_graph(rules), layers.starts, 2 * layers.widest + 1
    offers, own = len(graph.edges.offer_phases), threading.local()
    steady = graph.more_is_better and not offers
    tree = keep_tree(graph, steady)._replace(spares_rolls=int(steady))
    span = graph.levels(graph.gate), layers.longest + reach(rules, _AFTER_A_PRESS) * bool(offers)
    gains = np.zeros((max(layers.offer_starts[-1] * (layers.longest + 1), 1), offers), np.float32)
    values = Values(np.zeros(starts[-1]), gains)
    values.wins[: starts[1]] = (1 + np.sign(np.arange(starts[1]) % leads - layers.widest)) / 2

    def solve(left: int, first: int) -> int:
        if not hasattr(own, "batch"):
            own.batch = new_batch(graph.edges, tree, top_from(graph.period, span[1]) + 1)
        stop = min(first + _PIECE, int(starts[left + 1]))
        _solve_turns(layers, graph.edges, tree, own.batch, values, span, left, first, stop)
        return stop - first

    with (
        ThreadPoolExecutor(resolve_workers(workers)) as pool,
        progress("Solving for two players", int(starts[-1] - starts[1])) as advance,
    ):
        for left in range(1, len(starts) - 1):
            firsts = range(starts[left], starts[left + 1], _PIECE)
            for count in pool.map(functools.partial(solve, left), firsts):
                advance(count)
    return values


@part
def _value_endings(
    layers: Layers, edges: Edges, batch: Batch, values: Values, seat: Seat, lane: int, top: int
) -> None:
    batch.farkle[0, lane] = after_turn(layers, values.wins, seat, FARKLE, 0)[0]
    batch.stop[0, lane] = after_turn(layers, values.wins, seat, STOP, 0)[0]
    for level in range(top + 1):
        fresh, offered = after_turn(layers, values.wins, seat, BANK, level)
        for phase in range(edges.stage_phases):
            offer = edges.phases[phase].offer
            gain = values.gains[offered, offer] if offered and offer != NO_OFFER else 0.0
            batch.bank[np.uint64(edges.stage_phases * level + phase), lane] = fresh - gain


@part
def _save_presses(
    layers: Layers, edges: Edges, batch: Batch, values: Values, seat: Seat, lane: int, top: int
) -> None:
    """Whoever has just banked has no streak."""
    starts, start = layers.offer_starts, 0 if is_opened(seat.score) else edges.unopened
    may_press = min(seat.score, seat.other) >= layers.least_pressing and not seat.other_streak
    if not may_press or starts[seat.last] == starts[seat.last + 1]:
        return
    first, period = offer_number(layers, seat, 0), edges.phases[0].bank_every
    for level in range(1, layers.longest + 1):
        row = len(edges.phases) * standing_in(period, level, top) + start
        for offer in range(len(edges.offer_phases)):
            pressing = batch.roll[row + edges.offer_phases[offer], lane]
            values.gains[first + level, offer] = max(pressing - batch.roll[start, lane], 0.0)


@kernel(_nrt=False)
def _solve_turns(
    layers: Layers,
    edges: Edges,
    tree: KeepTree,
    batch: Batch,
    values: Values,
    span: tuple[int, int],
    left: int,
    first: int,
    stop: int,
) -> None:
    """Those with these numbers. Their tops lie within the `span`. Spare lanes repeat one."""
    for number in range(first, stop, LANES):
        lanes, enough, opened = min(LANES, stop - number), 0, True
        for lane in range(lanes):
            seat = seat_of(layers, left, number + lane)
            enough = max(enough, seat.other - seat.score + layers.widest * (left > 1))
            opened &= is_opened(seat.score)
        top = min(max(enough // layers.house.step + 1, span[0]), span[1])
        top = top_from(edges.phases[0].bank_every, top)
        for lane in range(LANES):
            seat = seat_of(layers, left, number + min(lane, lanes - 1))
            _value_endings(layers, edges, batch, values, seat, lane, top)
        solve_turns(edges, tree, batch, top, opened)
        for lane in range(lanes):
            seat = seat_of(layers, left, number + lane)
            start = 0 if is_opened(seat.score) else edges.unopened
            values.wins[number + lane] = batch.roll[start, lane]
            _save_presses(layers, edges, batch, values, seat, lane, top)
