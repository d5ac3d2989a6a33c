"""The solved game of so many rounds. Nothing here needs Numba once its tables are on disk."""

from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.run.cache import Arrays
from simfarkle.farkle.model.graph import BANK, FARKLE, NO_OFFER, STOP
from simfarkle.farkle.model.state import States
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.value.rounds.layers import after_turn, make_layers, turn_number
from simfarkle.farkle.value.two.grid import Seat, Values
from simfarkle.farkle.value.two.values import solved_table
from simfarkle.farkle.value.value_function import (
    TerminalValues,
    ValueFunction,
)


class TwoInRounds(ValueFunction):
    def __init__(self, rules: Rules, workers: Count | None = None) -> None:
        super().__init__(rules, 2)
        self._layers = layers = make_layers(rules)

        def build() -> Arrays:
            from simfarkle.farkle.value.rounds.solver import solve_rounds

            return solve_rounds(rules, layers, workers)._asdict()

        self._values = Values(**solved_table("farkle-rounds", rules, build))

    def __reduce__(self) -> tuple[Any, ...]:
        """Tables do not travel: another machine makes its own."""
        return TwoInRounds, (self.rules,)

    def terminal_values(self, states: States, tops: Ints, compiled: bool = True) -> TerminalValues:
        terminal, (wins, gains) = self._blank(states, tops), self._values
        seats = Seat(*(column[:, None] for column in _seats(states)))
        levels = np.arange(terminal.bank.shape[1])
        fresh, offers = after_turn(self._layers, wins, seats, BANK, levels)
        terminal.bank[:] = fresh[..., None]
        columns = self.graph.phases["offer"][: self.graph.edges.stage_phases]
        offered = columns != NO_OFFER
        terminal.bank[..., offered] -= gains[offers][..., columns[offered]]
        terminal.scoreless[:] = np.hstack(
            [after_turn(self._layers, wins, seats, ending, 0)[0] for ending in (FARKLE, STOP)]
        )
        return terminal

    def wins(self, state: States, own: float | None = None) -> list[float]:
        if own is None:
            own = float(self._values.wins[turn_number(self._layers, _seats(state))][0])
        return [own, 1 - own]


def _seats(states: States) -> Seat:
    (score, other), (streak, other_streak) = states.scores.T, states.streaks.T
    return Seat(score, other, streak, other_streak, states.last_turns, states.place)
