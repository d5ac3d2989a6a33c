"""How `strong` values a layout: its expected final score less the others' mean. Lower is better.

    value = the exact expected margin if the hole ended now
          + what the turns certain to follow will gain the others, the discard's gift included
          + the penalty for going out, once somebody has, times its chance
          + a small network's estimate of the rest of the hole

The network sees no ranks, only expected scores and chances, measured in the spread of the card
values. That is what lets one set of weights play under any cards and values.
"""

import math

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.compiled.jit import inline, kernel
from simfarkle.core.inputs.cards import FACE_DOWN, RANKS
from simfarkle.golf.keys import MOST_PLAYERS
from simfarkle.golf.model.scoring import COLUMNS
from simfarkle.golf.model.table import (
    BY_RANK,
    BY_SLOT,
    MUST,
    NOBODY,
    OPTIONAL,
    next_player,
    partner,
)

MOST_DOWN = 4
UNITS = 48

# The network's inputs. A name with a gap after it starts a run of them.
OWN_DOWN, BLIND_COLUMNS, PAIRS, TOTAL, BEST_HOPE, WORST_CARD, GIFT, GIFT_TURNS = 0, *range(5, 12)
HALF_SEEN, UNPAIRED = 12, 17
COUNT, SCORE, HOPE, PAIR_CHANCE, LOW_CARD = range(5)
OWN_INPUTS = 22
NEXT, PREVIOUS, NEAREST_OUT = 22, 28, 34
THEIR_SCORE, THEIR_HOPE = MOST_DOWN, MOST_DOWN + 1
MEAN_SCORE, MEAN_HOPE, MEAN_DOWN, SHARE, MEAN_CARD, TWOS, FINAL_TURN = range(40, 47)
MAY_FLIP, MUST_FLIP, CONSTANT, BASIC_INPUTS = range(47, 51)
# These are zero unless the rules have a shorter opening, a flip as a turn or a penalty.
MORE_DOWN, RISK, RISK_NOW, FLIP_AS_TURN, PENALTY, THEIR_MORE_DOWN, INPUTS = range(51, 58)

_WIDE = 16  # rows by rank are padded, so that loops over them vectorise
_PATIENT_ROUNDS = 15
_MOST_PENALTY = 6  # in spreads: the network was tuned on none larger
_LOGISTIC = 1.7  # makes the logistic curve nearly the normal one

STRONG_MIND = np.dtype(
    [
        ("input_weights", np.float32, (INPUTS, UNITS)),
        ("output_weights", np.float32, UNITS),
        ("spread", np.float32),
        # What `survey` finds. A hope is the mean fall in score from one drawn card.
        ("chance", np.float32, _WIDE),
        ("worth", np.float32, (_WIDE, _WIDE)),
        ("hope", np.float32, (_WIDE, _WIDE)),
        ("their_score", np.float32, MOST_PLAYERS),
        ("their_hope", np.float32, MOST_PLAYERS),
        # Only under a penalty: the variance of a column by its face-up card, and of each score.
        ("doubt", np.float32, _WIDE),
        ("their_doubt", np.float32, MOST_PLAYERS),
        ("their_end", np.float32, MOST_PLAYERS),
        ("player", np.int32),
        ("gift", np.float32, _WIDE),
        ("gift_turns", np.float32, _WIDE),
        ("still_to_gain", np.float32),
        ("gift_share", np.float32),
        ("last_turn", np.int32),
        ("shared_units", np.float32, UNITS),
        # What `appraise` works on, and its parts.
        ("layout", np.uint8, BY_SLOT),
        ("inputs", np.float32, INPUTS),
        ("units", np.float32, UNITS),
        ("certain", np.float32),
        ("estimated", np.int32),
        # The value of each card in each slot, or discarded.
        ("moves", np.float32, (BY_RANK, BY_SLOT)),
    ],
    align=True,
)


