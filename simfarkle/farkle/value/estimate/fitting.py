"""Fitting the model to its own play, in rounds, and measuring how far off it still is."""

import contextlib
import copy
import functools
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.optimizers import Adam
from simfarkle.core.progress import progress
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.state import anyone_finished, house_of
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.value.estimate.model import (
    BEHIND,
    FEATURES,
    HIDDEN,
    STEEPNESS,
    SWAYED,
    Model,
    Network,
    layers,
)
from simfarkle.farkle.value.estimate.self_play import (
    MOST_STEPS,
    Samples,
    SelfPlay,
    chances_by,
    game_turns,
    joined,
    log_odds,
    planner_for,
    shares_of,
    states_from_play,
    stray_states,
)
from simfarkle.farkle.value.last_turns import solve_catching
from simfarkle.farkle.value.planning import Planner

_ROWS = 768

_ROUNDS, _TURNS_A_ROUND, _STEPS_A_ROUND = 12, 80_000, 1200
_USUAL_WORK = 40_000
"""The keeps weighed in one turn under `miami`, with some to spare. Larger turns get fewer games."""
_SHARDS = 2
"""Fixed, so that the model is the same for any number of threads."""
_FIRST_RATE, _LAST_RATE = 6e-3, 3e-4
_REPLAYS = 64


def new_network(outputs: int, random: np.random.Generator) -> Network:
    """One that answers zero."""
    return Network(
        random.normal(0, 0.4, (HIDDEN, FEATURES)),
        random.normal(0, 0.3, (HIDDEN, HIDDEN)),
        np.zeros(HIDDEN),
        np.zeros((outputs, HIDDEN)),
        np.zeros((outputs, FEATURES)),
    )


def _squash_slopes(layer: Floats) -> Floats:
    """(1 - |y|)², worked out in one array."""
    slopes = np.abs(layer)
    slopes -= 1
    slopes *= slopes
    return slopes


def _slopes(
    network: Network, features: Floats, first: Floats, second: Floats, errors: Floats
) -> list[Floats]:
    """Of the loss, by each array of the network, given its slope by each output."""
    by_second = np.dot(network.last.T, errors)  # `@` is slow for a single output
    by_second *= _squash_slopes(second)
    by_first = network.second.T @ by_second
    by_first *= _squash_slopes(first)
    hidden = by_first @ features.T, by_second @ first.T, by_second.sum(axis=1)
    return [*hidden, errors @ second.T, errors @ features.T]


