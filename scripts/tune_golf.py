"""Tunes the weights of `strong` from nothing: `python -m scripts.tune_golf`.

This is TD(λ) on the layouts that `strong` leaves at the end of its turns. Each round plays some
holes, under the presets and under random house rules, against itself and the simple policies, and
then moves the network towards what followed. Each hole is from some match, early or late, close
or not, and what counts is the chance that it leaves.
"""

import collections
import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scripts.adam import Adam
from simfarkle import SimfarkleError
from simfarkle.core.arrays import Bools, Ints, Record
from simfarkle.core.jit.bits import count_bits
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import aligned_copy
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.progress import progress
from simfarkle.core.run.jobs import Bits, seed_key
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.keys import FLIP_RULES, slot_count
from simfarkle.golf.model.hole import (
    Holes,
    deal_hole,
    look_as,
    make_move,
    new_holes,
    next_answer,
    penalty_of,
)
from simfarkle.golf.model.table import OVER
from simfarkle.golf.policies import network as net
from simfarkle.golf.policies.built_in import Expected, Policy, Random, Strong, Threshold
from simfarkle.golf.policies.prices import count_unseen, price_layout
from simfarkle.golf.policies.strong import WEIGHTS_FILE, as_it_lies
from simfarkle.golf.policies.survey import (
    HOLE_VARIANCE,
    Weights,
    as_one_rival,
    seat_at,
    strong_mind,
    survey,
    weigh_rivals,
)
from simfarkle.golf.policies.value import LOGISTIC, losing_chance, precision_of
from simfarkle.golf.rules import Rules

Samples = NDArray[np.float32]
"""A row for each turn: the own inputs, the shared ones, the offset and slope that turn the output
into the log odds of losing, and the chance wanted."""

SEED = 20_000_003
ROUNDS = 800
ENDLESS = 1000
"""So many holes that to play for the match is to play for the margin."""
_TABLES, _TURNS = 30, 1200
_MAX_TURNS = 200
_REMEMBERED_ROUNDS, _STEPS, _BATCH = 16, 100, 1024
_TRACE = 0.4
_FIRST_RATE, _LAST_RATE = 3e-3, 3e-5
_HOLES_LEFT = (1, 1, 1, 2, 2, 3, 5, 8, ENDLESS, ENDLESS)
_OFFSET = net.OWN_INPUTS + net.SHARED_INPUTS
_SLOPE, _TARGET = _OFFSET + 1, _OFFSET + 2
_VALUES = [
    (1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 10, 10),
    (1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 0),
    (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 0),
    (1, 2, 3, 4, -5, 6, 7, 8, 9, 10, 11, 12, 0),
    (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13),
    (1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 20, 0),
]
_TURN = np.dtype([("player", np.int64), ("row", np.int64), ("value", np.float64)])


@inline
def _note_ending(hole: Record, mind: Record, player: int, sample: Samples) -> float:
    """Value the turn just ended as its player saw it, and copy the network's inputs."""
    table, mover = hole.table, hole.table.player
    look_as(hole, player)
    survey(table, mind)
    down = 0 if table.first_out == player else table.face_down[player]
    value = as_it_lies(table, mind, down, table.card)
    look_as(hole, mover)
    for index in range(net.OWN_INPUTS):
        sample[index] = mind.network.own[index]
    sample[net.OWN_BLIND + min(count_bits(table.blind[player]), net.MOST_BLIND)] = 1
    for index in range(net.SHARED_INPUTS):
        sample[net.OWN_INPUTS + index] = mind.network.shared[index]
    sample[_OFFSET] = (mind.certain - mind.lead) / mind.spread
    sample[_SLOPE] = LOGISTIC * mind.precision * mind.spread
    return value


@inline
def _final_chances(hole: Record, mind: Record, returns: Holes) -> None:
    """Of losing. Cards that nobody saw are left unknown, which takes noise out of the targets."""
    table = hole.table
    scores = np.empty(table.players)
    for player in range(table.players):
        look_as(hole, player)
        count_unseen(table, mind.scoring, mind.odds)
        price_layout(table, mind.scoring, mind.odds, table.shown[player], mind.prices)
        scores[player] = mind.prices.score + penalty_of(hole, player)
    for player in range(table.players):
        look_as(hole, player)
        for distance in range(table.players):
            rival, seat = mind.rivals[distance], seat_at(table, distance)
            rival.end = scores[seat]
            rival.variance = count_bits(table.blind[seat]) * mind.card_variance
        weigh_rivals(table, mind)
        as_one_rival(table, mind)
        precision = precision_of(mind, mind.rivals[0].variance)
        returns[player].value = losing_chance(mind, scores[player] - mind.their_end, precision)


