"""The card's few numbers, fitted to the rules in force.

`strong` plays some holes, and values every move of every turn. The card takes the whole numbers
whose moves lose least against those values, which is far less noisy than comparing scores.

Such numbers can suit the positions of `strong` and not the card's own. So a play-off decides among
several climbs; and, with jokers or a rule that changes a hole's pace, the simpler rules' card.
"""

import functools
import hashlib
import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.optimizers import best_numbers
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Arrays, cached
from simfarkle.core.run.jobs import Bits, seed_key
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.hole import (
    Holes,
    deal_hole,
    make_move,
    margin_of,
    new_holes,
    next_answer,
    play_out,
)
from simfarkle.golf.model.scoring import SLOTS, mean_and_spread
from simfarkle.golf.model.table import (
    BY_RANK,
    BY_SLOT,
    FLIP,
    FLIP_INSTEAD,
    NO_SLOT,
    OVER,
    TABLE,
    TAKE,
    TURN_UP,
    partner,
)
from simfarkle.golf.policies.built_in import Expected, Policy, Strong
from simfarkle.golf.policies.card_player import (
    BONUSES,
    CARD_MIND,
    HABITS,
    NUMBERS,
    best_saving,
    flip_for_draw,
    keeps,
    play_card,
    takes,
)
from simfarkle.golf.policies.strong import (
    WEIGHTS_FILE,
    weigh_discards,
    weigh_flips,
    weigh_swaps,
)
from simfarkle.golf.policies.value import survey
from simfarkle.golf.rules import Rules

Numbers = tuple[int, ...]

_HOLES = 40_000
_CHUNK = 500  # a kernel is deaf to Ctrl-C until it returns

_VERSION = 9
_SEED = 2**53  # above any seed that is drawn for a user
_TURNS = 4_000
_NO_FLIPS = (0, 0)
_MOVED_TOGETHER = [
    ("hidden", "take"),
    ("hidden", "keep"),
    ("hidden", "take", "keep"),
    ("pair_bonus", "take"),
    ("column_bonus", "take"),
    ("last_hidden", "last_take"),
]
"""A card's count, with the savings that are asked for."""
_WORTH_A_SENTENCE = 0.0003  # spreads a turn: about a hundredth of a point a hole


class _Candidate(Policy):
    def __init__(self, numbers: Numbers) -> None:
        self._numbers = numbers

    @staticmethod
    def _kernel() -> Any:
        return play_card

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        return np.array([self._numbers], CARD_MIND)


@kernel
def _first_seats_margin(holes: Holes, key: Bits, start: int) -> int:
    hole, margin = holes[0], 0
    for trial in range(start, start + _CHUNK):
        deal_hole(hole, trial_stream(key, trial), np.int64(0), trial % hole.table.players)  # type: ignore[arg-type]
        play_out(hole)
        margin += margin_of(hole, np.int64(0))  # type: ignore[arg-type]
    return margin


def play_off(rules: Rules, cards: Iterable[Numbers], rival: Policy, key: Bits) -> Numbers:
    """The card with the best margin at a table of this `rival`. Each is all of a `CARD_MIND`."""

    def margin(card: Numbers) -> int:
        field = [_Candidate(card), *[rival] * (rules.players - 1)]
        holes = new_holes(rules)
        with Lineup(field, rules).seated(holes[0]["seats"]):
            return sum(_first_seats_margin(holes, key, start) for start in range(0, _HOLES, _CHUNK))

    return min(dict.fromkeys(cards), key=margin)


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
            elif table.question == (FLIP_INSTEAD if table.flip_as_turn else TAKE):
                survey(table, mind, table.player)
                weigh_discards(table, mind, np.int64(1), table.ranks)  # type: ignore[arg-type]
                for card in range(1, table.ranks + 1):
                    weigh_swaps(table, mind, card, np.int64(NO_SLOT))
                weigh_flips(table, mind)
                tables[count] = table
                for card in range(table.ranks + 1):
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
        flipped = flip_for_draw(table, mind)
        if flipped != NO_SLOT:
            total += moves[turn, FACE_DOWN, flipped]
            continue
        drawing, unseen = 0.0, 0
        for card in range(1, table.ranks + 1):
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

    @functools.cache
    def value(numbers: Numbers, flips: tuple[int, int] = _NO_FLIPS) -> float:
        if any(numbers[NUMBERS.index(name)] < 0 for name in BONUSES):
            return np.inf
        return _total_value(tables, moves, np.array([(*numbers, 0, 0, *flips)], CARD_MIND))

    mean, spread = mean_and_spread(rules)
    mean, unit = round(mean), max(round(spread / 2), 1)
    start = {"hidden": mean, "last_hidden": mean, "take": 2 * unit, "last_take": 2 * unit}
    guess = np.array([start.get(name, 0) for name in NUMBERS])
    directions = [np.isin(NUMBERS, group).astype(int) for group in [*NUMBERS, *_MOVED_TOGETHER]]
    climbs = (  # each order ends on a hill of its own
        best_numbers(guess, lambda each: value(tuple(each)), order, stride)
        for order in (directions, directions[::-1])
        for stride in (unit, 1)
    )
    habits, flips, key = tuple(votes > 0), _NO_FLIPS, seed_key(_SEED)
    cards = [(*each.tolist(), *habits, *flips) for each in climbs]
    best = play_off(rules, cards, Expected(), key)[: len(NUMBERS)]
    if simpler := _simpler(rules):
        usual = card_numbers(simpler)[0].item()[: len(NUMBERS)]
        candidates = [usual, best]
        if rules.going_out_penalty:
            candidates += [_moved(usual, ("behind",), -unit * steps) for steps in range(1, 5)]
        cards = [(*numbers, *habits, *flips) for numbers in candidates]
        best = play_off(rules, cards, _Candidate(cards[0]), key)[: len(NUMBERS)]
    if rules.flip_as_turn:
        leads = range(-4 * unit, 16 * unit, max(unit // 2, 1))
        flips = min(itertools.product(range(1, SLOTS + 1), leads), key=lambda f: value(best, f))
        if value(best) - value(best, flips) <= _WORTH_A_SENTENCE * spread * _TURNS:
            flips = _NO_FLIPS
    return {"numbers": np.array([*best, *habits, *flips], np.int64)}


def _simpler(rules: Rules) -> Rules | None:
    """Without the rules that change a hole's pace, or else without jokers."""
    if rules.turn_up < 2 or rules.flip_as_turn or rules.going_out_penalty:
        return Rules.load(rules, turn_up=2, flip_as_turn=False, going_out_penalty=0)
    return Rules.load(rules, jokers=0, joker_value=-2, pair_of_jokers=0) if rules.jokers else None


def _moved(numbers: Numbers, group: tuple[str, ...], change: int) -> Numbers:
    return tuple(n + change * (name in group) for name, n in zip(NUMBERS, numbers, strict=True))