@inline
def _price_columns(table: Record, mind: Record) -> None:
    count = points = 0
    for rank in range(1, table.ranks + 1):
        count += table.unseen[rank]
        points += table.unseen[rank] * table.values[rank]
    mean = points / max(count, 1)
    both_hidden = 2 * mean
    for rank in range(1, table.ranks + 1):
        mind.chance[rank] = chance = table.unseen[rank] / max(count, 1)
        pairing = chance * (table.column_points[rank, rank] - 2 * table.values[rank])
        both_hidden += pairing * (table.unseen[rank] - 1) / max(count - 1, 1)
        half_seen = table.values[rank] + mean + pairing
        mind.worth[rank, FACE_DOWN] = mind.worth[FACE_DOWN, rank] = half_seen
        for other in range(1, table.ranks + 1):
            mind.worth[rank, other] = table.column_points[rank, other]
    mind.worth[FACE_DOWN, FACE_DOWN] = both_hidden
    mind.inputs[MEAN_CARD] = mean / mind.spread - 1
    for one in range(table.ranks + 1):
        for other in range(one + 1):
            now, hope = mind.worth[one, other], np.float32(0)
            for card in range(1, BY_RANK):
                after = min(mind.worth[one, card], mind.worth[other, card])
                hope += mind.chance[card] * max(now - after, np.float32(0))
            mind.hope[one, other] = mind.hope[other, one] = hope


@inline
def _size_up(table: Record, mind: Record, other: int) -> None:
    """An opponent's score and hope, and what each discard would give them beyond a draw."""
    cards = table.shown[other]
    score = hope = 0.0
    for slot in range(1, COLUMNS + 1):
        score += mind.worth[cards[slot], cards[slot + COLUMNS]]
    for card in range(1, table.ranks + 1):
        best, turns_up = np.float32(0), False
        for slot in range(1, BY_SLOT):
            kept = cards[partner(slot)]
            gain = mind.worth[cards[slot], kept] - mind.worth[card, kept]
            turns_up = cards[slot] == FACE_DOWN if gain > best else turns_up
            best = max(best, gain)
        mind.gift[card], mind.gift_turns[card] = best, turns_up
        hope += mind.chance[card] * best
    mind.their_score[other], mind.their_hope[other] = score, hope
    # Lifting a face-down card discards one that is not yet known.
    mind.gift[FACE_DOWN] = mind.gift_turns[FACE_DOWN] = 0
    for card in range(1, table.ranks + 1):
        mind.gift[card] = max(mind.gift[card] - hope, 0.0)
        mind.gift_turns[card] *= mind.gift[card] > 0
        mind.gift[FACE_DOWN] += mind.chance[card] * mind.gift[card]
        mind.gift_turns[FACE_DOWN] += mind.chance[card] * mind.gift_turns[card]


@inline
def _describe_opponent(table: Record, mind: Record, other: int, first_input: int) -> None:
    mind.inputs[first_input + min(max(table.face_down[other], 1), MOST_DOWN) - 1] = 1
    mind.inputs[first_input + THEIR_SCORE] = mind.their_score[other] / mind.spread / 2 - 1
    mind.inputs[first_input + THEIR_HOPE] = mind.their_hope[other] / mind.spread * 2 - 1


@inline
def _doubt(mind: Record, cards: Record) -> float:
    """The variance of a layout's score."""
    doubt = 0.0
    for slot in range(1, COLUMNS + 1):
        if min(cards[slot], cards[slot + COLUMNS]) == FACE_DOWN:
            doubt += mind.doubt[max(cards[slot], cards[slot + COLUMNS])]
    return doubt


