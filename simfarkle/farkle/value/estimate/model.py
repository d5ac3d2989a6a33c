"""Everybody's chances between turns, as a formula with some 2,500 numbers in it.

Each player gets a *strength* from one small network, and chances go as e to the strength. A second
network says by how much pressing raises the mover's log-odds. Both read the same features.

The networks are asked only at a few *knots*, closest at low totals and near the target, and the
chances between them are joined by straight lines. The steps here serve NumPy and kernels alike.
"""

import math
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.graph import BANK, FARKLE, NO_OFFER, STOP, Edges
from simfarkle.farkle.model.state import (
    House,
    States,
    anyone_finished,
    end_turn,
    is_last_turn,
    is_opened,
    mover_of,
)
from simfarkle.farkle.value.value_function import (
    FARKLED,
    STOPPED,
    Catching,
    TerminalValues,
    catch_chance,
    value_finish,
    value_last_turn,
)

FEATURES, HIDDEN = 19, 24
BEHIND = 1
"""The feature that says most, as a first guess at a strength is `-STEEPNESS` times it."""
STEEPNESS = 2.0
SWAYED = 3
"""How many players, from the mover on, a press may help."""
_FURTHEST_BEHIND = 8.0
_IN_ROUNDS = 0.45
"""Makes a gap in a game of rounds worth about as much as the same gap on the way to a target."""

KNOTS_AT_ONCE = 16
_MOST_KNOTS, _SCORELESS = 160, 2
_SPACING = 0.45
"""Of a knot's distance from zero or the target; so that one block of them nearly always does."""
_JAGGED = 24
"""Within so many levels of an exact target, each has a worth of its own."""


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
    opening_turns: float
    """How many more turns a player needs for not being on the board yet."""
    catching: Catching
    strength: Network
    press: Network
    sway: Floats
    """By player: what a press adds to their strength, for each unit of the mover's log-odds."""


def layers(network: Network, features: Floats) -> tuple[Floats, Floats, Floats]:
    """Both hidden layers and the outputs, from `[feature, case]`."""
    first = network.first @ features
    first /= 1 + np.abs(first)
    second = network.second @ first + network.second_bias[..., None]
    second /= 1 + np.abs(second)
    return first, second, network.last @ second + network.straight @ features


@part
def _distance(house: House, model: Model, score: int, player: int, last_turns: int) -> float:
    """The root of the turns to go, in which the same gap is worth about the same all game long.

    Under `rounds`: less the mean final score, in the spread of the turns left.
    """
    gone = score / model.mean_turn - (0.0 if is_opened(score) else model.opening_turns)
    if house.rounds:
        final = gone + _turns_of(house, player, last_turns)
        return -_IN_ROUNDS * final / math.sqrt(last_turns / house.players)
    turns = house.target / model.mean_turn - gone + 0.5 + player / house.players
    return math.sqrt(turns) if turns > 0.25 else 0.5 - math.log(1.25 - turns)


@part
def _turns_of(house: House, player: int, last_turns: int) -> int:
    return (last_turns - player + house.players - 1) // house.players


@part
def describe(
    house: House,
    model: Model,
    scores: Ints,
    streaks: Ints,
    place: int,
    last_turns: int,
    offer: int,
    spare: Floats,
    out: Floats,
) -> None:
    """`[player, feature]`, flattened, for a game short of its final round; then the mover's again,
    with those of an offer of so many units. `spare` is `[2, player]`."""
    players, distance, share = len(scores), spare[0], spare[1]
    nearest, total, all_opened, best = np.inf, 0.0, True, house.floor
    for player in range(players):
        distance[player] = _distance(house, model, scores[player], player, last_turns)
        best = max(best, scores[player])
        nearest = min(nearest, distance[player])
        all_opened = all_opened and is_opened(scores[player])
    for player in range(players):
        share[player] = math.exp(STEEPNESS * (nearest - distance[player]))
        total += share[player]
    field, still_open = nearest - math.log(total / players) / STEEPNESS, 1.0
    goal = best if house.rounds else house.target
    for player in range(players):
        own, to_go = out[player * FEATURES :], (field, distance[player])
        if house.rounds:
            to_go = math.sqrt(last_turns / players), math.sqrt(_turns_of(house, player, last_turns))
        finishes = catch_chance(model.catching, scores[player], goal)
        own[0], own[BEHIND] = 1.0, min(distance[player] - field, _FURTHEST_BEHIND)
        own[2], own[3], own[4] = share[player] / total, 2 / (1 + to_go[0]), 2 / (1 + to_go[1])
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
    own[16] = distance[0] - _distance(house, model, scores[0] + offer, 0, last_turns)
    own[17] = 2 * offer / (offer + model.mean_turn)
    own[18] = catch_chance(model.catching, scores[0] + offer, goal)


class Work(NamedTuple):
    """Knots come in blocks, and `features` and `outputs` have a column for each of a block's."""

    knots: Ints
    """Levels. The first two stand for a farkle and a stop."""
    features: Floats
    outputs: Floats
    """The strengths by player, then the log-odds of each press."""
    chances: Floats
    """`[knot, 1 + offer]`: the mover's, if the next player starts fresh or presses."""
    scores: Ints
    streaks: Ints
    spare: Floats


