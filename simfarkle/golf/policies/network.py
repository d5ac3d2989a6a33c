"""The network of `strong`, which estimates the rest of a hole after a turn.

The shared inputs describe the rules, the match and the other players. Once a turn, they set each
unit's bias and output weight. The own inputs describe one ending of the turn, and feed the units.
"""

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import add, add_scaled, add_up, larger, of_width, times

UNITS, CONTEXT = 64, 32
MOST_BLIND = 4

# The own inputs. A known card is cancelled, or one card from it (which would replace an unknown or
# a known one), or farther. Each of those three kinds has a run of inputs.
COUNT, VALUE, HOPE, PAIR_CHANCE, PAIR_HOPE, A_KIND = range(6)
BY_UNKNOWN, BY_KNOWN, FARTHER = 0, A_KIND, 2 * A_KIND
CANCELLED, SCORE, MARGIN, WORST, BEST_PAIR_HOPE, MORE_BLIND, OUT = range(15, 22)
GIFT, GIFT_TURNS, LATER_GIFTS, OFFERED_PAIRS, RISK, RISK_NOW = range(22, 28)
BEHIND, BEHIND_BLIND, BEHIND_WORST, BEHIND_OUT, OWN_BLIND = range(28, 33)
OWN_INPUTS = OWN_BLIND + MOST_BLIND + 1

# The shared inputs. Three rivals have a run each, which starts with their count of blind cards.
THEIR_SCORE, THEIR_HOPE, THEIR_KEPT, THEIR_WEIGHT, THEIR_PACE, THEIR_EXIT, A_RIVAL = range(5, 12)
NEXT, PREVIOUS, NEAREST_OUT = 0, A_RIVAL, 2 * A_RIVAL
MEAN_SCORE, MEAN_HOPE, MEAN_BLIND, MEAN_KEPT, MEAN_CARD, LOW_CARDS, ROUNDS = range(33, 40)
URGENCY, STANDING, RULES = range(40, 43)
SHARED_INPUTS = RULES + 20

WEIGHTS = {
    "own_weights": (OWN_INPUTS, UNITS),
    "bias_weights": (CONTEXT, UNITS),
    "gate_weights": (CONTEXT, UNITS),
    "context_weights": (SHARED_INPUTS, CONTEXT),
}
NETWORK = np.dtype(
    [
        *((name, np.float32, shape) for name, shape in WEIGHTS.items()),
        ("context", np.float32, (1, CONTEXT)),
        ("biases", np.float32, (1, UNITS)),
        ("gates", np.float32, (1, UNITS)),
        ("own", np.float32, OWN_INPUTS),
        ("shared", np.float32, SHARED_INPUTS),
    ],
    align=True,
)

_load, _store, _spread = of_width(UNITS, single=True)
_load_context, _store_context, _spread_context = of_width(CONTEXT, single=True)


@kernel(_nrt=False)
def feed_shared(network: Record) -> None:
    context = nothing = _spread_context(0)
    for index in range(SHARED_INPUTS):
        weights = _load_context(network.context_weights, index)
        context = add_scaled(context, network.shared[index], weights)
    _store_context(network.context, 0, larger(context, nothing))
    biases = gates = _spread(0)
    for index in range(CONTEXT):
        signal = network.context[0, index]
        biases = add_scaled(biases, signal, _load(network.bias_weights, index))
        gates = add_scaled(gates, signal, _load(network.gate_weights, index))
    _store(network.biases, 0, biases)
    _store(network.gates, 0, gates)


@inline
def feed_own(network: Record, blind: int) -> float:
    """What the rest of the hole adds to the margin, in spreads."""
    own, weights = network.own, network.own_weights
    # Two sums side by side take no longer than one.
    units, more = _load(network.biases, 0), _load(weights, OWN_BLIND + min(blind, MOST_BLIND))
    for index in range(0, OWN_BLIND, 2):
        units = add_scaled(units, own[index], _load(weights, index))
        more = add_scaled(more, own[index + 1], _load(weights, index + 1))
    units = larger(add(units, more), _spread(0))
    return add_up(times(units, _load(network.gates, 0)))  # type: ignore[no-any-return]