@kernel
def _foresee_scores(table: Record, mind: Record, player: int) -> None:
    """The mean and variance of each opponent's score after any last turn that is theirs."""
    mind.player, mind.doubt[FACE_DOWN] = player, 0
    for rank in range(1, table.ranks + 1):
        mind.doubt[rank] = 0
        for card in range(1, table.ranks + 1):
            gap = mind.worth[rank, card] - mind.worth[rank, FACE_DOWN]
            mind.doubt[rank] += mind.chance[card] * gap * gap
        gap = mind.worth[rank, FACE_DOWN] - mind.worth[FACE_DOWN, FACE_DOWN]
        mind.doubt[FACE_DOWN] += mind.chance[rank] * (mind.doubt[rank] + gap * gap)
    plays = table.final_turn != 0
    for distance in range(1, table.players):
        other = (player + distance) % table.players
        plays &= other != table.first_out
        gain = mind.their_hope[other] * plays
        mind.their_end[other] = mind.their_score[other] - gain
        mind.their_doubt[other] = _doubt(mind, table.shown[other]) + gain * gain / 2


@kernel
def _chance_beaten(table: Record, mind: Record, score: float, discarded: int) -> float:
    """That someone scores less than whoever is out, or else than the player.

    Scores are taken to be normal and independent.
    """
    player = mind.player
    out, following = table.first_out if mind.last_turn else player, next_player(table, player)
    mind.their_end[player], mind.their_doubt[player] = score, _doubt(mind, mind.layout)
    unbeaten = 1.0
    for other in range(table.players):
        if other != out:
            # Scores are whole, and a tie does not beat.
            gap = mind.their_end[out] - mind.their_end[other] - 0.5
            if other == following and table.final_turn:
                gap += mind.gift[discarded]
            deviation = math.sqrt(mind.their_doubt[out] + mind.their_doubt[other] + 0.01)
            unbeaten /= 1 + math.exp(min(_LOGISTIC * gap / deviation, 30))
    return 1 - unbeaten


@inline
def _feed_units(mind: Record, first: int, stop: int) -> None:
    for index in range(first, stop):
        signal = mind.inputs[index]
        if signal:
            for unit in range(UNITS):
                mind.units[unit] += signal * mind.input_weights[index, unit]


@kernel
def survey(table: Record, mind: Record, player: int) -> None:
    """Work out all that does not depend on the player's own move."""
    inputs, share = mind.inputs, 1 / (table.players - 1)
    for index in range(OWN_INPUTS, INPUTS):
        inputs[index] = 0
    _price_columns(table, mind)
    mind.last_turn = table.first_out != NOBODY and table.first_out != player
    mind.still_to_gain = 0
    following = next_player(table, player)
    previous = nearest_out = (player + table.players - 1) % table.players
    # Backwards, so that the gifts left in the mind are those to the next player.
    for distance in range(table.players - 1, 0, -1):
        other = (player + distance) % table.players
        _size_up(table, mind, other)
        inputs[MEAN_SCORE] += share * mind.their_score[other] / mind.spread / 2
        inputs[MEAN_HOPE] += share * mind.their_hope[other] / mind.spread * 2
        inputs[MEAN_DOWN] += share * min(table.face_down[other], MOST_DOWN) / 2
        inputs[THEIR_MORE_DOWN] += share * max(table.face_down[other] - MOST_DOWN, 0)
        mind.still_to_gain += share * mind.their_hope[other]
        if other == table.first_out:
            mind.still_to_gain = 0
        if table.face_down[other] <= table.face_down[nearest_out]:
            nearest_out = other
    mind.gift_share = 0 if following == table.first_out else share
    for other, first_input in ((following, NEXT), (previous, PREVIOUS), (nearest_out, NEAREST_OUT)):
        _describe_opponent(table, mind, other, first_input)
    inputs[SHARE], inputs[FINAL_TURN], inputs[CONSTANT] = share, table.final_turn, 1
    inputs[TWOS] = table.column_points[2, 2] / mind.spread
    inputs[MAY_FLIP], inputs[MUST_FLIP] = table.flip_rule == OPTIONAL, table.flip_rule == MUST
    inputs[FLIP_AS_TURN] = table.flip_as_turn
    if table.going_out_penalty:
        inputs[PENALTY] = min(table.going_out_penalty / mind.spread, _MOST_PENALTY) / 3
        _foresee_scores(table, mind, player)
    for unit in range(UNITS):
        mind.units[unit] = 0
    _feed_units(mind, OWN_INPUTS, INPUTS)
    for unit in range(UNITS):
        mind.shared_units[unit] = mind.units[unit]
    for slot in range(1, BY_SLOT):
        mind.layout[slot] = table.shown[player, slot]