def new_work(house: House, edges: Edges) -> Work:
    players, offers = house.players, len(edges.offer_phases)
    return Work(
        np.zeros(_MOST_KNOTS, np.int64),
        np.zeros(((players + 1) * FEATURES, KNOTS_AT_ONCE)),
        np.zeros((players + offers, KNOTS_AT_ONCE)),
        np.zeros((_MOST_KNOTS, 1 + offers)),
        np.zeros(players, np.int64),
        np.zeros(players, np.int64),
        np.zeros((2, players)),
    )


@part
def place_knots(house: House, model: Model, states: States, game: int, top: int, work: Work) -> int:
    """Returns how many. Banks that reach the target need none, and nor does a last turn."""
    if is_last_turn(house, states.last_turns[game]):
        return 0
    short = (house.target - 1 - states.scores[game, 0]) // house.step
    count, level, last = _SCORELESS, 1, min(top, short)
    while level <= last:
        work.knots[count], count = level, count + 1
        near = min(level, short - level)
        stride = max(int(_SPACING * (near + model.mean_turn / house.step / 2)), 1)
        if house.exact and short - level - stride < _JAGGED:
            stride = max(short - level - _JAGGED, 1)
        level = min(level + stride, max(last, level + 1))
    return count


@part
def describe_knots(
    house: House, model: Model, states: States, game: int, first: int, stop: int, work: Work
) -> None:
    mover, last = mover_of(states, game), house.players - 1
    for player in range(last):
        work.scores[player] = states.scores[game, player + 1]
        work.streaks[player] = states.streaks[game, player + 1]
    for knot in range(first, stop):
        ending = BANK if knot >= _SCORELESS else FARKLE if knot == FARKLED else STOP
        after = end_turn(house, mover, ending, work.knots[knot])
        work.scores[last], work.streaks[last] = after.score, after.streak
        offer, out = work.knots[knot] * house.step, work.features[:, knot - first]
        place, left = mover.place + 1, after.last_turns
        describe(house, model, work.scores, work.streaks, place, left, offer, work.spare, out)


@part
def weigh_knots(model: Model, first: int, stop: int, work: Work) -> None:
    """From the outputs, in which the mover has become the last player."""
    players, odds = len(work.scores), work.spare[0]
    for knot in range(first, stop):
        outputs, total = work.outputs[:, knot - first], 1.0
        for player in range(players - 1):
            odds[player] = math.exp(outputs[player] - outputs[players - 1])
            total += odds[player]
        work.chances[knot, 0] = 1 / total
        for offer in range(len(outputs) - players):
            pressed, gain = total, min(outputs[players + offer], 30.0)
            for player in range(min(players - 1, SWAYED)):
                pressed += odds[player] * (math.exp(gain * model.sway[player]) - 1)
            work.chances[knot, 1 + offer] = 1 / pressed


@part
def fill_endings(
    house: House,
    edges: Edges,
    model: Model,
    states: States,
    game: int,
    knots: int,
    work: Work,
    terminal: TerminalValues,
) -> None:
    mover, scores, chances = mover_of(states, game), states.scores[game], work.chances
    if not knots:
        value_last_turn(house, edges, model.catching, states, game, terminal)
        return
    for place in (FARKLED, STOPPED):
        terminal.scoreless[game, place] = chances[place, 0]
    knot = _SCORELESS
    for level in range(terminal.tops[game] + 1):
        after, out = end_turn(house, mover, BANK, max(level, 1)), terminal.bank[game, level]
        if anyone_finished(house, after.last_turns) or after.over:
            value_finish(house, edges, model.catching, scores, after, level, out)
            continue
        knot += level > work.knots[knot]
        low = max(knot - 1, _SCORELESS)
        share = (work.knots[knot] - level) / max(work.knots[knot] - work.knots[low], 1)
        fresh = chances[knot, 0] + share * (chances[low, 0] - chances[knot, 0])
        for phase in range(len(out)):
            column, out[phase] = 1 + edges.phases[phase]["offer"], fresh
            if after.may_press and column != 1 + NO_OFFER:
                high = chances[knot, column]
                out[phase] = min(fresh, high + share * (chances[low, column] - high))


def value_turns(
    house: House, edges: Edges, model: Model, states: States, terminal: TerminalValues
) -> None:
    """With no need of Numba, which keeps advice quick."""
    work, players = new_work(house, edges), house.players
    for game in range(len(terminal.tops)):
        knots = place_knots(house, model, states, game, terminal.tops[game], work)
        for first in range(0, knots, KNOTS_AT_ONCE):
            stop = min(first + KNOTS_AT_ONCE, knots)
            describe_knots(house, model, states, game, first, stop, work)
            *each, offer = np.split(work.features, players + 1)
            work.outputs[:players] = [layers(model.strength, features)[-1][0] for features in each]
            work.outputs[players:] = layers(model.press, offer)[-1]
            weigh_knots(model, first, stop, work)
        fill_endings(house, edges, model, states, game, knots, work, terminal)