@kernel
def _watch(
    holes: Holes,
    minds: Holes,
    learns: Bools,
    key: Bits,
    matches: Ints,
    turns: Holes,
    samples: Samples,
) -> int:
    """Play holes until there are `_TURNS` samples or more, and return how many.

    `matches` has a row for each: the holes left to play, and then the totals.
    """
    hole, table, mind = holes[0], holes[0].table, minds[0]
    returns, count = turns[_MAX_TURNS:], 0
    for trial in range(len(matches)):
        table.holes = matches[trial, 0]
        for player in range(table.players):
            table.totals[player] = matches[trial, 1 + player]
        deal_hole(hole, trial_stream(key, trial), np.int64(0), trial % table.players)  # type: ignore[arg-type]
        while table.question != OVER:
            number, player = table.turns, table.player
            make_move(hole, next_answer(hole))
            turn = turns[number]
            turn.player, turn.row = player, -1
            if table.turns > number and learns[player]:
                turn.value = _note_ending(hole, mind, player, samples[count])
                if mind.estimated:
                    turn.row, count = count, count + 1
        _final_chances(hole, mind, returns)
        for number in range(table.turns - 1, -1, -1):
            turn = turns[number]
            if turn.row >= 0:
                later = returns[turn.player]
                samples[turn.row, _TARGET] = later.value
                later.value += (1 - _TRACE) * (turn.value - later.value)
        if count >= _TURNS:
            break
    return count


class Learner(Strong):
    """`strong` with other weights."""

    def __init__(self, weights: Weights, by: str = "match") -> None:
        super().__init__(by=by)
        self._weights = weights

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        return strong_mind(rules, self._weights, self._by == "match")


class Lesson(NamedTuple):
    rules: Rules
    field: Sequence[Policy]
    """The first learns, and so does the same object in any other seat."""
    holes_left: Sequence[int]


def _house_rules(random: np.random.Generator) -> dict[str, Any]:
    """Each group of keys changes now and then."""
    rows, columns = [(2, 2), (2, 3), (2, 4), (2, 5), (2, 6), (3, 2), (3, 3), (3, 4)][
        random.integers(8)
    ]
    changes: list[tuple[float, dict[str, Any]]] = [
        (0.6, {"players": random.choice([2, 2, 2, 4, 4, 5, 6])}),
        (0.25, {"decks": random.choice([1, 2, 2, 4])}),
        (0.3, {"values": _VALUES[random.integers(len(_VALUES))]}),
        (0.15, {"pair_of_twos": -4}),
        (0.2, {"jokers": random.choice([2, 4]), "joker_value": random.choice([-2, -5])}),
        (0.2, {"rows": rows, "columns": columns, "decks": 2, "turn_up_slots": "chosen"}),
        (0.25, {"turn_up": random.integers(4), "turn_up_slots": "chosen"}),
        (0.25, {"cancel": random.choice(["columns", "lines", "lines", "anywhere", "none"])}),
        (0.05, {"matched_columns": (-10, -15, -20)}),
        (0.3, {"flip_on_discard": random.choice(FLIP_RULES)}),
        (0.15, {"flip_as_turn": True}),
        (0.1, {"replace": "face-down"}),
        (0.2, {"final_turn": False}),
        (0.2, {"knock": True, "peek": random.random() < 0.5}),
        (0.25, {"going_out_penalty": random.choice(["5", "10", "10", "20", "double", "double"])}),
    ]
    return {
        key: str(value) if isinstance(value, np.generic) else value
        for chance, keys in changes
        if random.random() < chance
        for key, value in keys.items()
    }


def _some_rules(random: np.random.Generator) -> Rules:
    preset = str(random.choice(Rules.PRESETS, p=[0.6, 0.1, 0.1, 0.1, 0.1]))
    while True:
        keys = _house_rules(random) if random.random() < 0.45 else {}
        try:
            return Rules._load_stored(preset, keys | {"max_turns": _MAX_TURNS})
        except SimfarkleError:
            continue


def any_table(weights: Weights, random: np.random.Generator) -> Lesson:
    rules, kinds = _some_rules(random), [Learner(weights), Expected(), Threshold(), Random()]
    mixes = [(1, 0, 0, 0), (0, 1, 0, 0), (0.5, 0.3, 0.17, 0.03), (0, 0, 0, 1)]
    mix = mixes[random.choice(len(mixes), p=[0.39, 0.44, 0.16, 0.01])]
    others = random.choice(len(kinds), rules.players - 1, p=mix)
    # A short match against random play is won anyhow, and would teach nothing. More such tables
    # would teach play by the hole to take every unlucky rival for a random one.
    holes_left = (ENDLESS,) if mix == mixes[-1] else _HOLES_LEFT
    return Lesson(rules, [kinds[0], *(kinds[other] for other in others)], holes_left)