class Trainer:
    """The loss is cross-entropy with the chances shown."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._strength, self._press = Adam([*model.strength, model.sway]), Adam(model.press)
        self._randoms = np.random.default_rng(0).spawn(2)

    def fit(self, samples: Samples, rates: Floats) -> None:
        self._fit_presses(samples, rates[::2])
        self._fit_strengths(samples, rates)

    def _fit_strengths(self, samples: Samples, rates: Floats) -> None:
        network, sway, players = self._model.strength, self._model.sway, samples.targets.shape[1]
        usable = np.flatnonzero(samples.is_modelled)
        for rate in rates:
            chosen = self._randoms[0].choice(usable, _ROWS // players)
            features = samples.features[chosen, :-1].reshape(-1, FEATURES).T
            gain = samples.gain[chosen]
            first, second, strengths = layers(network, features)
            errors = shares_of(strengths.reshape(-1, players), gain, sway) - samples.targets[chosen]
            by_sway = np.zeros(SWAYED)
            by_sway[: players - 1] = (gain @ errors)[: min(players - 1, SWAYED)]
            slopes = _slopes(network, features, first, second, errors.reshape(1, -1))
            self._strength.step([*slopes, by_sway], rate)

    def _fit_presses(self, samples: Samples, rates: Floats) -> None:
        network, usable = self._model.press, np.flatnonzero(samples.is_modelled)
        for rate in rates if len(network.last) else ():
            chosen = self._randoms[1].choice(usable, _ROWS // 2)
            features = samples.features[chosen, -1].T
            first, second, gains = layers(network, features)
            chances = (1 + np.tanh((log_odds(samples.fresh[chosen]) + gains) / 2)) / 2
            errors = chances - samples.presses[chosen].T
            self._press.step(_slopes(network, features, first, second, errors), rate)


def fit_model(
    rules: Rules, players: int, workers: int, effort: float, start: Model | None = None
) -> tuple[Model, Floats]:
    """With its errors: of a chance, and of the difference between two moves.

    `start` is a model for another size of table, which then needs far less effort.
    """
    house, random = house_of(rules, players), np.random.default_rng(0)
    model = copy.deepcopy(start) or _first_guess(rules, house.unit, random)
    planner, trainer = planner_for(rules, players, model), Trainer(model)
    turns, steps = _affordable_turns(planner, effort), 10 * players + 10
    starts = (
        stray_states(house, model.mean_turn, -(-turns // steps // _SHARDS), random)
        for _ in range(_SHARDS)
    )
    shards = [SelfPlay(rules, states, seed, stray_share=0.6) for seed, states in enumerate(starts)]
    play = functools.partial(
        SelfPlay.play, planner=planner, model=model, steps=steps, trust=0.25 / players
    )
    rates = np.geomspace(_FIRST_RATE / (3 if start else 1), _LAST_RATE, _ROUNDS)[:, None]
    rates = rates * np.linspace(1.5, 0.1, max(int(_STEPS_A_ROUND * effort), 20))
    label, recent = f"Preparing these rules for {players} players", list[Samples]()
    with (
        ThreadPoolExecutor(min(workers, _SHARDS)) as pool,
        contextlib.closing(planner),
        progress(label, _ROUNDS + 2) as advance,
    ):
        for done, schedule in enumerate(rates):
            # Early samples go stale at once; late ones are pooled, to average out their noise.
            recent = recent[len(recent) - _SHARDS * min(done // 4, 2) :] + list(
                pool.map(play, shards)
            )
            trainer.fit(joined(recent), schedule)
            advance(1)
        recent.clear()  # some hundreds of megabytes
        return model, _measure(rules, planner, model, 2 * turns, pool)


def _first_guess(rules: Rules, unit: int, random: np.random.Generator) -> Model:
    model = Model(
        max(solve_turn(rules).expected / unit, 0.1),
        solve_catching(rules),
        new_network(1, random),
        new_network(len(turn_graph(rules).edges.offer_phases), random),
        np.eye(SWAYED)[0],
    )
    model.strength.straight[0, BEHIND] = -STEEPNESS
    return model


def _affordable_turns(planner: Planner, effort: float) -> int:
    graph = planner.graph
    levels = planner.horizon + graph.levels(graph.gate)
    work = levels * planner.nodes * (1 + planner.house.players / 8) / 1.5
    return max(int(effort * _TURNS_A_ROUND * min(_USUAL_WORK / work, 1)), 200)


def _measure(
    rules: Rules, planner: Planner, model: Model, turns: int, pool: ThreadPoolExecutor
) -> Floats:
    """Root mean squares over positions from play. Each is played out several times, so that the
    noise of its targets can be told from the model's error, and taken off."""
    house = planner.house
    steps = min(game_turns(house, model), MOST_STEPS, max(turns // (2 * _REPLAYS), 4))
    count = max(turns // (steps * _REPLAYS * _SHARDS), 4)
    states = states_from_play(rules, house.players, model, 4 * count * _SHARDS)
    chosen = np.resize(np.flatnonzero(~anyone_finished(house, states.last_turns)), (_SHARDS, count))

    def errors(shard: int) -> tuple[Floats, Floats]:
        game = SelfPlay(rules, states.take(chosen[shard].repeat(_REPLAYS)), _SHARDS + shard)
        samples = game.play(planner, model, steps, trust=0.0)
        stated = chances_by(model, samples.features, 0 * samples.gain)[:, 0]
        one_turn = (stated - samples.fresh)[samples.is_modelled]
        first = slice(count * _REPLAYS)
        stated = chances_by(model, samples.features[first], samples.gain[first])
        off = (stated - samples.targets[first]).reshape(count, _REPLAYS, -1)
        return (off.mean(axis=1) ** 2 - off.var(axis=1, ddof=1) / _REPLAYS).mean(axis=1), one_turn

    squares, one_turn = map(np.concatenate, zip(*pool.map(errors, range(_SHARDS)), strict=True))
    # One standard error is added, so that luck cannot report a model as exact.
    square = max(squares.mean(), 0) + squares.std() / np.sqrt(len(squares))
    return np.sqrt([max(square, np.mean(one_turn**2)), np.mean(one_turn**2)])
