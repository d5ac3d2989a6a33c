"""Turns at a table, solved as they come up, `LANES` at a time, and the moves that follow."""

import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints, Record
from simfarkle.core.compiled.answers import Closure
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.compiled.parts import part
from simfarkle.farkle.model.decisions import BANK_NOW, DECISION, NO, PRESS_IT
from simfarkle.farkle.model.game import house_of, is_opened
from simfarkle.farkle.model.graph import Edges, standing_in, top_from, turn_graph
from simfarkle.farkle.model.states import States
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES, Batch, new_batch, solve_turns
from simfarkle.farkle.turn.keep_tree import TIE, KeepTree, keep_tree
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.wins.horizon import FARKLED, STOPPED, Appraiser, Laid, new_laid, tops_of

SIGHT_CHANCE = 3e-3
"""Play looks as far ahead as a turn could get with this chance."""
_MOST_SIGHTS = 5
_LAID_BYTES = 2**20  # so that endings are still in the cache when they are read
LANE, TOP = range(2)


class Plan(NamedTuple):
    tree: KeepTree
    batch: Batch
    at: Ints
    """The `LANE` whose turn is being played, and the batch's `TOP`."""


class Planner:
    """May be used from several threads at once."""

    def __init__(self, rules: Rules, players: int, appraiser: Appraiser) -> None:
        self.graph, self.house = turn_graph(rules), house_of(rules, players)
        self.appraiser, self.sight = appraiser, reach(rules, SIGHT_CHANCE)
        most = self.graph.levels(self.graph.gate) + _MOST_SIGHTS * self.sight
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

    def tops(self, states: States) -> Ints:
        return tops_of(self.graph, self.house, states, self.sight).clip(max=self._highest)

    @property
    def answer(self) -> Closure:
        """The moves in the `LANE` of the plan that `lots` gives this thread."""
        answer: Closure = self._own.answer
        return answer

    def lots(self, states: States) -> Iterator[tuple[Ints, States, Laid, Plan]]:
        """Some of the games at a time, alike in their tops, with their endings valued."""
        if not hasattr(self._own, "plan"):
            batch = new_batch(self.graph.edges, self._tree, self._highest + 1)
            plan = self._own.plan = Plan(self._tree, batch, np.zeros(2, np.int64))
            self._own.answer = Closure(_planned_answer, DECISION, (self.graph.edges, plan))
        tops = self.tops(states)
        order = np.lexsort((tops, is_opened(states.scores[:, 0])))
        group_bytes = 8 * LANES * self.graph.edges.stage_phases * int(tops.mean() + 1)
        size = LANES * max(_LAID_BYTES // group_bytes, 1)
        for games in np.split(order, range(size, len(order), size)):
            if self._closed:
                raise CancelledError
            some = states.take(games)
            laid = new_laid(self.graph, self.house, some, tops[games])
            self.appraiser.lay(some, laid)
            yield games, some, laid, self._own.plan


@kernel(_nrt=False)
def solve_group(edges: Edges, plan: Plan, states: States, laid: Laid, first: int) -> int:
    """The turns of the games from `first` on, a lane each. Returns how many those are."""
    batch, count, top, opened = plan.batch, min(LANES, len(laid.tops) - first), 0, True
    for game in range(first, first + count):
        top, opened = max(top, laid.tops[game]), opened and is_opened(states.scores[game, 0])
    for lane in range(LANES):
        game, row = first + min(lane, count - 1), np.uint64(0)
        batch.farkle[0, lane] = laid.scoreless[game, FARKLED]
        batch.stop[0, lane], batch.room[0, lane] = laid.scoreless[game, STOPPED], laid.room[game]
        for level in range(top + 1):
            worth = laid.bank[game, min(level, laid.tops[game])]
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