@inline
def _describe_layout(table: Record, mind: Record) -> tuple[float, int]:
    """Fill in the layout's inputs, and return its expected score and its face-down cards."""
    inputs, per_point = mind.inputs, 1 / mind.spread
    for index in range(OWN_INPUTS):
        inputs[index] = 0
    score, down = 0.0, 0
    for slot in range(1, COLUMNS + 1):
        upper, lower = mind.layout[slot], mind.layout[slot + COLUMNS]
        one, other = max(upper, lower), min(upper, lower)
        worth, hope = mind.worth[one, other], mind.hope[one, other] * per_point * 2
        score += worth
        down += (one == FACE_DOWN) + (other == FACE_DOWN)
        inputs[BEST_HOPE] = max(inputs[BEST_HOPE], hope)
        if one == other:
            inputs[PAIRS if one else BLIND_COLUMNS] += 1
            continue
        kind = UNPAIRED if other else HALF_SEEN
        values = table.values[one] * per_point, table.values[other or one] * per_point
        inputs[kind + COUNT] += 1
        inputs[kind + SCORE] += worth * per_point / 2
        inputs[kind + HOPE] += hope
        inputs[kind + PAIR_CHANCE] += (mind.chance[one] + mind.chance[other]) * RANKS / 2
        inputs[kind + LOW_CARD] += abs(min(values))
        inputs[WORST_CARD] = max(inputs[WORST_CARD], max(values))
    inputs[OWN_DOWN + min(down, MOST_DOWN)] = 1
    inputs[TOTAL] = score * per_point / 2 - 1
    return score, down


@kernel
def appraise(table: Record, mind: Record, discarded: int) -> float:
    """The value of ending the turn with `mind.layout`, and this card on the pile."""
    score, down = _describe_layout(table, mind)
    inputs = mind.inputs
    inputs[GIFT] = mind.gift[discarded] / mind.spread
    inputs[GIFT_TURNS] = mind.gift_turns[discarded]
    value: float = score - inputs[MEAN_SCORE] * mind.spread * 2
    ends_now = not down and not table.final_turn
    if not ends_now:
        value += mind.still_to_gain + mind.gift_share * mind.gift[discarded]
    if table.going_out_penalty:
        beaten = _chance_beaten(table, mind, score, discarded)
        inputs[RISK] = inputs[PENALTY] * (2 * beaten - 1)
        inputs[RISK_NOW] = inputs[PENALTY] * beaten * (not down)
        if mind.last_turn:
            value -= table.going_out_penalty * beaten * inputs[SHARE]
        elif not down:
            value += table.going_out_penalty * beaten
    mind.certain, mind.estimated = value, not (ends_now or mind.last_turn)
    if not mind.estimated:
        return value
    for unit in range(UNITS):
        mind.units[unit] = mind.shared_units[unit]
    _feed_units(mind, 0, OWN_INPUTS)
    inputs[MORE_DOWN] = max(down - MOST_DOWN, 0)
    if down > MOST_DOWN or table.going_out_penalty:
        _feed_units(mind, MORE_DOWN, FLIP_AS_TURN)
    for unit in range(UNITS):
        mind.units[unit] = max(mind.units[unit], np.float32(0)) * mind.output_weights[unit]
    rest = np.float32(0)
    for unit in range(0, UNITS, 4):
        units = mind.units
        rest += (units[unit] + units[unit + 1]) + (units[unit + 2] + units[unit + 3])
    # Players who all would rather wait must not wait for ever.
    impatience = max(table.turns / table.players - _PATIENT_ROUNDS, 0) / 20
    impatience *= 1 + inputs[PENALTY]
    return value + mind.spread * (rest + impatience * down)  # type: ignore[no-any-return]
