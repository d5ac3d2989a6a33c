"""The card's few numbers, fitted to the rules in force.

`strong` plays some holes, and values every move of every turn. The card takes the whole numbers
whose moves lose least against those values, which is far less noisy than comparing scores.
"""

import hashlib
import itertools

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.policies.lineups import Lineup
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Arrays, cached
from simfarkle.core.run.seeds import Bits, seed_key
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.hole import Holes, deal_hole, make_move, new_holes, next_answer
from simfarkle.golf.model.scoring import SLOTS
from simfarkle.golf.model.table import (
    BY_RANK,
    BY_SLOT,
    FLIP,
    NO_SLOT,
    OVER,
    TABLE,
    TAKE,
    TURN_UP,
    partner,
)
from simfarkle.golf.policies.built_in import Strong
from simfarkle.golf.policies.card_player import (
    BONUSES,
    CARD_MIND,
    HABITS,
    NUMBERS,
    best_saving,
    keeps,
    takes,
)
from simfarkle.golf.policies.outlook import survey
from simfarkle.golf.policies.strong import WEIGHTS_FILE, weigh_moves
from simfarkle.golf.rules import Rules

_VERSION = 3
_SEED = 2**53  # above any seed that is drawn for a user
_TURNS = 4_000


@kernel
def _watch(
    holes: Holes, minds: Holes, key: Bits, tables: Holes, moves: Floats, votes: Ints
) -> None:
    """Fill `tables` with the starts of turns and `moves` with their values, and vote on habits."""
    hole, mind = holes[0], minds[0]
    table = hole.table
    trial = count = 0
    while count < len(tables):
        deal_hole(hole, trial_stream(key, trial), np.int64(0), np.int64(0))  # type: ignore[arg-type]
        trial += 1
        while table.question != OVER and count < len(tables):
            answer, down = next_answer(hole), table.face_down[table.player]
            if table.question == TURN_UP and down < SLOTS:
                votes[0] += 1 if answer == partner(1) else -1
            elif table.question == FLIP and down > 1:
                votes[1] += 1 if answer != NO_SLOT else -1
            elif table.question == TAKE:
                survey(table, mind, table.player)
                weigh_moves(table, mind, np.int64(1), np.int64(BY_RANK - 1))  # type: ignore[arg-type]
                tables[count] = table
                for card in range(1, BY_RANK):
                    for slot in range(BY_SLOT):
                        moves[count, card, slot] = mind.moves[card, slot]
                count += 1
            make_move(hole, answer)


@kernel
def _total_value(tables: Holes, moves: Floats, minds: Holes) -> float:
    """What `strong` thinks of the card's moves on these turns. Lower is better."""
    mind, total = minds[0], 0.0
    for turn in range(len(tables)):
        table = tables[turn]
        saving, slot = best_saving(table, mind, table.card)
        if takes(table, mind, saving):
            total += moves[turn, table.card, slot]
            continue
        drawing, unseen = 0.0, 0
        for card in range(1, BY_RANK):
            saving, slot = best_saving(table, mind, card)
            slot = slot if keeps(table, mind, saving) else NO_SLOT
            drawing += table.unseen[card] * moves[turn, card, slot]
            unseen += table.unseen[card]
        total += drawing / unseen
    return total


def card_numbers(rules: Rules) -> NDArray[np.void]:
    """The mind of `card`."""
    keys = {key: value for key, value in rules.to_dict().items() if key not in ("name", "holes")}
    weights = hashlib.sha256(WEIGHTS_FILE.read_bytes()).hexdigest()
    key = {"rules": keys, "weights": weights, "version": _VERSION}
    numbers = cached("golf-card", key, rules_label(rules), lambda: _fit(rules))["numbers"]
    return numbers.view(CARD_MIND).copy()


def _fit(rules: Rules) -> Arrays:
    lineup, holes = Lineup([Strong()] * rules.players, rules), new_holes(rules)
    tables, moves = np.zeros(_TURNS, TABLE), np.zeros((_TURNS, BY_RANK, BY_SLOT))
    votes = np.zeros(len(HABITS), np.int64)
    with lineup.seated(holes[0]["seats"]):
        _watch(holes, lineup.minds[0].copy(), seed_key(_SEED), tables, moves, votes)

    def value(numbers: tuple[int, ...]) -> float:
        if any(numbers[NUMBERS.index(name)] < 0 for name in BONUSES):
            return np.inf
        if numbers not in values:
            values[numbers] = _total_value(tables, moves, np.array([(*numbers, 0, 0)], CARD_MIND))
        return values[numbers]

    values: dict[tuple[int, ...], float] = {}
    mean, step = round(float(np.mean(rules.values))), max(round(np.std(rules.values) / 2), 1)
    start = {"hidden": mean, "last_hidden": mean, "take": 2 * step, "last_take": 2 * step}
    best = tuple(start.get(name, 0) for name in NUMBERS)
    while step:
        better = min([best, *_neighbours(best, step)], key=value)
        best, step = better, step // 2 if better == best else step
    return {"numbers": np.array([*best, *(votes > 0)], np.int64)}


def _neighbours(numbers: tuple[int, ...], step: int) -> list[tuple[int, ...]]:
    """Each number moved alone, and a face-down card's count moved with the savings asked for."""
    groups: list[tuple[str, ...]] = [(name,) for name in NUMBERS]
    groups += [("hidden", "take"), ("hidden", "keep"), ("hidden", "take", "keep")]
    groups += [("pair_bonus", "take"), ("column_bonus", "take"), ("last_hidden", "last_take")]
    return [
        tuple(n + change * (name in group) for name, n in zip(NUMBERS, numbers, strict=True))
        for group, change in itertools.product(groups, (-step, step))
    ]
