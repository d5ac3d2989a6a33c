"""The fitted model of some rules and a table size. Once it is on disk, nothing here needs Numba."""

from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.run.cache import Arrays
from simfarkle.core.run.options import resolve_workers
from simfarkle.farkle.model.states import States
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.wins.catching import Catching, rough_shares
from simfarkle.farkle.wins.estimate.endings import value_turns
from simfarkle.farkle.wins.estimate.model import FEATURES, Model, Network, describe, layers
from simfarkle.farkle.wins.sizes import check_games_end
from simfarkle.farkle.wins.value_function import ESTIMATE, Accuracy, TerminalValues, ValueFunction
from simfarkle.farkle.wins.values import solved_table

MODEL_VERSION = 3
EFFORT = 1.0
"""Scales the games and the training. Tests that need no accuracy lower it."""
_ADAPTING_EFFORT = 0.1
_PARTS = {"catching": Catching, "strength": Network, "press": Network}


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
            from simfarkle.farkle.wins.estimate import kernels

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
        if state.last_turns[0]:
            odds = rough_shares(model.catching, state.scores, state.last_turns)[0, 1:]
        else:
            features, spare = np.empty((house.players + 1, FEATURES)), np.empty((2, house.players))
            streaks, place = state.streaks[0], state.place[0]
            describe(house, model, scores, streaks, place, 0, spare, features.reshape(-1))
            strengths = layers(model.strength, features[1:-1].T)[-1][0]
            odds = np.exp(strengths - strengths.max())
        return [own, *((1 - own) * odds / odds.sum()).tolist()]


def estimate(rules: Rules, players: int, workers: Count | None = None, like: int = 0) -> Estimated:
    """`like` is another size of table, whose model is adapted: much sooner, and a little worse."""

    def build() -> Arrays:
        from simfarkle.farkle.wins.estimate.fitting import fit_model

        check_games_end(rules)
        start = estimate(rules, like, workers).model if like else None
        effort = EFFORT * (_ADAPTING_EFFORT if like else 1)
        model, errors = fit_model(rules, players, resolve_workers(workers), effort, start)
        arrays = {"numbers": np.append(model.mean_turn, errors), "sway": model.sway}
        for part in _PARTS:
            arrays |= {f"{part} {k}": v for k, v in getattr(model, part)._asdict().items()}
        return arrays

    key = {"players": players, "model": MODEL_VERSION, "effort": EFFORT} | (
        {"like": like} if like else {}
    )
    arrays = solved_table("farkle-estimate", rules, build, **key)
    # Copies, since kernels compiled for the arrays of the fitting would not take read-only ones.
    parts = {
        part: kind(*(arrays[f"{part} {field}"].copy() for field in kind._fields))  # type: ignore[attr-defined]
        for part, kind in _PARTS.items()
    }
    mean_turn, *errors = arrays["numbers"].tolist()
    model = Model(mean_turn, sway=arrays["sway"].copy(), **parts)
    return Estimated(rules, players, model, Accuracy(ESTIMATE, *errors))
