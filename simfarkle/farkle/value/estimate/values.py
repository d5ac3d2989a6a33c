"""The value function of the model, and how far off it is under some rules."""

import functools
import math
from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.run.cache import Arrays
from simfarkle.farkle.model.state import House, States, anyone_finished, new_states
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.value.estimate.general import fitted_writer, model_for, weights_digest
from simfarkle.farkle.value.estimate.model import FEATURES, Model, describe, layers, value_turns
from simfarkle.farkle.value.two.values import solved_table
from simfarkle.farkle.value.value_function import (
    ESTIMATE,
    Accuracy,
    Catching,
    TerminalValues,
    ValueFunction,
    check_games_end,
    rough_shares,
)

PROBES = 12
GAPS = (0.9, -0.3, 0.2, -1.1, 0.5, 1.2, -0.7, 0.0, -0.5, 0.7, -0.9)
"""Of scores at the probes, in turn, from the middle of the table and in their usual spread."""
LEAST_ERROR, ERROR_BY_MOVE = 0.001, 0.6
COUNTED_TURNS = (3, 60)
"""Errors add up over the turns of a game, counted between these. Three hold one move's error.

`python -m scripts.estimate.check` compares the error that these give with the true one.
"""


class Estimated(ValueFunction):
    def __init__(self, rules: Rules, players: int, model: Model) -> None:
        super().__init__(rules, players)
        self.model = model

    def __reduce__(self) -> tuple[Any, ...]:
        """The model is small, so it travels to other machines."""
        return Estimated, (self.rules, self.house.players, self.model)

    @functools.cached_property
    def accuracy(self) -> Accuracy:  # type: ignore[override]
        """From how far the model disagrees with itself over one turn, which adds up in a game."""

        def probe() -> Arrays:
            states = probes_of(self.house, self.model.mean_turn)
            states.scores[states.scores * self.house.unit < self.rules.opening] = 0
            each = (states.take([game]) for game in range(PROBES))
            return {"gaps": np.array([self.wins(at)[0] - self._stated(at)[0] for at in each])}

        key = {"players": self.house.players, "model": weights_digest()}
        gaps = solved_table("farkle-estimate", self.rules, probe, **key)["gaps"]
        move_error = math.sqrt(np.mean(gaps**2))
        turns = self.house.rounds or self.house.target / self.model.mean_turn
        error = math.hypot(LEAST_ERROR, ERROR_BY_MOVE * move_error)
        return Accuracy(ESTIMATE, error * math.sqrt(np.clip(turns + 1, *COUNTED_TURNS)), move_error)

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
        if own is None:
            turn = self.turn(state)
            own = float(turn.roll[0, turn.graph.edges.unopened])
        if anyone_finished(self.house, state.last_turns[0]):
            odds = rough_shares(self.model.catching, state.scores, state.last_turns)[0, 1:]
        else:
            odds = self._stated(state)[1:]
        return [own, *((1 - own) * odds / odds.sum()).tolist()]

    def _stated(self, state: States) -> Floats:
        """Everybody's chance by the model alone."""
        house, model, scores = self.house, self.model, state.scores[0]
        features, spare = np.empty((house.players + 1, FEATURES)), np.empty((2, house.players))
        streaks, place, left = state.streaks[0], state.place[0], state.last_turns[0]
        describe(house, model, scores, streaks, place, left, 0, spare, features.reshape(-1))
        strengths = layers(model.strength, features[:-1].T)[-1][0]
        odds = np.exp(np.maximum(strengths - strengths.max(), -500))
        return np.asarray(odds / odds.sum())


def probes_of(house: House, mean_turn: float) -> States:
    """Close games, from the first turn to nearly the last."""
    states, players = new_states(house, PROBES), house.players
    along = np.arange(PROBES) / PROBES
    middle = along[:, None] * (house.rounds * mean_turn or house.target)
    gaps = np.resize(GAPS, (PROBES, players)) * np.sqrt(mean_turn * middle)
    states.scores[:] = np.clip(np.floor(middle + gaps), 0, house.target - 1)
    streaks = np.arange(PROBES * players).reshape(PROBES, -1) // 3 % max(house.streak, 1)
    states.streaks[:] = streaks * (np.arange(players) % 2 == np.arange(PROBES)[:, None] % 2)
    states.place[:] = np.arange(PROBES) % players * house.equal_turns
    if house.rounds:
        played = np.floor(along * house.rounds).astype(int)
        states.place[played == house.rounds - 1] = 0
        states.last_turns[:] -= played * players + states.place
    return states


def estimate(rules: Rules, players: int) -> Estimated:
    def solve() -> Arrays:
        from simfarkle.farkle.value.last_turns import solve_catching

        check_games_end(rules)
        return solve_catching(rules)._asdict()

    stored = solved_table("farkle-catching", rules, solve)
    # Copies, since kernels would be compiled again for read-only arrays.
    catching = Catching(*(stored[field].copy() for field in Catching._fields))
    return Estimated(rules, players, model_for(rules, players, catching, fitted_writer()))
