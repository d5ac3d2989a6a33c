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
from simfarkle.core.inputs.notation import FACE_DOWN, RANKS
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.parts import part
from simfarkle.golf.model.scoring import COLUMNS
from simfarkle.golf.model.table import (
    BY_RANK,
    BY_SLOT,
    MUST,
    NOBODY,
    OPTIONAL,
    WIDE,
    Index,
    next_player,
    partner,
)
from simfarkle.golf.policies import network as net
from simfarkle.golf.rules import MOST_PLAYERS

NO_GIFT = WIDE - 1
"""Its gift stays zero, so it stands for any discard that is no use to the next player."""

_PATIENT_ROUNDS = 15
"""After so many, `strong` grows steadily keener to turn cards up, so that no hole stalls."""
_MOST_PENALTY = 6  # in spreads: the network was tuned on none larger
_LOGISTIC = 1.7  # makes the logistic curve nearly the normal one

STRONG_MIND = np.dtype(
    [
        ("network", net.NETWORK),
        ("spread", np.float32),
        ("per_point", np.float64),
        # What `survey` finds. A hope is the mean fall in score from one drawn card.
        ("chance", np.float32, WIDE),
        ("worth", np.float32, (WIDE, WIDE)),
        ("hope", np.float32, (WIDE, WIDE)),
        ("their_score", np.float32, MOST_PLAYERS),
        ("their_hope", np.float32, MOST_PLAYERS),
        # Only under a penalty: the variance of a column by its face-up card, and of each score.
        ("variance", np.float32, WIDE),
        ("their_variance", np.float32, MOST_PLAYERS),
        ("their_end", np.float32, MOST_PLAYERS),
        ("player", np.int32),
        ("gift", np.float32, WIDE),
        ("gift_turns", np.float32, WIDE),
        ("still_to_gain", np.float32),
        ("gift_share", np.float32),
        ("last_turn", np.int32),
        ("impatience", np.float64),
        # The layout to `consider`, the endings that await `appraise`, and their values.
        ("layout", np.uint32, BY_SLOT),
        ("endings", np.int64),
        ("down", np.int64, net.MOST_ENDINGS),
        ("estimated", np.int64, net.MOST_ENDINGS),
        ("values", np.float64, net.MOST_ENDINGS),
        # The card and slot of each ending that is a swap.
        ("swaps", np.uint32, (net.MOST_ENDINGS, 2)),
        # The value of each card in each slot, or discarded.
        ("moves", np.float32, (BY_RANK, BY_SLOT)),
        # The best value found so far for each card that might be drawn.
        ("drawn", np.float32, BY_RANK),
    ],
    align=True,
)


@part
def _find_hopes(mind: Record, one: int, hopes: Record) -> None:
    """The whole padded row, and into an argument, so that the loop vectorises."""
    for other in range(WIDE):
        now, hope = mind.worth[one, other], np.float32(0)
        for card in range(1, BY_RANK):
            after = min(mind.worth[one, card], mind.worth[card, other])
            hope += mind.chance[card] * max(now - after, np.float32(0))
        hopes[other] = hope


@inline
def _price_columns(table: Record, mind: Record) -> None:
    """The worth of two face-up cards never changes, and is in the mind from the start."""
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
    mind.worth[FACE_DOWN, FACE_DOWN] = both_hidden
    mind.network.shared_inputs[net.MEAN_CARD] = mean / mind.spread - 1
    for one in range(table.ranks + 1):
        _find_hopes(mind, one, mind.hope[one])


@inline
def _size_up(table: Record, mind: Record, other: int) -> float:
    """An opponent's score and hope, which is returned, and what each card would gain them."""
    cards = table.shown[other]
    score = hope = 0.0
    for slot in range(1, COLUMNS + 1):
        score += mind.worth[cards[slot], cards[slot + COLUMNS]]
    for card in range(1, table.ranks + 1):
        best, turns_up = np.float32(0), False
        for slot in range(1, BY_SLOT):
            kept = cards[partner(slot)]
            gain = mind.worth[kept, cards[slot]] - mind.worth[kept, card]
            turns_up = cards[slot] == FACE_DOWN if gain > best else turns_up
            best = max(best, gain)
        mind.gift[card], mind.gift_turns[card] = best, turns_up
        hope += mind.chance[card] * best
    mind.their_score[other], mind.their_hope[other] = score, hope
    return hope


@inline
def _price_gifts(table: Record, mind: Record, hope: float) -> None:
    """What each discard would give the opponent last sized up, beyond a draw."""
    mean_gift = mean_turns = np.float32(0)
    for card in range(1, table.ranks + 1):
        mind.gift[card] = max(mind.gift[card] - hope, 0.0)
        mind.gift_turns[card] *= mind.gift[card] > 0
        mean_gift += mind.chance[card] * mind.gift[card]
        mean_turns += mind.chance[card] * mind.gift_turns[card]
    # Lifting a face-down card discards one that is not yet known.
    mind.gift[FACE_DOWN], mind.gift_turns[FACE_DOWN] = mean_gift, mean_turns


