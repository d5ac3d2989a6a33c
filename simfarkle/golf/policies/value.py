"""How `strong` values an ending of its turn. Lower is better.

    margin = the exact expected margin if the hole ended now
           + what the turns certain to follow will gain the others, the discard's gift included
           + the penalty for going out, once somebody has, times its chance
           + a small network's estimate of the rest of the hole

By the hole, that is the value. For the match, it is the chance of losing with that margin, by a
bell curve for all that is left to play. The network then allows for risk too: it lowers the margin
of a gamble for a player who is behind.

The network sees no ranks, only expected scores and chances, measured in the spread of the card
values. That is what lets one set of weights play under any rules.
"""

import math

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.notation import FACE_DOWN, RANKS
from simfarkle.core.jit.bits import count_bits, lowest_bit
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.golf.model.scoring import completing, joining, points_in
from simfarkle.golf.model.table import cancelled_slots, holding
from simfarkle.golf.policies import network as net
from simfarkle.golf.policies.survey import standing_input

LOGISTIC = 1.7
"""Makes the logistic curve nearly the normal one."""

_TIE_BREAK = 1e-6  # so that a match which is as good as decided is still played for points


@inline
def precision_of(mind: Record, own_variance: float) -> float:
    """One over the deviation of the final result, once the hole has no more choices."""
    return 1 / math.sqrt(own_variance + mind.their_variance + mind.later_variance + 1e-3)


@inline
def losing_chance(mind: Record, margin: float, precision: float) -> float:
    return 1 / (1 + math.exp(min(LOGISTIC * (mind.lead - margin) * precision, 500)))


@inline
def _pair_gain(mind: Record, rank: int, alike: int, targets: int) -> float:
    """The most that one more card of this rank gains in one of these slots."""
    most = 0.0
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        cost = points_in(mind.scoring, alike | 1 << target, rank)
        cost -= points_in(mind.scoring, alike, rank)
        most = max(most, mind.odds.value[mind.layout[np.uint64(target)]] - cost)
    return most


@inline
def _describe_layout(table: Record, mind: Record, unknown: int, open_slots: int) -> None:
    inputs, layout, odds, per_point = mind.network.own, mind.layout, mind.odds, 1 / mind.spread
    for index in range(net.OWN_INPUTS):
        inputs[index] = 0
    cancelled = cancelled_slots(table, mind.scoring, layout)
    counting, worst, best_pair_hope = table.every_slot ^ unknown ^ cancelled, 0.0, 0.0
    while counting:
        slot = lowest_bit(counting)
        counting &= counting - 1
        rank = layout[np.uint64(slot)]
        alike = holding(table, layout, rank)
        targets = completing(mind.scoring, alike) & joining(mind.scoring, 1 << slot)
        targets &= open_slots & ~cancelled
        kind = net.BY_UNKNOWN if targets & unknown else net.BY_KNOWN if targets else net.FARTHER
        hope = mind.hope[rank] * per_point * (open_slots >> slot & 1)
        gain = _pair_gain(mind, rank, alike, targets) if targets else odds.value[rank]
        pair_hope = odds.chance[rank] * gain * (4 * per_point)
        first = np.uint64(kind)
        inputs[first + np.uint64(net.COUNT)] += 0.5
        inputs[first + np.uint64(net.VALUE)] += odds.value[rank] * (per_point / 2)
        inputs[first + np.uint64(net.HOPE)] += hope
        inputs[first + np.uint64(net.PAIR_CHANCE)] += odds.chance[rank] * (RANKS / 2)
        inputs[first + np.uint64(net.PAIR_HOPE)] += pair_hope
        inputs[net.OFFERED_PAIRS] += mind.offered[rank] * gain * (targets != 0) * per_point**2 / 2
        inputs[net.LATER_GIFTS] += mind.gift[rank] * mind.gift_weight * hope * per_point
        worst, best_pair_hope = max(worst, hope), max(best_pair_hope, pair_hope)
    inputs[net.CANCELLED] = count_bits(cancelled) / 2
    inputs[net.WORST], inputs[net.BEST_PAIR_HOPE] = worst, best_pair_hope


