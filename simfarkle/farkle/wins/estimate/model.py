"""Everybody's chances between turns, as a formula with some 2,500 numbers in it.

Each player gets a *strength* from one small network, and chances go as e to the strength. A second
network says by how much pressing raises the mover's log-odds. Both read the same features.
"""

import math
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.parts import part
from simfarkle.farkle.model.game import House, is_opened
from simfarkle.farkle.wins.catching import Catching, catch_chance

FEATURES, HIDDEN = 19, 24
BEHIND = 1
"""The feature that says most, as a first guess at a strength is `-STEEPNESS` times it."""
STEEPNESS = 2.0
SWAYED = 3
"""How many players, from the mover on, a press may help."""
_FURTHEST_BEHIND = 8.0


class Network(NamedTuple):
    """Two hidden layers of x / (1 + |x|), and a straight path from the features to the outputs."""

    first: Floats
    second: Floats
    second_bias: Floats
    last: Floats
    straight: Floats


class Model(NamedTuple):
    mean_turn: float
    """In the house's units."""
    catching: Catching
    strength: Network
    press: Network
    sway: Floats
    """By player: what a press adds to their strength, for each unit of the mover's log-odds."""


def layers(network: Network, features: Floats) -> tuple[Floats, Floats, Floats]:
    """Both hidden layers and the outputs, from `[feature, case]`."""
    first = network.first @ features
    first /= 1 + np.abs(first)
    second = network.second @ first + network.second_bias[:, None]
    second /= 1 + np.abs(second)
    return first, second, network.last @ second + network.straight @ features


@part
def _distance(model: Model, units: float, head_start: float) -> float:
    """The root of the turns to go, in which the same gap is worth about the same all game long."""
    turns = units / model.mean_turn + 0.5 + head_start
    return math.sqrt(turns) if turns > 0.25 else 0.5 - math.log(1.25 - turns)


@part
def describe(
    house: House,
    model: Model,
    scores: Ints,
    streaks: Ints,
    place: int,
    offer: int,
    spare: Floats,
    out: Floats,
) -> None:
    """`[player, feature]`, flattened, for a game short of its final round; then the mover's again,
    with those of an offer of so many units. `spare` is `[2, player]`."""
    players, distance, share = len(scores), spare[0], spare[1]
    nearest, total, all_opened = np.inf, 0.0, True
    for player in range(players):
        distance[player] = _distance(model, house.target - scores[player], player / players)
        nearest, all_opened = (
            min(nearest, distance[player]),
            all_opened and is_opened(scores[player]),
        )
    for player in range(players):
        share[player] = math.exp(STEEPNESS * (nearest - distance[player]))
        total += share[player]
    field, still_open = nearest - math.log(total / players) / STEEPNESS, 1.0
    for player in range(players):
        own, finishes = (
            out[player * FEATURES :],
            catch_chance(model.catching, scores[player], house.target),
        )
        own[0], own[BEHIND] = 1.0, min(distance[player] - field, _FURTHEST_BEHIND)
        own[2], own[3], own[4] = share[player] / total, 2 / (1 + field), 2 / (1 + distance[player])
        own[5], own[6] = finishes, still_open
        own[7], own[8] = share[player - 1] / total, share[player + 1 - players] / total
        own[9], own[10], own[11] = player / (players - 1), player == 0, player == players - 1
        own[12], own[13] = not is_opened(scores[player]), not all_opened
        own[14] = streaks[player] / max(house.streak - 1, 1)
        own[15] = house.equal_turns * ((place + player) % players) / (players - 1)
        own[16] = own[17] = own[18] = 0.0
        still_open *= 1 - finishes
    own = out[players * FEATURES :]
    for feature in range(FEATURES):
        own[feature] = out[feature]
    own[16] = distance[0] - _distance(model, house.target - scores[0] - offer, 0.0)
    own[17] = 2 * offer / (offer + model.mean_turn)
    own[18] = catch_chance(model.catching, scores[0] + offer, house.target)
