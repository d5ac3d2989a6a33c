"""Moving the model's networks towards what play has shown."""

import numpy as np

from simfarkle.core.adam import Adam
from simfarkle.core.arrays import Floats
from simfarkle.farkle.wins.estimate.model import FEATURES, HIDDEN, SWAYED, Model, Network, layers
from simfarkle.farkle.wins.estimate.self_play import Samples, log_odds, shares_of

_ROWS = 768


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
        usable = np.flatnonzero(samples.states.last_turns == 0)
        for rate in rates:
            chosen = self._randoms[0].choice(usable, _ROWS // players)
            features, gain = (
                samples.features[chosen, :-1].reshape(-1, FEATURES).T,
                samples.gain[chosen],
            )
            first, second, strengths = layers(network, features)
            errors = shares_of(strengths.reshape(-1, players), gain, sway) - samples.targets[chosen]
            by_sway = np.zeros(SWAYED)
            by_sway[: players - 1] = (gain @ errors)[: min(players - 1, SWAYED)]
            slopes = _slopes(network, features, first, second, errors.reshape(1, -1))
            self._strength.step([*slopes, by_sway], rate)

    def _fit_presses(self, samples: Samples, rates: Floats) -> None:
        network, usable = self._model.press, np.flatnonzero(samples.states.last_turns == 0)
        for rate in rates if len(network.last) else ():
            chosen = self._randoms[1].choice(usable, _ROWS // 2)
            features = samples.features[chosen, -1].T
            first, second, gains = layers(network, features)
            chances = (1 + np.tanh((log_odds(samples.fresh[chosen]) + gains) / 2)) / 2
            errors = chances - samples.presses[chosen].T
            self._press.step(_slopes(network, features, first, second, errors), rate)