@kernel(_nrt=False)
def _penalty(table: Record, mind: Record, gift: float) -> tuple[float, float]:
    """Its size, and the chance that someone scores less than whoever is out, or else the player.

    Scores are taken to be normal and independent.
    """
    out = (table.first_out - table.player) % table.players if mind.last_turn else 0
    leader, unbeaten = mind.rivals[out], 1.0
    for distance in range(table.players):
        if distance != out:
            other = mind.rivals[distance]
            # Scores are whole, and a tie does not beat.
            gap = leader.end - other.end - 0.5
            if distance == 1 and table.final_turn:
                gap += gift
            deviation = math.sqrt(leader.variance + other.variance + 0.01)
            unbeaten /= 1 + math.exp(min(LOGISTIC * gap / deviation, 30))
    size = max(leader.end, 0.0) if table.doubles else float(table.penalty)
    weight = -leader.weight if out else 1.0
    return size * weight, 1 - unbeaten


@kernel(_nrt=False)
def value_of(table: Record, mind: Record, change: tuple[int, int], down: int, gift: int) -> float:
    """Of the ending in which a slot holds another card, as `change` says, these slots are `down`,
    and the card `gift` lies on the pile. With none down, the player has gone out."""
    slot, card = np.uint64(change[0]), np.uint64(change[1])
    inputs, worth, before = mind.network.own, mind.prices.worth[slot], mind.layout[slot]
    score = mind.prices.score + worth[card] - worth[before]
    mind.layout[slot] = card
    unknown = holding(table, mind.layout, FACE_DOWN)
    blind = count_bits(unknown)
    ends_now = not down and not table.final_turn
    given = 0.0 if ends_now else mind.gift_weight * mind.gift[gift]
    margin, variance = score - mind.their_end + given, blind * mind.card_variance

    penalty = beaten = 0.0
    if table.penalty or table.doubles:
        mind.rivals[0].end, mind.rivals[0].variance = score, variance
        penalty, beaten = _penalty(table, mind, mind.gift[gift])
        if mind.last_turn or not down:
            margin += penalty * beaten
            variance += penalty**2 * beaten * (1 - beaten)
    mind.certain = margin

    # Under `peek`, what the others have done says much of their cards, and the network reads it.
    mind.estimated = not mind.last_turn and (table.peek or not ends_now)
    if mind.estimated:
        per_point = 1 / mind.spread
        _describe_layout(table, mind, unknown, down | table.replaces_up)
        risk = min(penalty * per_point, 6.0) / 3
        inputs[net.SCORE] = score * per_point / 3 - 1
        inputs[net.MARGIN] = (score - mind.their_end) * per_point / 2
        inputs[net.MORE_BLIND] = max(blind - net.MOST_BLIND, 0) / 2
        inputs[net.OUT] = not down
        inputs[net.GIFT], inputs[net.GIFT_TURNS] = given * per_point, mind.gift_turns[gift]
        inputs[net.RISK], inputs[net.RISK_NOW] = risk * (2 * beaten - 1), risk * beaten * (not down)
        inputs[net.BEHIND] = behind = standing_input(mind, margin)
        inputs[net.BEHIND_BLIND] = behind * blind / 2
        inputs[net.BEHIND_WORST] = behind * inputs[net.WORST]
        inputs[net.BEHIND_OUT] = behind * (not down)
        waiting = mind.impatience * (blind + (down != 0))
        margin += mind.spread * (net.feed_own(mind.network, blind) + waiting)
    mind.layout[slot] = before
    if not (mind.for_the_match and table.holes):
        return margin  # type: ignore[no-any-return]
    precision = mind.precision if mind.estimated else precision_of(mind, variance)
    return losing_chance(mind, margin, precision) + _TIE_BREAK * margin / mind.spread  # type: ignore[no-any-return]