@inline
def _describe_opponent(table: Record, mind: Record, other: int, first_input: int) -> None:
    inputs = mind.network.shared_inputs
    inputs[first_input + min(max(table.face_down[other], 1), net.MOST_DOWN) - 1] = 1
    inputs[first_input + net.THEIR_SCORE] = mind.their_score[other] / mind.spread / 2 - 1
    inputs[first_input + net.THEIR_HOPE] = mind.their_hope[other] / mind.spread * 2 - 1


@inline
def _variance(mind: Record, cards: Record) -> float:
    """The variance of a layout's score."""
    variance = 0.0
    for slot in range(1, COLUMNS + 1):
        if min(cards[slot], cards[slot + COLUMNS]) == FACE_DOWN:
            variance += mind.variance[max(cards[slot], cards[slot + COLUMNS])]
    return variance


@kernel
def _foresee_scores(table: Record, mind: Record, player: int) -> None:
    """The mean and variance of each opponent's score after any last turn that is theirs."""
    mind.player, mind.variance[FACE_DOWN] = player, 0
    for rank in range(1, table.ranks + 1):
        mind.variance[rank] = 0
        for card in range(1, table.ranks + 1):
            gap = mind.worth[rank, card] - mind.worth[rank, FACE_DOWN]
            mind.variance[rank] += mind.chance[card] * gap * gap
        gap = mind.worth[rank, FACE_DOWN] - mind.worth[FACE_DOWN, FACE_DOWN]
        mind.variance[FACE_DOWN] += mind.chance[rank] * (mind.variance[rank] + gap * gap)
    plays = table.final_turn != 0
    for distance in range(1, table.players):
        other = (player + distance) % table.players
        plays &= other != table.first_out
        gain = mind.their_hope[other] * plays
        mind.their_end[other] = mind.their_score[other] - gain
        mind.their_variance[other] = _variance(mind, table.shown[other]) + gain * gain / 2


@kernel
def _chance_beaten(table: Record, mind: Record, score: float, discarded: Index) -> float:
    """That someone scores less than whoever is out, or else than the player.

    Scores are taken to be normal and independent.
    """
    player = mind.player
    out, following = table.first_out if mind.last_turn else player, next_player(table, player)
    mind.their_end[player], mind.their_variance[player] = score, _variance(mind, mind.layout)
    unbeaten = 1.0
    for other in range(table.players):
        if other != out:
            # Scores are whole, and a tie does not beat.
            gap = mind.their_end[out] - mind.their_end[other] - 0.5
            if other == following and table.final_turn:
                gap += mind.gift[discarded]
            deviation = math.sqrt(mind.their_variance[out] + mind.their_variance[other] + 0.01)
            unbeaten /= 1 + math.exp(min(_LOGISTIC * gap / deviation, 30))
    return 1 - unbeaten


@kernel
def survey(table: Record, mind: Record, player: int) -> None:
    """Work out all that does not depend on the player's own move."""
    inputs, share = mind.network.shared_inputs, 1 / (table.players - 1)
    for index in range(net.OWN_INPUTS, net.INPUTS):
        inputs[index] = 0
    mind.per_point = 1 / mind.spread
    _price_columns(table, mind)
    mind.last_turn = table.first_out != NOBODY and table.first_out != player
    mind.still_to_gain = 0
    following = next_player(table, player)
    previous = nearest_out = (player + table.players - 1) % table.players
    # Backwards, so that the gifts left in the mind are those to the next player.
    for distance in range(table.players - 1, 0, -1):
        other = (player + distance) % table.players
        hope = _size_up(table, mind, other)
        inputs[net.MEAN_SCORE] += share * mind.their_score[other] / mind.spread / 2
        inputs[net.MEAN_HOPE] += share * mind.their_hope[other] / mind.spread * 2
        inputs[net.MEAN_DOWN] += share * min(table.face_down[other], net.MOST_DOWN) / 2
        inputs[net.THEIR_MORE_DOWN] += share * max(table.face_down[other] - net.MOST_DOWN, 0)
        mind.still_to_gain += share * mind.their_hope[other]
        if other == table.first_out:
            mind.still_to_gain = 0
        if table.face_down[other] <= table.face_down[nearest_out]:
            nearest_out = other
    _price_gifts(table, mind, hope)
    mind.gift_share = 0 if following == table.first_out else share
    watched = (following, net.NEXT), (previous, net.PREVIOUS), (nearest_out, net.NEAREST_OUT)
    for other, first_input in watched:
        _describe_opponent(table, mind, other, first_input)
    inputs[net.SHARE], inputs[net.FINAL_TURN], inputs[net.CONSTANT] = share, table.final_turn, 1
    inputs[net.TWOS] = table.column_points[2, 2] / mind.spread
    inputs[net.MAY_FLIP] = table.flip_rule == OPTIONAL
    inputs[net.MUST_FLIP] = table.flip_rule == MUST
    inputs[net.FLIP_AS_TURN] = table.flip_as_turn
    if table.going_out_penalty:
        inputs[net.PENALTY] = min(table.going_out_penalty / mind.spread, _MOST_PENALTY) / 3
        _foresee_scores(table, mind, player)
    # Players who all would rather wait must not wait for ever.
    mind.impatience = max(table.turns / table.players - _PATIENT_ROUNDS, 0) / 20
    mind.impatience *= 1 + inputs[net.PENALTY]
    net.feed_shared(mind.network, mind.network.shared_units)
    for slot in range(1, BY_SLOT):
        mind.layout[slot] = table.shown[player, slot]


