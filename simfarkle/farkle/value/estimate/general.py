"""One model for any rules and any table.

A third network reads some *traits* of the rules, which one turn's solution gives, and writes the
numbers of the model's two. `scripts/estimate` fitted it, by self-play under random rules.
"""

import functools
import hashlib
import math
from pathlib import Path

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.farkle.model.graph import NEVER, turn_graph
from simfarkle.farkle.model.state import House, house_of
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.value.estimate.model import FEATURES, HIDDEN, SWAYED, Model, Network, layers
from simfarkle.farkle.value.value_function import Catching, catch_chance

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
OFFER_TRAITS = 5


def _shapes(outputs: int) -> list[tuple[int, ...]]:
    hidden = [(HIDDEN, FEATURES), (HIDDEN, HIDDEN), (HIDDEN,)]
    return [*hidden, (outputs, HIDDEN), (outputs, FEATURES)]


SHAPES = [*_shapes(1), *_shapes(OFFER_TRAITS), (SWAYED,)]
"""Of what is written: the strengths' network, the presses' by an offer's traits, and the sway."""


@functools.cache
def fitted_writer() -> Network:
    with np.load(WEIGHTS_FILE) as stored:
        return Network(*(stored[field].astype(float) for field in Network._fields))


@functools.cache
def weights_digest() -> str:
    return hashlib.sha256(WEIGHTS_FILE.read_bytes()).hexdigest()


def mean_turn_of(rules: Rules) -> float:
    """In the house's units."""
    return max(solve_turn(rules).expected / house_of(rules, 2).unit, 0.1)


def opening_turns_of(rules: Rules, catching: Catching) -> float:
    """What a turn off the board loses, in mean turns, for as many turns as it takes to get on."""
    unopened = solve_turn(rules, opened=False).expected / house_of(rules, 2).unit
    return (1 - unopened / mean_turn_of(rules)) / max(catch_chance(catching, 0, 1), 0.02)


def _share(amount: float) -> float:
    """From 0 towards 1, and a half at 1."""
    return amount / (1 + amount)


def offer_traits(rules: Rules) -> Floats:
    """`[offer, trait]`: from what a press of about a mean turn scores, and each further point."""
    graph, mean = turn_graph(rules), mean_turn_of(rules) * house_of(rules, 2).unit
    level = math.ceil(mean / graph.bank_step) * graph.period
    rolls = solve_turn(rules, total=2 * level * graph.step).roll[:, graph.edges.offer_phases]
    worth = np.minimum(rolls[level] / mean, 4) - 1
    kept = np.minimum((rolls[2 * level] - rolls[level]) / (level * graph.step), 1.5) - 0.6
    return np.column_stack([np.ones(len(kept)), worth, 2 * kept, 2 * worth * kept, 4 * kept**2])


def _streak_traits(house: House, mean: float, farkle: float, turns: float) -> list[float]:
    if not house.streak:
        return [0.0] * 6
    risk, takes_all = farkle**house.streak, house.penalty == NEVER
    cost = turns / 2 if takes_all else house.penalty / mean
    sizes = [_share(cost), _share(4 * risk * cost), _share(-house.floor / mean)]
    return [1 / house.streak, math.sqrt(risk), takes_all, *sizes]


def rule_traits(rules: Rules, house: House, catching: Catching) -> Floats:
    """Each is about 0 to 1, so that rules past those of the fitting are like the nearest."""
    graph, mean, offers = turn_graph(rules), mean_turn_of(rules), offer_traits(rules)
    turns = house.rounds or house.target / mean
    gaining = [catch_chance(catching, 1, 1 + math.ceil(n * mean)) for n in (0.01, 0.5, 1, 2, 4, 8)]
    opening = catch_chance(catching, 0, math.ceil(mean / 2)) / max(gaining[1], 1e-3)
    table = [3 / house.players - 0.7, house.players == 2, house.players == 3, house.players == 4]
    length = [1 / (1 + turns / 3), 2 / (1 + turns / 12) - 0.8, house.rounds > 0]
    turn = [
        *(2 * chance - 1 for chance in gaining[:2]),
        *(
            3 * math.sqrt(chance) - usual
            for chance, usual in zip(gaining[2:], (1.7, 1.1, 0.6, 0.2), strict=True)
        ),
        1 - opening,
        rules.opening > 0,
        _share(abs(opening_turns_of(rules, catching)) / math.sqrt(turns)),
        _share(4 * graph.bank_step / house.unit / mean),
        _share(10 * turns * catching.fresh[1, -1]),
    ]
    press = [0.0] * 5
    if len(offers):
        worth = offers[: rules.dice - 1, 1]
        press = [1, worth.mean(), rules.press_hot_dice, house.press_unopened, house.press_own]
    end = [house.last_turns > 0, house.equal_turns, house.exact]
    streak = _streak_traits(house, mean, 1 - gaining[1], turns)
    return np.array([1, *table, *length, *turn, *press, *end, *streak], float)


def unpacked(numbers: Floats) -> list[Floats]:
    """From `[..., number]` to the arrays of `SHAPES`."""
    ends = np.cumsum([math.prod(shape) for shape in SHAPES])
    pieces = zip(np.split(numbers, ends[:-1], axis=-1), SHAPES, strict=True)
    return [piece.reshape(*numbers.shape[:-1], *shape) for piece, shape in pieces]


def networks_of(numbers: Floats, offers: Floats) -> tuple[Network, Network, Floats]:
    """The strengths', the presses' and the sway."""
    *arrays, sway = unpacked(numbers)
    strength, press = Network(*arrays[:5]), Network(*arrays[5:])
    return (
        strength,
        press._replace(last=offers @ press.last, straight=offers @ press.straight),
        sway,
    )


def model_for(rules: Rules, players: int, catching: Catching, writer: Network) -> Model:
    traits = rule_traits(rules, house_of(rules, players), catching)
    numbers = layers(writer, traits[:, None])[-1][:, 0]
    strength, press, sway = networks_of(numbers, offer_traits(rules))
    opening_turns = opening_turns_of(rules, catching)
    return Model(mean_turn_of(rules), opening_turns, catching, strength, press, sway)
