"""Tunes the weights of `strong` from nothing: `python -m scripts.tune_golf`.

This is TD(λ) on the layouts that `strong` leaves at the end of its turns. Each round plays some
holes, under the default rules and under random house rules, against itself and the simple
policies, and then moves the network towards what followed.
"""

import collections
import json

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Bools
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.optimizers import Adam
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.progress import progress
from simfarkle.core.run.jobs import Bits, seed_key
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.hole import (
    Holes,
    deal_hole,
    make_move,
    new_holes,
    next_answer,
    penalty_of,
)
from simfarkle.golf.model.table import NOBODY, OVER
from simfarkle.golf.policies.built_in import Expected, Policy, Strong, Threshold
from simfarkle.golf.policies.network import INPUTS, MEAN_SCORE, TOTAL, UNITS
from simfarkle.golf.policies.strong import (
    WEIGHTS_FILE,
    Weights,
    strong_mind,
)
from simfarkle.golf.policies.value import appraise, consider, survey
from simfarkle.golf.rules import FLIP_RULES, Rules

Samples = NDArray[np.float32]
"""A row for each turn: the network's inputs, then the output wanted."""

SEED = 20_000_003
ROUNDS = 400
_TABLES, _HOLES = 20, 120
_MAX_TURNS = 200
_REMEMBERED_ROUNDS, _STEPS, _BATCH = 8, 300, 512
_TRACE = 0.5
_FIRST_RATE, _LAST_RATE = 3e-3, 5e-5
_VALUES = [
    (1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 10, 10),
    (1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 0),
    (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 0),
    (1, 2, 3, 4, -5, 6, 7, 8, 9, 10, 11, 12, 0),
    (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13),
    (1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 20, 0),
]


@kernel
def _watch(holes: Holes, minds: Holes, learns: Bools, key: Bits, samples: Samples) -> int:
    """Play `_HOLES` holes, fill in samples, and return how many."""
    hole, mind = holes[0], minds[0]
    table, shared, own = hole.table, mind.network.shared_inputs, mind.network.own_inputs[0]
    movers, values = np.empty(_MAX_TURNS, np.int64), np.empty(_MAX_TURNS)
    returns = np.empty(table.players)
    rows = np.empty(_MAX_TURNS, np.int64)
    count = 0
    for trial in range(_HOLES):
        deal_hole(hole, trial_stream(key, trial), np.int64(0), trial % table.players)  # type: ignore[arg-type]
        while table.question != OVER:
            turn, player = table.turns, table.player
            make_move(hole, next_answer(hole))
            movers[turn], rows[turn] = player, -1
            if table.turns > turn and learns[player]:
                survey(table, mind, player)
                consider(table, mind, table.card)
                certain = np.float32(mind.values[0])
                appraise(mind)
                values[turn] = mind.values[0]
                if mind.estimated[0]:
                    for index in range(INPUTS):
                        samples[count, index] = shared[index] + own[index]
                    samples[count, INPUTS], rows[turn] = -certain / mind.spread, count
                    count += 1
        # The last face-down cards count at their mean, which takes noise out of the targets.
        for player in range(table.players):
            survey(table, mind, player)
            consider(table, mind, table.card)
            appraise(mind)
            returns[player] = (own[TOTAL] + 1 - shared[MEAN_SCORE]) * 2 * mind.spread
            if table.first_out != NOBODY:
                share = 1.0 if player == table.first_out else -1 / (table.players - 1)
                returns[player] += share * penalty_of(hole, table.first_out)
        for turn in range(table.turns - 1, -1, -1):
            player = movers[turn]
            if rows[turn] >= 0:
                samples[rows[turn], INPUTS] += returns[player] / mind.spread
            if learns[player]:
                returns[player] += (1 - _TRACE) * (values[turn] - returns[player])
    return count


class Learner(Strong):
    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        return strong_mind(rules, self._weights)


def _some_rules(random: np.random.Generator) -> Rules:
    rules = Rules(max_turns=_MAX_TURNS)
    if random.random() < 0.5:
        rules = Rules.load(
            rules,
            players=random.choice([2, 2, 2, 3, 3, 4, 4, 5, 6]),
            decks=random.choice([1, 1, 2]),
            values=_VALUES[max(int(random.integers(-3, len(_VALUES))), 0)],
            pair_of_twos=random.choice([0, 0, -4]),
            flip_on_discard=FLIP_RULES[random.choice([0, 0, 0, 1, 2])],
            final_turn=random.random() < 0.75,
        )
    if random.random() < 0.5:
        jokers = random.choice([0, 0, 0, 2, 4])
        rules = Rules.load(
            rules,
            jokers=jokers,
            joker_value=random.choice([-2, -5]) if jokers else -2,
            turn_up=random.choice([0, 1, 2, 2, 2, 2]),
            flip_as_turn=random.random() < 0.4,
            going_out_penalty=random.choice([0, 0, 0, 0, 5, 10, 10, 20]),
        )
    return rules


def _play_table(weights: Weights, rules: Rules, random: np.random.Generator) -> Samples:
    learner = Learner(weights)
    rivals: list[Policy] = [learner, Expected(), Threshold(4)]
    others = random.choice(len(rivals), rules.players - 1, p=[0.65, 0.3, 0.05])
    lineup = Lineup([learner, *(rivals[rival] for rival in others)], rules)
    holes, learns = new_holes(rules), np.array([True, *(others == 0)])
    samples = np.empty((_HOLES * _MAX_TURNS, INPUTS + 1), np.float32)
    key = seed_key(int(random.integers(2**53, 2**63)))  # above any seed that is drawn for a user
    with lineup.seated(holes[0]["seats"]):
        return samples[: _watch(holes, lineup.minds[0].copy(), learns, key, samples)].copy()


def _gradients(weights: Weights, batch: Samples) -> list[Samples]:
    inputs, wanted = batch[:, :INPUTS], batch[:, INPUTS]
    units = np.maximum(inputs @ weights["input_weights"], 0)
    errors = (units @ weights["output_weights"] - wanted) / len(batch)
    through = np.outer(errors, weights["output_weights"]) * (units > 0)
    return [inputs.T @ through, errors @ units]


def tune(rounds: int = ROUNDS, seed: int = SEED) -> Weights:
    random = np.random.default_rng(seed)
    inputs = random.normal(0, INPUTS**-0.5, (INPUTS, UNITS)).astype(np.float32)
    weights = {"input_weights": inputs, "output_weights": np.zeros(UNITS, np.float32)}
    adam = Adam(list(weights.values()))
    recent: collections.deque[Samples] = collections.deque(maxlen=_REMEMBERED_ROUNDS * _TABLES)
    with progress("Tuning strong", rounds) as advance:
        for rate in np.linspace(_FIRST_RATE, _LAST_RATE, rounds).tolist():
            recent.extend(_play_table(weights, _some_rules(random), random) for _ in range(_TABLES))
            samples = np.concatenate(recent)
            for picks in random.integers(len(samples), size=(_STEPS, _BATCH)):
                adam.step(_gradients(weights, samples[picks]), rate)
            advance(1)
    return weights


def as_json(weights: Weights) -> str:
    rounded = {name: array.astype(float).round(4).tolist() for name, array in weights.items()}
    return json.dumps(rounded).replace("], ", "],\n") + "\n"


if __name__ == "__main__":
    WEIGHTS_FILE.write_text(as_json(tune()), "utf-8")
