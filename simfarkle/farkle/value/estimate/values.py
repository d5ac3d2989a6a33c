"""The value function of a fitted model."""

from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.farkle.model.state import States, anyone_finished
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.value.estimate.model import FEATURES, Model, describe, layers, value_turns
from simfarkle.farkle.value.value_function import (
    Accuracy,
    TerminalValues,
    ValueFunction,
    rough_shares,
)


class Estimated(ValueFunction):
    def __init__(self, rules: Rules, players: int, model: Model, accuracy: Accuracy) -> None:
        super().__init__(rules, players)
        self.model = model
        self.accuracy = accuracy

    def __reduce__(self) -> tuple[Any, ...]:
        """The model is small, so it travels to other machines."""
        return Estimated, (self.rules, self.house.players, self.model, self.accuracy)

    def terminal_values(self, states: States, tops: Ints, compiled: bool = True) -> TerminalValues:
        terminal = self._blank(states, tops)
        if compiled:
            from simfarkle.farkle.value.estimate import kernels

            kernels.value_turns(self.house, self.graph.edges, self.model, states, terminal)
        else:
            value_turns(self.house, self.graph.edges, self.model, states, terminal)
        return terminal

    def wins(self, state: States, own: float | None = None) -> list[float]:
        """The mover's is from solving the turn, and the model shares out the rest."""
        house, model, scores = self.house, self.model, state.scores[0]
        if own is None:
            turn = self.turn(state)
            own = float(turn.roll[0, turn.graph.edges.unopened])
        if anyone_finished(house, state.last_turns[0]):
            odds = rough_shares(model.catching, state.scores, state.last_turns)[0, 1:]
        else:
            features, spare = np.empty((house.players + 1, FEATURES)), np.empty((2, house.players))
            streaks, place, left = state.streaks[0], state.place[0], state.last_turns[0]
            describe(house, model, scores, streaks, place, left, 0, spare, features.reshape(-1))
            strengths = layers(model.strength, features[1:-1].T)[-1][0]
            odds = np.exp(strengths - strengths.max())
        return [own, *((1 - own) * odds / odds.sum()).tolist()]
