"""Samples from self-play at one table, and steps towards their chances, by cross-entropy."""

import contextlib
import functools
import math
from typing import NamedTuple

import numpy as np

from scripts.adam import Adam
from scripts.estimate.self_play import (
    Samples,
    SelfPlay,
    log_odds,
    planner_for,
    shares_of,
    stray_states,
)
from scripts.estimate.tables import random_table
from simfarkle import SimfarkleError
from simfarkle.core.arrays import Floats, Ints
from simfarkle.farkle.keys import MOST_DICE
from simfarkle.farkle.model.state import house_of, joined_states, new_states
from simfarkle.farkle.value.estimate import general
from simfarkle.farkle.value.estimate.model import (
    BEHIND,
    FEATURES,
    HIDDEN,
    STEEPNESS,
    SWAYED,
    Network,
    layers,
)
from simfarkle.farkle.value.last_turns import solve_catching

_TURNS, _USUAL_WORK = 4500, 40_000
"""At one table; and the keeps weighed in a turn, past which it gets fewer."""
_TABLES_A_STEP, _ROWS = 16, 120

_catching = functools.lru_cache(maxsize=32)(solve_catching)


class Episode(NamedTuple):
    traits: Floats
    offers: Floats
    """`[offer, trait]`, with zeros for those that these rules lack."""
    samples: Samples


def play_episode(writer: Network, seed: int) -> Episode | None:
    """None for rules that turn out to be refused."""
    rules, players = random_table(seed)
    house, steps = house_of(rules, players), 8 * players + 12
    with contextlib.suppress(SimfarkleError):
        model = general.model_for(rules, players, _catching(rules), writer)
        planner = planner_for(rules, players, model)
        work = (planner.horizon + planner.graph.levels(planner.graph.gate)) * planner.nodes
        games = max(int(_TURNS * min(_USUAL_WORK / work, 1)) // steps, 16)
        strays = stray_states(house, model.mean_turn, games, np.random.default_rng(seed))
        short = (strays.scores > 0) & (strays.scores * house.unit < rules.opening)
        strays.scores[short] = 0
        starts = joined_states([strays, new_states(house, games // 6)])
        played = SelfPlay(rules, starts, seed, 0.6).play(planner, model, steps, 0.25 / players)
        samples = Samples(*(each[played.is_modelled].astype(np.float32) for each in played))
        offers = general.offer_traits(rules)
        spare = 0, MOST_DICE - len(offers)
        return Episode(
            general.rule_traits(rules, house, model.catching).astype(np.float32),
            np.pad(offers, (spare, (0, 0))).astype(np.float32),
            samples._replace(presses=np.pad(samples.presses, ((0, 0), spare))),
        )
    return None


def first_writer(traits: int, random: np.random.Generator) -> Network:
    """Whatever the rules, it writes networks that go by who is behind, and never press."""
    numbers = np.zeros(sum(map(math.prod, general.SHAPES)))
    *arrays, sway = general.unpacked(numbers)
    for network in (Network(*arrays[:5]), Network(*arrays[5:])):
        network.first[:] = random.normal(0, 0.4, network.first.shape)
        network.second[:] = random.normal(0, 0.3, network.second.shape)
    Network(*arrays[:5]).straight[0, BEHIND], sway[0] = -STEEPNESS, 1
    return Network(
        random.normal(0, 0.3, (2 * HIDDEN, traits)),
        random.normal(0, 0.25, (HIDDEN, 2 * HIDDEN)),
        np.zeros(HIDDEN),
        np.zeros((len(numbers), HIDDEN)),
        np.outer(numbers, np.eye(traits)[0]),
    )


def slopes_of(
    network: Network, features: Floats, first: Floats, second: Floats, errors: Floats
) -> Network:
    """Of the loss by each array, given its slope by each output. Networks may be stacked."""
    by_second = (network.last.swapaxes(-1, -2) @ errors) * np.square(1 - np.abs(second))
    by_first = (network.second.swapaxes(-1, -2) @ by_second) * np.square(1 - np.abs(first))
    features, first, second = (each.swapaxes(-1, -2) for each in (features, first, second))
    hidden = by_first @ features, by_second @ first, by_second.sum(axis=-1)
    return Network(*hidden, errors @ second, errors @ features)


class Trainer:
    def __init__(self, writer: Network) -> None:
        self.writer = Network(*(each.astype(np.float32) for each in writer))
        self._hidden, self._outputs = Adam(self.writer[:3]), Adam(self.writer[3:])
        self._random = np.random.default_rng(0)

    def fit(self, episodes: list[Episode], rates: Floats) -> None:
        """Each step takes a few episodes that have the same number of players."""
        players = np.array([each.samples.targets.shape[1] for each in episodes])
        for rate in rates:
            count = self._random.choice(players)
            numbers = self._random.choice(np.flatnonzero(players == count), _TABLES_A_STEP)
            self._step([episodes[number] for number in numbers], _ROWS // count, float(rate))

    def _step(self, episodes: list[Episode], turns: int, rate: float) -> None:
        sizes = np.array([len(each.samples.gain) for each in episodes])
        chosen: Ints = self._random.integers(sizes[:, None], size=(len(episodes), turns))
        taken = (
            [field[rows] for field in each.samples]
            for each, rows in zip(episodes, chosen, strict=True)
        )
        samples = Samples(*map(np.stack, zip(*taken, strict=True)))
        traits = np.column_stack([each.traits for each in episodes])
        offers = np.stack([each.offers for each in episodes])
        *hidden, numbers = layers(self.writer, traits)
        strength, press, sway = general.networks_of(np.ascontiguousarray(numbers.T), offers)
        by_strength, by_sway = _strength_slopes(strength, sway, samples)
        slopes = [*by_strength, *_press_slopes(press, offers, samples), by_sway]
        by_number = np.hstack([each.reshape(len(episodes), -1) for each in slopes]).T
        by_writer = slopes_of(self.writer, traits, *hidden, by_number)
        self._hidden.step(by_writer[:3], 3 * rate)
        self._outputs.step(by_writer[3:], rate)


def _strength_slopes(network: Network, sway: Floats, samples: Samples) -> tuple[Network, Floats]:
    tables, _, players = samples.targets.shape
    features = samples.features[:, :, :-1].reshape(tables, -1, FEATURES).swapaxes(1, 2)
    first, second, strengths = layers(network, features)
    errors = shares_of(strengths.reshape(tables, -1, players), samples.gain, sway) - samples.targets
    by_sway, swayed = np.zeros_like(sway), min(players - 1, SWAYED)
    by_sway[:, :swayed] = (samples.gain[:, None] @ errors)[:, 0, :swayed]
    return slopes_of(network, features, first, second, errors.reshape(tables, 1, -1)), by_sway


def _press_slopes(network: Network, offers: Floats, samples: Samples) -> Network:
    features = samples.features[:, :, -1].swapaxes(1, 2)
    first, second, gains = layers(network, features)
    fresh = log_odds(samples.fresh.clip(1e-6, 1 - 1e-6))[:, None]
    errors = (1 + np.tanh((fresh + gains) / 2)) / 2 - samples.presses.swapaxes(1, 2)
    slopes, by_trait = slopes_of(network, features, first, second, errors), offers.swapaxes(1, 2)
    return slopes._replace(last=by_trait @ slopes.last, straight=by_trait @ slopes.straight)
