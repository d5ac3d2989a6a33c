"""How far ahead a turn at a table is solved, and the arrays in which its endings are valued."""

from typing import NamedTuple, Protocol

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.farkle.model.game import House, needed_to_finish, room_at
from simfarkle.farkle.model.graph import TurnGraph, top_from
from simfarkle.farkle.model.states import States
from simfarkle.farkle.turn.backward import Endings

FARKLED, STOPPED = range(2)


class Laid(NamedTuple):
    """The movers' chances after each ending. Past a turn's top, a bank is worth no more."""

    tops: Ints
    room: Ints
    bank: Floats
    """`[game, level, opened phase]`"""
    scoreless: Floats
    """`[game, FARKLED or STOPPED]`"""

    def endings(self, graph: TurnGraph, game: int, levels: Ints) -> Endings:
        """For the plain backward pass."""
        bank = self.bank[game, np.minimum(levels, self.tops[game])][:, graph.phases["twin"]]
        farkle, stop = self.scoreless[game]
        return Endings(bank, farkle, stop, 1.0, self.room[game])


class Appraiser(Protocol):
    """Knows everybody's chances between turns, exactly or by estimate."""

    def lay(self, states: States, laid: Laid, /) -> None:
        """Fill in `bank` up to each top, and `scoreless`."""


def tops_of(graph: TurnGraph, house: House, states: States, sight: int) -> Ints:
    """`sight` levels past what is on offer, or needed; less where more could not matter."""
    score, gate = states.scores[:, 0], graph.levels(graph.gate)
    ahead = (states.scores.max(axis=1) - score) // house.step + 1
    tops = np.maximum(states.offer_level, ahead * (states.last_turns > 0))
    tops = np.maximum(tops, gate) + sight
    enough = -(-needed_to_finish(house, score, states.place, states.last_turns) // house.step)
    enough = np.where(states.last_turns == 1, ahead, enough + house.exact)
    return np.asarray(top_from(graph.period, np.minimum(tops, np.maximum(enough, gate))))


def new_laid(graph: TurnGraph, house: House, states: States, tops: Ints) -> Laid:
    bank = np.empty((len(tops), tops.max() + 1, graph.edges.stage_phases))
    return Laid(tops, room_at(house, states.scores[:, 0]), bank, np.empty((len(tops), 2)))
