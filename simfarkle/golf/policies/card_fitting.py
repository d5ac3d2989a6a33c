"""The card's few numbers, fitted to the rules in force.

`strong` plays some holes, and values every move of every turn. The card takes the whole numbers
whose moves lose least against those values, which is far less noisy than comparing scores.

Such numbers can suit the positions of `strong` and not the card's own. So a play-off decides among
several climbs; and, with jokers or a rule that changes a hole's pace, the simpler rules' card.
"""

import functools
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats, Ints, Record
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.bits import copy_record, count_bits
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.lanes import aligned_copy
from simfarkle.core.optimizers import best_numbers
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Arrays, cached
from simfarkle.core.run.jobs import Bits, seed_key
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.keys import slot_count
from simfarkle.golf.model.hole import (
    Holes,
    deal_hole,
    make_move,
    margin_of,
    new_holes,
    next_answer,
    play_out,
)
from simfarkle.golf.model.scoring import WIDE, mean_and_spread, with_scoring
from simfarkle.golf.model.table import BY_RANK, FLIP, NO_SLOT, OVER, TABLE, TURN_UP, replaceable
from simfarkle.golf.policies.built_in import Expected, Policy, Strong
from simfarkle.golf.policies.card_player import (
    BONUSES,
    CARD_MIND,
    CARD_NUMBERS,
    HABITS,
    NO_KNOCK,
    NUMBERS,
    best_saving,
    flip_for_draw,
    keeps,
    knocks,
    patient_turns,
    play_card,
    takes,
)
from simfarkle.golf.policies.strong import (
    as_it_lies,
    hole_key,
    weigh_discards,
    weigh_flips,
    weigh_swaps,
)
from simfarkle.golf.policies.survey import survey
from simfarkle.golf.rules import Rules

Numbers = Mapping[str, int]

_HOLES = 30_000
_CHUNK = 500  # a kernel is deaf to Ctrl-C until it returns

_VERSION = 10
_SEED = 2**53  # above any seed that is drawn for a user
_TURNS = 4_000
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


class CardWith(Policy):
    """The card, with these numbers in place of its own."""

    def __init__(self, numbers: Numbers) -> None:
        self._numbers = numbers

    @staticmethod
    def _kernel() -> Any:
        return play_card

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        mind = with_scoring(CARD_MIND, rules)
        for name, number in {**self._numbers, "patience": patient_turns(rules)}.items():
            mind[name] = number
        return mind


@kernel
def first_seats_margins(holes: Holes, key: Bits, start: int, margins: Ints) -> int:
    """Fill them in, hole by hole, and return how many stalled."""
    hole, stalled = holes[0], 0
    for trial in range(start, start + len(margins)):
        deal_hole(hole, trial_stream(key, trial), np.int64(0), trial % hole.table.players)  # type: ignore[arg-type]
        play_out(hole)
        margins[trial - start] = margin_of(hole, np.int64(0))  # type: ignore[arg-type]
        stalled += hole.stalled
    return stalled


def _play_off(rules: Rules, cards: Iterable[Numbers], rival: Policy) -> Numbers:
    """The card with the best margin at a table of this `rival`."""

    def margin(card: Numbers) -> int:
        field = [CardWith(card), *[rival] * (rules.players - 1)]
        holes, margins = new_holes(rules), np.zeros(_HOLES, np.int64)
        with Lineup(field, rules).seated(holes[0]["seats"]):
            for start in range(0, _HOLES, _CHUNK):
                first_seats_margins(holes, seed_key(_SEED), start, margins[start : start + _CHUNK])
        return int(margins.sum())

    first, *others = {tuple(card.items()): card for card in cards}.values()
    return min(first, *others, key=margin) if others else first


@kernel
def weigh_every_move(table: Record, mind: Record, moves: Floats) -> None:
    """At the start of a turn. Under `FACE_DOWN` are the flips, and at no slot there, the knock."""
    survey(table, mind)
    weigh_discards(table, mind, np.int64(1), table.ranks)  # type: ignore[arg-type]
    for card in range(1, table.ranks + 1):
        weigh_swaps(table, mind, card, replaceable(table, table.player))
    if table.flip_as_turn:
        weigh_flips(table, mind, table.face_down[table.player], table.card)
    mind.moves[FACE_DOWN, NO_SLOT] = as_it_lies(table, mind, np.int64(0), table.card)  # type: ignore[arg-type]
    for card in range(table.ranks + 1):
        for slot in range(table.slots + 1):
            moves[card, slot] = mind.moves[card, slot]


@kernel
def _watch(
    holes: Holes, minds: Holes, key: Bits, tables: Holes, moves: Floats, votes: Ints
) -> None:
    """Fill `tables` with the starts of turns and `moves` with their values, and vote on habits."""
    hole = holes[0]
    table = hole.table
    trial = count = 0
    while count < len(tables):
        deal_hole(hole, trial_stream(key, trial), np.int64(0), np.int64(0))  # type: ignore[arg-type]
        trial, watched = trial + 1, -1
        while table.question != OVER and count < len(tables):
            answer = next_answer(hole)
            if table.question == TURN_UP:
                if count_bits(table.legal) == table.slots - 1:
                    votes[0] += 1 if hole.scoring.column[1] >> answer & 1 else -1
            elif table.question == FLIP and count_bits(table.face_down[table.player]) > 1:
                votes[1] += 1 if answer != NO_SLOT else -1
            elif table.turns > watched:
                weigh_every_move(table, minds[0], moves[count])
                copy_record(tables[count], table)
                count, watched = count + 1, table.turns
            make_move(hole, answer)


