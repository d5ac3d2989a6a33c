"""What each ending of a turn is worth to the mover, by the model.

The networks are asked only at a few *knots*, closest at low totals and near the target, and the
chances between them are joined by straight lines. The steps here serve NumPy and kernels alike.
"""

import math
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.parts import part
from simfarkle.farkle.model.game import House, end_turn
from simfarkle.farkle.model.graph import BANK, FARKLE, NO_OFFER, STOP, Edges
from simfarkle.farkle.model.states import States, mover_of
from simfarkle.farkle.wins.catching import value_finish, value_last_turn
from simfarkle.farkle.wins.estimate.model import FEATURES, SWAYED, Model, describe, layers
from simfarkle.farkle.wins.value_function import FARKLED, STOPPED, TerminalValues

KNOTS_AT_ONCE = 16
_MOST_KNOTS, _SCORELESS = 160, 2
_SPACING = 0.45
"""Of a knot's distance from zero or the target; so that one block of them nearly always does."""
_JAGGED = 24
"""Within so many levels of an exact target, each has a worth of its own."""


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
    if states.last_turns[game]:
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
        describe(house, model, work.scores, work.streaks, mover.place + 1, offer, work.spare, out)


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
        if after.last_turns or after.over:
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
