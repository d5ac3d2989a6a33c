"""The estimate's true error beside the one that it states, under rules that it was not fitted on.

Three players in a short game are solved exactly. In a longer one, or at a larger table, positions
are played out many times, so that their noise can be told from the model's error.
"""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scripts.estimate.self_play import (
    MOST_STEPS,
    SelfPlay,
    chances_by,
    game_turns,
    planner_for,
    states_from_play,
)
from scripts.estimate.tables import house_rules
from simfarkle import farkle
from simfarkle.core.report.table import rules_label
from simfarkle.farkle.model.state import States, anyone_finished
from simfarkle.farkle.value.estimate.values import Estimated, estimate
from simfarkle.farkle.value.three.values import ThreePlayers, is_quick

_REPLAYS = 48


class Errors(NamedTuple):
    """Of a chance, over positions from play."""

    mean: float
    root_mean_square: float
    stated: float

    def __str__(self) -> str:
        return f"mean {self.mean:.2%}, rms {self.root_mean_square:.2%}, stated {self.stated:.2%}"


def _positions(estimated: Estimated, count: int) -> States:
    states = states_from_play(estimated.rules, estimated.house.players, estimated.model, count)
    states.offer_level[:] = 0
    return states.take(np.flatnonzero(~anyone_finished(estimated.house, states.last_turns)))


def against_exact(rules: farkle.Rules, count: int = 100) -> Errors:
    estimated, exact = estimate(rules, 3), ThreePlayers(rules)
    states = _positions(estimated, count)
    each = (states.take([game]) for game in range(len(states.place)))
    errors = np.array([np.subtract(estimated.wins(state), exact.wins(state)) for state in each])
    return Errors(np.abs(errors).mean(), np.sqrt(np.mean(errors**2)), estimated.accuracy.error)


def against_play(rules: farkle.Rules, players: int, count: int = 32) -> Errors:
    """The mean is that of a bell curve of errors."""
    estimated = estimate(rules, players)
    states, model = _positions(estimated, count), estimated.model
    count, steps = len(states.place), min(game_turns(estimated.house, model), MOST_STEPS)
    game = SelfPlay(rules, states.take(np.arange(count).repeat(_REPLAYS)), seed=1)
    samples = game.play(planner_for(rules, players, model), model, steps, trust=0.0)
    first = slice(count * _REPLAYS)
    stated = chances_by(model, samples.features[first], samples.gain[first])
    off = (stated - samples.targets[first]).reshape(count, _REPLAYS, -1)
    square = np.mean(off.mean(axis=1) ** 2 - off.var(axis=1, ddof=1) / _REPLAYS)
    error = np.sqrt(max(square, 0))
    return Errors(error * np.sqrt(2 / np.pi), error, estimated.accuracy.error)


def short_games(count: int) -> Iterator[farkle.Rules]:
    """Random house rules under which three players are soon solved."""
    chooser = random.Random("judging")
    while count:
        if is_quick(rules := house_rules(chooser, turns=(2.5, 8))):
            count -= 1
            yield rules


def long_games(count: int) -> Iterator[tuple[farkle.Rules, int]]:
    chooser = random.Random("judging by play")
    for _ in range(count):
        yield house_rules(chooser, turns=(6, 30)), chooser.choice([3, 3, 4, 6])


if __name__ == "__main__":
    for rules in short_games(20):
        print(f"{against_exact(rules)}: {rules_label(rules)}", flush=True)
    for rules, players in long_games(20):
        print(f"{against_play(rules, players)}: {players} at {rules_label(rules)}", flush=True)