def watched_turns(rules: Rules, count: int) -> tuple[Holes, Floats, Ints]:
    lineup, holes = Lineup([Strong()] * rules.players, rules), new_holes(rules)
    tables, moves = np.zeros(count, TABLE), np.zeros((count, BY_RANK, WIDE))
    votes = np.zeros(len(HABITS), np.int64)
    with lineup.seated(holes[0]["seats"]):
        _watch(holes, aligned_copy(lineup.minds[0]), seed_key(_SEED), tables, moves, votes)
    return tables, moves, votes


@kernel
def _total_value(tables: Holes, moves: Floats, minds: Holes) -> float:
    """What `strong` thinks of the card's moves on these turns. Lower is better."""
    mind, total = minds[0], 0.0
    for turn in range(len(tables)):
        table = tables[turn]
        saving, slot = best_saving(table, mind, table.card)
        if takes(table, mind, saving):
            total += moves[turn, table.card, slot]
        elif knocks(table, mind):
            total += moves[turn, FACE_DOWN, NO_SLOT]
        elif flip_for_draw(table, mind) != NO_SLOT:
            total += moves[turn, FACE_DOWN, flip_for_draw(table, mind)]
        else:
            drawing, unseen = 0.0, 0
            for card in range(1, table.ranks + 1):
                saving, slot = best_saving(table, mind, card)
                slot = slot if keeps(table, mind, saving) else NO_SLOT
                drawing += table.unseen[card] * moves[turn, card, slot]
                unseen += table.unseen[card]
            total += drawing / max(unseen, 1)
    return total


def card_numbers(rules: Rules) -> dict[str, int]:
    key = hole_key(rules) | {"version": _VERSION}
    numbers = cached("golf-card", key, rules_label(rules), lambda: _fit(rules))["numbers"]
    return dict(zip(CARD_NUMBERS, numbers.tolist(), strict=True))


def _fit(rules: Rules) -> Arrays:
    tables, moves, votes = watched_turns(rules, _TURNS)
    mean, spread = mean_and_spread(rules)
    mean, unit = round(mean), max(round(spread / 2), 1)
    leads = range(-4 * unit, 3 * slot_count(rules) * unit, max(unit // 2, 1))
    has_columns = rules.cancel in ("columns", "lines")
    plain = dict.fromkeys(CARD_NUMBERS, 0) | {"knock_lead": NO_KNOCK}
    plain |= {"one_column": int(votes[0] > 0 and has_columns), "flips": int(votes[1] > 0)}

    @functools.cache
    def total_value(*numbers: tuple[str, int]) -> float:
        return _total_value(tables, moves, CardWith(dict(numbers))._mind(rules))

    def value(card: Numbers) -> float:
        is_sensible = min(card[name] for name in BONUSES) >= 0
        if is_sensible and (has_columns or not card["column_bonus"]):
            return total_value(*card.items())
        return np.inf

    def best_change(card: Numbers, changes: Iterable[Numbers]) -> Numbers:
        """Unless it gains too little to print."""
        best = min(({**card, **change} for change in changes), key=value)
        return best if value(card) - value(best) > _WORTH_A_SENTENCE * spread * _TURNS else card

    def named(numbers: Ints) -> Numbers:
        return plain | dict(zip(NUMBERS, numbers.tolist(), strict=True))

    def with_a_knock(card: Numbers) -> Numbers:
        knocking = ({"knock_lead": lead} for lead in leads)
        return best_change(card, knocking) if rules.knock else card

    start = {"hidden": mean, "last_hidden": mean, "take": 2 * unit, "last_take": 2 * unit}
    guess = np.array([start.get(name, 0) for name in NUMBERS])
    directions = [np.isin(NUMBERS, group).astype(int) for group in [*NUMBERS, *_MOVED_TOGETHER]]
    climbs = (  # each order ends on a hill of its own
        best_numbers(guess, lambda each: value(named(each)), order, stride)
        for order in (directions, directions[::-1])
        for stride in (unit, 1)
    )
    best = _play_off(rules, [with_a_knock(named(each)) for each in climbs], Expected())
    if simpler := _simpler(rules):
        usual = with_a_knock(named(np.array([card_numbers(simpler)[name] for name in NUMBERS])))
        cards = [usual, best]
        if rules.going_out_penalty:
            lead = lead_name(rules)
            cards += [{**usual, lead: usual[lead] + unit * steps} for steps in range(1, 5)]
        best = _play_off(rules, cards, CardWith(usual))
    if rules.flip_as_turn:
        flips = itertools.product(range(1, slot_count(rules) + 1), leads)
        best = best_change(best, ({"flip_down": down, "flip_lead": lead} for down, lead in flips))
    return {"numbers": np.array([best[name] for name in CARD_NUMBERS], np.int64)}


def lead_name(rules: Rules) -> str:
    """That of the card's number for going out in the usual way."""
    return "knock_lead" if rules.peek else "out_lead"


def _simpler(rules: Rules) -> Rules | None:
    """Without the rules that change a hole's pace, or else without jokers."""
    opening = {"turn_up": 2, "turn_up_slots": "chosen"} if rules.turn_up < 2 else {}
    if opening or rules.flip_as_turn or rules.going_out_penalty:
        return Rules.load(rules, flip_as_turn=False, going_out_penalty=0, **opening)
    if rules.jokers and rules.players * slot_count(rules) < 50 * rules.decks:
        return Rules._load_stored(rules, {"jokers": 0, "joker_value": -2, "pair_of_jokers": 0})
    return None