@inline
def _describe_layout(table: Record, mind: Record, inputs: Record) -> tuple[float, int]:
    """Fill in the layout's inputs, and return its expected score and its face-down cards."""
    per_point = mind.per_point
    for index in range(net.OWN_INPUTS):
        inputs[index] = 0
    score, best_hope, worst_card, down = 0.0, 0.0, 0, 0
    for slot in range(1, COLUMNS + 1):
        upper, lower = mind.layout[slot], mind.layout[slot + COLUMNS]
        one, other = max(upper, lower), min(upper, lower)
        worth, hope = mind.worth[one, other], mind.hope[one, other] * (per_point * 2)
        score, best_hope = score + worth, max(best_hope, hope)
        down += (one == FACE_DOWN) + (other == FACE_DOWN)
        if one == other:
            inputs[net.PAIRS if one else net.BLIND_COLUMNS] += 1
            continue
        kind = net.UNPAIRED if other else net.HALF_SEEN
        values = table.values[one], table.values[other or one]
        inputs[kind + net.COUNT] += 1
        inputs[kind + net.SCORE] += worth * (per_point / 2)
        inputs[kind + net.HOPE] += hope
        inputs[kind + net.PAIR_CHANCE] += (mind.chance[one] + mind.chance[other]) * (RANKS / 2)
        inputs[kind + net.LOW_CARD] += abs(min(values)) * per_point
        worst_card = max(worst_card, max(values))
    inputs[net.OWN_DOWN + min(down, net.MOST_DOWN)] = 1
    inputs[net.TOTAL] = score * (per_point / 2) - 1
    inputs[net.BEST_HOPE], inputs[net.WORST_CARD] = best_hope, worst_card * per_point
    return score, down


@kernel
def consider(table: Record, mind: Record, discarded: Index) -> None:
    """Add an ending of the turn, with `mind.layout` and this card on the pile, to those that await
    `appraise`. For now its value is only the certain part."""
    ending, shared = np.uint64(mind.endings), mind.network.shared_inputs
    inputs, gift = mind.network.own_inputs[ending], mind.gift[discarded]
    score, down = _describe_layout(table, mind, inputs)
    inputs[net.GIFT], inputs[net.GIFT_TURNS] = gift / mind.spread, mind.gift_turns[discarded]
    inputs[net.MORE_DOWN] = max(down - net.MOST_DOWN, 0)
    value = score - shared[net.MEAN_SCORE] * mind.spread * 2
    ends_now = not down and not table.final_turn
    if not ends_now:
        value += mind.still_to_gain + mind.gift_share * gift
    if table.going_out_penalty:
        beaten = _chance_beaten(table, mind, score, discarded)
        inputs[net.RISK] = shared[net.PENALTY] * (2 * beaten - 1)
        inputs[net.RISK_NOW] = shared[net.PENALTY] * beaten * (not down)
        if mind.last_turn:
            value -= table.going_out_penalty * beaten * shared[net.SHARE]
        elif not down:
            value += table.going_out_penalty * beaten
    mind.values[ending], mind.down[ending] = value, down
    mind.estimated[ending] = not (ends_now or mind.last_turn)
    mind.endings += 1


@kernel
def appraise(mind: Record) -> int:
    """Finish `mind.values` for the endings considered since the last time, and count them.

    One ending is a long chain of sums. Stage by stage, the processor works on several at once.
    """
    network, count, mind.endings = mind.network, mind.endings, 0
    for ending in range(count):
        if mind.estimated[ending]:
            inputs, units = network.own_inputs[ending], network.own_units[ending]
            net.feed_own(network, inputs, mind.down[ending], units)
    for ending in range(count):
        if mind.estimated[ending]:
            rest = net.output(network.own_units[ending]) + mind.impatience * mind.down[ending]
            mind.values[ending] += mind.spread * rest
    return count  # type: ignore[no-any-return]
