"""The model, compiled: for play."""

from simfarkle.core.arrays import Floats
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.lanes import add_scaled, aligned_rows, of_width, squash
from simfarkle.core.jit.parts import part, separate_part
from simfarkle.farkle.model.graph import Edges
from simfarkle.farkle.model.state import House, States
from simfarkle.farkle.value.estimate.model import (
    FEATURES,
    HIDDEN,
    KNOTS_AT_ONCE,
    Model,
    Network,
    Work,
    describe_knots,
    fill_endings,
    new_work,
    place_knots,
    weigh_knots,
)
from simfarkle.farkle.value.value_function import TerminalValues

load, store, spread = of_width(KNOTS_AT_ONCE)


def value_turns(
    house: House, edges: Edges, model: Model, states: States, terminal: TerminalValues
) -> None:
    """As `model.value_turns`."""
    work, hidden = new_work(house, edges), aligned_rows(2 * HIDDEN, KNOTS_AT_ONCE)
    work = work._replace(features=aligned_rows(*work.features.shape))
    _value_turns(house, edges, model, states, terminal, work, hidden)


@part
def _layer(weights: Floats, bias: Floats, biased: bool, inputs: Floats, out: Floats) -> None:
    """Four rows at a time, so that no sum waits for the one before."""
    for row in range(0, HIDDEN, 4):
        a, b = spread(bias[row] * biased), spread(bias[row + 1] * biased)
        c, d = spread(bias[row + 2] * biased), spread(bias[row + 3] * biased)
        for column in range(len(inputs)):
            each = load(inputs, column)
            a = add_scaled(a, weights[row, column], each)
            b = add_scaled(b, weights[row + 1, column], each)
            c = add_scaled(c, weights[row + 2, column], each)
            d = add_scaled(d, weights[row + 3, column], each)
        store(out, row, squash(a))
        store(out, row + 1, squash(b))
        store(out, row + 2, squash(c))
        store(out, row + 3, squash(d))


@separate_part
def _run(network: Network, features: Floats, hidden: Floats, out: Floats) -> None:
    """As `layers`."""
    first, second = hidden[:HIDDEN], hidden[HIDDEN:]
    _layer(network.first, network.second_bias, False, features, first)
    _layer(network.second, network.second_bias, True, first, second)
    for row in range(len(network.last)):
        total = spread(0.0)
        for column in range(HIDDEN):
            total = add_scaled(total, network.last[row, column], load(second, column))
        for column in range(FEATURES):
            total = add_scaled(total, network.straight[row, column], load(features, column))
        store(out, row, total)


@kernel(_nrt=False)
def _value_turns(
    house: House,
    edges: Edges,
    model: Model,
    states: States,
    terminal: TerminalValues,
    work: Work,
    hidden: Floats,
) -> None:
    for game in range(len(terminal.tops)):
        knots = place_knots(house, model, states, game, terminal.tops[game], work)
        for first in range(0, knots, KNOTS_AT_ONCE):
            stop = min(first + KNOTS_AT_ONCE, knots)
            describe_knots(house, model, states, game, first, stop, work)
            for player in range(house.players + (len(edges.offer_phases) > 0)):
                features = work.features[player * FEATURES : (player + 1) * FEATURES]
                network = model.strength if player < house.players else model.press
                _run(network, features, hidden, work.outputs[player:])
            weigh_knots(model, first, stop, work)
        fill_endings(house, edges, model, states, game, knots, work, terminal)
