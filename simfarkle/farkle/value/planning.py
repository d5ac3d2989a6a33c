"""Turns at a table, solved as they come up, `LANES` at a time, and the moves that follow."""

import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints, Record
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.jit.answers import Closure
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.decisions import BANK_NOW, DECISION, NO, PRESS_IT
from simfarkle.farkle.model.graph import STOP, Edges, standing_in, top_from
from simfarkle.farkle.model.state import States, is_opened
from simfarkle.farkle.turn.backward import TurnValues
from simfarkle.farkle.turn.backward_simd import LANES, Batch, new_batch, solve_turns
from simfarkle.farkle.turn.keep_tree import TIE, KeepTree, keep_tree
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.value_function import (
    FARKLED,
    HORIZON_CHANCE,
    STOPPED,
    TerminalValues,
    ValueFunction,
)

_PLAY_HORIZON_CHANCE = 3e-3
"""Play looks as far ahead as a turn could get with this chance."""
_MOST_HORIZONS = 5
_LOT_BYTES = 2**20  # so that endings are still in the cache when they are read
LANE, TOP = range(2)


class Plan(NamedTuple):
    tree: KeepTree
    batch: Batch
    at: Ints
    """The `LANE` whose turn is being played, and the batch's `TOP`."""


class Planner:
    """May be used from several threads at once."""

    def __init__(self, value_function: ValueFunction) -> None:
        self._value_function = value_function
        self.graph, self.house = value_function.graph, value_function.house
        self.horizon = reach(value_function.rules, _PLAY_HORIZON_CHANCE)
        most = self.graph.levels(self.graph.gate) + _MOST_HORIZONS * self.horizon
        self._highest = top_from(self.graph.period, most)
        self._tree, self._own = keep_tree(self.graph), threading.local()
        self._closed = False

    @property
    def nodes(self) -> int:
        """The keeps weighed at each level of an opened player's turn."""
        return int(self._tree.start[self.graph.edges.stage_phases])

    def close(self) -> None:
        """Makes threads that still use it give up, as after Ctrl-C."""
        self._closed = True

    @property
    def answer(self) -> Closure:
        """The moves in the `LANE` of the plan that `lots` gives this thread."""
        answer: Closure = self._own.answer
        return answer

    def lots(self, states: States) -> Iterator[tuple[Ints, States, TerminalValues, Plan]]:
        """Some of the games at a time, alike in their tops, with their endings valued."""
        if not hasattr(self._own, "plan"):
            batch = new_batch(self.graph.edges, self._tree, self._highest + 1)
            plan = self._own.plan = Plan(self._tree, batch, np.zeros(2, np.int64))
            self._own.answer = Closure(_planned_answer, DECISION, (self.graph.edges, plan))
        tops = self._value_function.tops(states, self.horizon).clip(max=self._highest)
        order = np.lexsort((tops, is_opened(states.scores[:, 0])))
        group_bytes = 8 * LANES * self.graph.edges.stage_phases * int(tops.mean() + 1)
        size = LANES * max(_LOT_BYTES // group_bytes, 1)
        for games in np.split(order, range(size, len(order), size)):
            if self._closed:
                raise CancelledError
            some = states.take(games)
            terminal = self._value_function.terminal_values(some, tops[games])
            yield games, some, terminal, self._own.plan


def solved_turns(values: ValueFunction, states: States, reached: Ints) -> Iterator[TurnValues]:
    """As `values.turn` for each state, up to the level that it `reached`; but many at a time."""
    graph, tree = values.graph, keep_tree(values.graph)
    tops = values.tops(states, reach(values.rules, HORIZON_CHANCE), reached + graph.longest)
    if 4 * 8 * LANES * len(graph.phases) * int(tops.max()) > limits.TABLE_BYTES:
        raise SimfarkleError(
            "These scores are too many steps apart to solve for the win. Use --by points."
        )
    for first in range(0, len(tops), LANES):
        games = np.arange(first, min(first + LANES, len(tops)))
        some = states.take(games)
        terminal = values.terminal_values(some, tops[games])
        top = int(terminal.tops.max())
        plan = Plan(tree, new_batch(graph.edges, tree, top + 1), np.zeros(2, np.int64))
        solve_group(graph.edges, plan, some, terminal, 0)
        levels = np.arange(reached[games].max() + graph.longest + 1)
        rows = [standing_in(graph.period, level, top) for level in levels.tolist()]
        roll, after = (
            each.reshape(-1, len(graph.phases), LANES)[rows]
            for each in (plan.batch.roll, plan.batch.after)
        )
        forced = graph.forced(len(levels))
        for game, (farkle, stop) in enumerate(terminal.scoreless.tolist()):
            bank = terminal.bank[game, np.minimum(levels, terminal.tops[game])]
            stops = (forced == STOP) & (levels != terminal.room[game])[:, None]
            end = np.where(stops, stop, bank[:, graph.phases["twin"]])
            yield TurnValues(graph, 0, forced, end, roll[..., game], after[..., game], farkle)


def fresh_values(values: ValueFunction, states: States, tops: Ints) -> Floats:
    """The mover's in each state, before a fresh turn that is solved up to its top."""
    edges, tree = values.graph.edges, keep_tree(values.graph)
    terminal, starts = (
        values.terminal_values(states, tops),
        edges.unopened * ~is_opened(states.scores),
    )
    plan = Plan(tree, new_batch(edges, tree, int(tops.max()) + 1), np.zeros(2, np.int64))
    fresh = np.empty(len(tops))
    for first in range(0, len(tops), LANES):
        lanes = np.arange(solve_group(edges, plan, states, terminal, first))
        fresh[first + lanes] = plan.batch.roll[starts[first + lanes, 0], lanes]
    return fresh


@kernel(_nrt=False)
def solve_group(
    edges: Edges, plan: Plan, states: States, terminal: TerminalValues, first: int
) -> int:
    """The turns of the games from `first` on, a lane each. Returns how many those are."""
    batch, count, top, opened = plan.batch, min(LANES, len(terminal.tops) - first), 0, True
    for game in range(first, first + count):
        top, opened = max(top, terminal.tops[game]), opened and is_opened(states.scores[game, 0])
    for lane in range(LANES):
        game, row = first + min(lane, count - 1), np.uint64(0)
        batch.farkle[0, lane] = terminal.scoreless[game, FARKLED]
        batch.stop[0, lane], batch.room[0, lane] = (
            terminal.scoreless[game, STOPPED],
            terminal.room[game],
        )
        for level in range(top + 1):
            worth = terminal.bank[game, min(level, terminal.tops[game])]
            for phase in range(len(worth)):
                batch.bank[row, lane] = worth[phase]
                row += np.uint64(1)
    solve_turns(edges, plan.tree, batch, top, opened)
    plan.at[TOP] = top
    return count


@part
def _level(plan: Plan, level: int) -> int:
    return standing_in(len(plan.tree.lands_at_top), level, plan.at[TOP])


@part
def rolling(edges: Edges, plan: Plan, level: int, phase: int) -> float:
    return float(plan.batch.roll[len(edges.phases) * _level(plan, level) + phase, plan.at[LANE]])


@part
def banking(edges: Edges, plan: Plan, level: int, phase: int) -> float:
    row = edges.stage_phases * _level(plan, level) + edges.phases[phase].twin
    return float(plan.batch.bank[row, plan.at[LANE]])


@part
def _planned_keep(edges: Edges, plan: Plan, level: int, rolled: int) -> int:
    """Its place among the class's keeps."""
    best, place = -np.inf, 0
    for keep in range(edges.keep_start[rolled], edges.keep_start[rolled + 1]):
        row = len(edges.phases) * _level(plan, level + edges.keep_gain[keep])
        value = plan.batch.after[row + edges.keep_phase[keep], plan.at[LANE]]
        if value > best + TIE:
            best, place = value, keep - edges.keep_start[rolled]
    return place


@part
def _planned_bank(edges: Edges, plan: Plan, level: int, phase: int) -> bool:
    """A tie banks, unless that is sure to lose."""
    bank = banking(edges, plan, level, phase)
    return bank > 0 and bank + TIE > rolling(edges, plan, level, phase)


@part
def planned_press(edges: Edges, plan: Plan, level: int, phase: int) -> bool:
    start = phase - edges.phases[phase].twin
    return rolling(edges, plan, level, phase) > rolling(edges, plan, 0, start) + TIE


def _planned_answer(decision: Record, parameters: Any) -> int:
    edges, plan = parameters[0]
    if decision.question == BANK_NOW:
        return int(_planned_bank(edges, plan, decision.level, decision.phase))
    if decision.question == PRESS_IT:
        return int(planned_press(edges, plan, decision.level, decision.phase))
    for rolled in range(decision.first_class, decision.stop_class):
        place = _planned_keep(edges, plan, decision.level, rolled)
        decision.keeps[rolled - decision.first_class] = place
    return NO