def _play(lesson: Lesson, seed: int) -> Samples:
    rules, field, holes_left = lesson
    lineup, holes = Lineup(field, rules), new_holes(rules)
    minds, learns = aligned_copy(lineup.minds[0]), np.array([each is field[0] for each in field])
    random = np.random.default_rng(seed)
    a_hole = HOLE_VARIANCE * slot_count(rules) * minds["spread"][0] ** 2
    deviations = np.sqrt(a_hole * random.uniform(0, 6, (_TURNS, 1)))
    totals = (deviations * random.normal(size=(_TURNS, rules.players))).round().astype(np.int64)
    matches = np.column_stack([random.choice(holes_left, _TURNS), totals])
    turns = np.zeros(_MAX_TURNS + rules.players, _TURN)
    samples = np.empty((_TURNS + _MAX_TURNS, _TARGET + 1), np.float32)
    with lineup.seated(holes[0]["seats"]):
        return samples[: _watch(holes, minds, learns, seed_key(seed), matches, turns, samples)]


def forward(weights: Weights, own: Samples, shared: Samples) -> tuple[Samples, ...]:
    """The output; then the context, the units and their gates."""
    context = np.maximum(shared @ weights["context_weights"], 0)
    units = np.maximum(own @ weights["own_weights"] + context @ weights["bias_weights"], 0)
    gates = context @ weights["gate_weights"]
    return np.einsum("ij,ij->i", units, gates), context, units, gates


def _gradients(weights: Weights, batch: Samples) -> list[Samples]:
    """Of the cross-entropy, scaled so that a point counts the same early in a match and late."""
    own, shared, slope = (
        batch[:, : net.OWN_INPUTS],
        batch[:, net.OWN_INPUTS : _OFFSET],
        batch[:, _SLOPE],
    )
    rest, context, units, gates = forward(weights, own, shared)
    losing = (1 + np.tanh((batch[:, _OFFSET] + rest) * slope / 2)) / 2
    error = ((losing - batch[:, _TARGET]) / slope)[:, None]
    into_gates, into_units = error * units, error * gates * (units > 0)
    into_context = into_units @ weights["bias_weights"].T + into_gates @ weights["gate_weights"].T
    gradients = {
        "own_weights": own.T @ into_units,
        "bias_weights": context.T @ into_units,
        "gate_weights": context.T @ into_gates,
        "context_weights": shared.T @ (into_context * (context > 0)),
    }
    return [gradients[name] for name in weights]


def _untrained(random: np.random.Generator) -> Weights:
    weights = {
        name: random.normal(0, shape[0] ** -0.5, shape).astype(np.float32)
        for name, shape in net.WEIGHTS.items()
    }
    weights["gate_weights"][:] = 0
    return weights


def tune(
    rounds: int = ROUNDS,
    seed: int = SEED,
    start: Weights | None = None,
    first_rate: float = _FIRST_RATE,
    lesson: Callable[[Weights, np.random.Generator], Lesson] = any_table,
) -> Weights:
    """Each round is played while the network learns from those before it."""
    random = np.random.default_rng(seed)
    weights = {name: array.copy() for name, array in (start or _untrained(random)).items()}
    adam = Adam(list(weights.values()))
    recent: collections.deque[Samples] = collections.deque(maxlen=_REMEMBERED_ROUNDS * _TABLES)

    def start_round(players: ThreadPoolExecutor) -> Iterator[Samples]:
        frozen = {name: array.copy() for name, array in weights.items()}
        # These seeds are above any that is drawn for a user.
        seeds = random.integers(2**53, 2**63, _TABLES).tolist()
        return players.map(_play, [lesson(frozen, random) for _ in seeds], seeds)

    with progress("Tuning strong", rounds) as advance, ThreadPoolExecutor(2) as players:
        recent.extend(start_round(players))
        for rate in np.linspace(first_rate, _LAST_RATE, rounds).tolist():
            playing, samples = start_round(players), np.concatenate(recent)
            for picks in random.integers(len(samples), size=(_STEPS, _BATCH)):
                adam.step(_gradients(weights, samples[picks]), rate)
            recent.extend(playing)
            advance(1)
    return weights


def as_json(weights: Weights) -> str:
    rounded = {name: array.astype(float).round(4).tolist() for name, array in weights.items()}
    return json.dumps(rounded).replace("], ", "],\n") + "\n"


if __name__ == "__main__":
    WEIGHTS_FILE.write_text(as_json(tune()), "utf-8")
