"""Everybody's chance of winning between turns: all that advice, review and play need of a game.

A turn is solved against its *terminal values*, the mover's chance after each way of ending it.
`methods` chooses among the value functions.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.farkle.model.game import house_of, is_opened, needed_to_finish, room_at
from simfarkle.farkle.model.graph import top_from, turn_graph
from simfarkle.farkle.model.states import States
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Endings, TurnValues, backward
from simfarkle.farkle.turn.reach import reach

EXACT, ESTIMATE = "exact", "estimate"
FARKLED, STOPPED = range(2)
HORIZON_CHANCE = 1e-9
"""Advice and review look as far ahead as a turn could get with this chance."""


class Accuracy(NamedTuple):
    """How far an answer may be off."""

    method: str = EXACT
    error: float = 0.0
    """Of a chance, as a root mean square over positions from play."""
    move_error: float = 0.0
    """Of the gap between two moves."""
    unsettled: float = 0.0
    """The most by which a best response differs from the table, where responses circle."""


class TerminalValues(NamedTuple):
    """Of several turns. Past a turn's top level, a bank is worth no more."""

    tops: Ints
    room: Ints
    bank: Floats
    """`[game, level, opened phase]`"""
    scoreless: Floats
    """`[game, FARKLED or STOPPED]`"""


class ValueFunction(ABC):
    """`turn` and `wins` take one state, and need no Numba once the tables are on disk."""

    accuracy = Accuracy()

    def __init__(self, rules: Rules, players: int) -> None:
        self.rules = rules
        self.graph = turn_graph(rules)
        self.house = house_of(rules, players)

    @abstractmethod
    def terminal_values(self, states: States, tops: Ints, compiled: bool = True) -> TerminalValues:
        """For the mover in each state, up to its top level."""

    @abstractmethod
    def wins(self, state: States, own: float | None = None) -> list[float]:
        """Everybody's chance before a fresh turn, in turn order.

        `own` is the mover's, if the turn has been solved already.
        """

    def turn(self, state: States, lowest: int = 0, highest: int = 0) -> TurnValues:
        """The mover's turn, good from a total of `lowest` to one keep past `highest`."""
        graph = turn_graph(self.rules, is_opened(state.scores[0, 0]))
        first, last = lowest // graph.step, max(highest, lowest) // graph.step
        tops = self.tops(state, reach(self.rules, HORIZON_CHANCE), last + graph.longest)
        terminal = self.terminal_values(state, tops, compiled=False)
        levels = np.arange(first, last + 2 * graph.longest + reach(self.rules))
        bank = terminal.bank[0, np.minimum(levels, terminal.tops[0])][:, graph.phases["twin"]]
        farkle, stop = terminal.scoreless[0]
        return backward(graph, Endings(bank, farkle, stop, 1.0, terminal.room[0]), first)

    def tops(self, states: States, horizon: int, reached: Ints | int = 0) -> Ints:
        """`horizon` levels past what is reached, on offer or needed; less if no more can matter."""
        graph, house = self.graph, self.house
        score, gate = states.scores[:, 0], graph.levels(graph.gate)
        ahead = (states.scores.max(axis=1) - score) // house.step + 1
        tops = np.maximum(states.offer_level, ahead * (states.last_turns > 0))
        tops = np.maximum(tops, np.maximum(reached, gate)) + horizon
        enough = -(-needed_to_finish(house, score, states.place, states.last_turns) // house.step)
        enough = np.where(states.last_turns == 1, ahead, enough + house.exact)
        return np.asarray(top_from(graph.period, np.minimum(tops, np.maximum(enough, gate))))

    def _blank(self, states: States, tops: Ints) -> TerminalValues:
        bank = np.empty((len(tops), tops.max() + 1, self.graph.edges.stage_phases))
        room = room_at(self.house, states.scores[:, 0])
        return TerminalValues(tops, room, bank, np.empty((len(tops), 2)))
