"""What `strong` works out once for each question: the odds, its rivals, and the match.

Its margin is its own score less a weighted mean of the others'. By the hole, the weights are equal.
For the match, the rivals count as one, whose total is a soft minimum of theirs: each has the weight
of their chance of being the one to beat.
"""

import math

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.limits import CARD_PLAYERS
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.bits import count_bits, lowest_bit
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import (
    add,
    add_scaled,
    any_above,
    if_above,
    larger,
    short_loops,
    times,
)
from simfarkle.golf.keys import FLIP_RULES, slot_count
from simfarkle.golf.model.scoring import (
    SCORING,
    WIDE,
    cancelled_values,
    joining,
    mean_and_spread,
    with_scoring,
)
from simfarkle.golf.model.table import BY_RANK, NOBODY, cancelled_slots, holding, replaceable
from simfarkle.golf.policies import network as net
from simfarkle.golf.policies.prices import (
    ODDS,
    PRICES,
    count_unseen,
    gains_in,
    load,
    mean_of,
    price_layout,
    spread,
    store,
)
from simfarkle.golf.rules import Rules

Weights = dict[str, NDArray[np.float32]]

NO_GIFT = WIDE - 1
"""Its gift stays zero, so it stands for any discard that is no use to the next player."""

_PATIENT_ROUNDS = 2.5
"""For each card. After so many, `strong` grows steadily keener to go out, so no hole stalls."""
_MOST_PENALTY = 6  # in spreads: the network was tuned on none larger
HOLE_MEAN, HOLE_VARIANCE = 0.3, 0.6
"""Of a hole's score, roughly, for each card: in spreads, and in their squares."""
_SOFTNESS = 0.8
"""In deviations. It gives the soft minimum of equal normal totals the mean of the true one."""

RIVAL = np.dtype(
    [
        ("score", np.float64),
        ("hope", np.float64),  # the mean fall in score from one drawn card
        ("pace", np.float64),  # the chance that such a card is best in an unknown slot
        ("end", np.float64),  # the score after any last turn that is theirs
        ("variance", np.float64),
        ("weight", np.float64),
    ]
)

STRONG_MIND = np.dtype(
    [
        ("network", net.NETWORK),
        ("spread", np.float64),
        ("for_the_match", np.int64),
        # What `survey` finds. Rivals are by their distance, from 1 for the next to move.
        ("odds", ODDS),
        ("hope", np.float64, WIDE),
        ("card_variance", np.float64),
        ("prices", PRICES),
        ("rivals", RIVAL, CARD_PLAYERS),
        ("their_end", np.float64),
        ("their_variance", np.float64),
        ("gift", np.float64, WIDE),
        ("gift_turns", np.float64, WIDE),
        ("offered", np.float64, WIDE),  # by rank, how keen the previous player is to throw one
        ("gift_weight", np.float64),
        ("last_turn", np.int64),
        ("impatience", np.float64),
        ("lead", np.float64),
        ("later_variance", np.float64),
        ("precision", np.float64),  # one over the usual deviation of all that is left to play
        # The ending last valued, the certain part of its margin, and whether the network added any.
        ("layout", np.uint8, WIDE),
        ("certain", np.float64),
        ("estimated", np.int64),
        # By slot, the first one in which every move is worth the same.
        ("twin", np.int64, WIDE),
        # The value of each card in each slot, or discarded; and the best yet found for each.
        ("moves", np.float64, (BY_RANK, WIDE)),
        ("drawn", np.float64, WIDE),
        ("scoring", SCORING),
    ],
    align=True,
)


def strong_mind(rules: Rules, weights: Weights, for_the_match: bool) -> NDArray[np.void]:
    mind = with_scoring(STRONG_MIND, rules)
    for name, array in weights.items():
        mind["network"][name] = array
    mean, deviation = mean_and_spread(rules)
    # Where cards are all worth much the same, the points at stake are those of pairing.
    mind["spread"] = unit = max(deviation, abs(mean) / 2) or 1
    mind["for_the_match"] = for_the_match
    mind["rivals"]["weight"] = 1 / (rules.players - 1)
    mind["network"]["shared"][0, net.RULES :] = _rules_as_inputs(rules, unit)
    return mind


def _rules_as_inputs(rules: Rules, unit: float) -> list[float]:
    penalty = rules.going_out_penalty
    sizes = [
        1 / (rules.players - 1),
        1 - 1 / rules.decks,
        slot_count(rules) / 3 - 2,
        max(cancelled_values(rules)[2] / unit, -2),
        max(sum(rules.matched_columns[:1]) / unit / 2, -2),
        0 if penalty == "double" else min(penalty / unit, _MOST_PENALTY) / 3,
    ]
    switches = [
        True,
        penalty == "double",
        rules.rows == 3,
        *(rules.cancel == kind for kind in ("lines", "anywhere", "none")),
        *(rules.flip_on_discard == kind for kind in FLIP_RULES[1:]),
        rules.flip_as_turn,
        rules.replace == "face-down",
        rules.peek,
        rules.knock,
        not rules.final_turn,
    ]
    return [*sizes, *switches]


@inline
def _size_up_the_cards(table: Record, mind: Record) -> None:
    """By rank, what a draw gains on average by replacing such a card; and a card's variance."""
    odds = mind.odds
    count_unseen(table, mind.scoring, odds)
    values, hopes = load(odds.value, 0), spread(0)
    for card in range(1, table.ranks + 1):
        gains = larger(add(values, spread(-odds.value[card])), spread(0))
        hopes = add_scaled(hopes, odds.chance[card], gains)
    store(mind.hope, 0, hopes)
    gaps = add(values, spread(-odds.value[FACE_DOWN]))
    mind.card_variance = mean_of(odds, times(gaps, gaps))


@inline
def _size_up(table: Record, mind: Record, distance: int) -> None:
    other, rival, odds = seat_at(table, distance), mind.rivals[distance], mind.odds
    layout, slots = table.shown[other], replaceable(table, other)
    price_layout(table, mind.scoring, odds, layout, mind.prices)
    unknown = holding(table, layout, FACE_DOWN)
    on_known = gains_in(mind.prices, layout, slots & ~unknown)
    gains = larger(on_known, gains_in(mind.prices, layout, slots & unknown))
    rival.hope = mean_of(odds, gains)
    # A card that was drawn and kept counts as the lower of two.
    rival.score = mind.prices.score
    rival.score -= count_bits(table.kept[other]) * mean_of(odds, load(mind.hope, 0))
    rival.variance = count_bits(unknown) * mind.card_variance
    rival.pace = mean_of(odds, if_above(gains, on_known, spread(1), spread(0)))
    if distance == table.players - 1:
        store(mind.offered, 0, spread(0))
        loose = slots & ~unknown & ~cancelled_slots(table, mind.scoring, layout)
        for slot in range(1, table.slots + 1):
            mind.offered[layout[slot]] += (loose >> slot & 1) * mind.hope[layout[slot]]
    if distance == 1:
        # What each discard would give them beyond a draw, and whether they would turn a card up.
        gifts = larger(add(gains, spread(-rival.hope)), spread(0))
        turns = if_above(gains, larger(on_known, spread(rival.hope)), spread(1), spread(0))
        for by_card, lanes in ((mind.gift, gifts), (mind.gift_turns, turns)):
            store(by_card, 0, lanes)
            # Lifting an unknown card discards one that is not yet known.
            by_card[FACE_DOWN], by_card[NO_GIFT] = mean_of(odds, lanes), 0


@inline
def seat_at(table: Record, distance: int) -> int:
    seat: int = table.player + distance
    return seat - table.players if seat >= table.players else seat


@inline
def _holes_to_come(table: Record, mind: Record) -> float:
    """Under a score limit, a guess."""
    holes: float = table.holes - table.hole - 1
    if table.score_limit:
        pace = HOLE_MEAN * table.slots * mind.spread
        for distance in range(table.players):
            this_hole = mind.rivals[distance].end if mind.last_turn else pace
            room = table.score_limit - table.totals[seat_at(table, distance)] - this_hole
            holes = min(holes, max(room / pace + 0.5, 0.0))
    return holes


@kernel(_nrt=False)
def weigh_rivals(table: Record, mind: Record) -> None:
    """Their weights, the player's lead on them before this hole, and the variance after it."""
    short_loops()
    a_hole = HOLE_VARIANCE * table.slots * mind.spread**2
    later = _holes_to_come(table, mind) * a_hole
    lowest, variance = math.inf, 0.0
    for distance in range(1, table.players):
        rival = mind.rivals[distance]
        rival.weight = table.totals[seat_at(table, distance)] + rival.end
        lowest = min(lowest, rival.weight)
        variance += rival.variance / (table.players - 1)
    softness = _SOFTNESS * math.sqrt(later + variance + 1e-4)
    total = 0.0
    for distance in range(1, table.players):
        rival = mind.rivals[distance]
        rival.weight = math.exp((lowest - rival.weight) / softness)
        total += rival.weight
    mind.lead = lowest - softness * math.log(total) - table.totals[table.player]
    squares = 0.0
    for distance in range(1, table.players):
        rival = mind.rivals[distance]
        rival.weight /= total
        squares += rival.weight**2
        mind.lead -= rival.weight * rival.end
    mind.later_variance = later * (1 + math.sqrt(squares))
    mind.precision = 1 / math.sqrt(mind.later_variance + a_hole)


@inline
def as_one_rival(table: Record, mind: Record) -> None:
    mind.their_end = mind.their_variance = 0
    for distance in range(1, table.players):
        rival = mind.rivals[distance]
        mind.their_end += rival.weight * rival.end
        mind.their_variance += rival.weight**2 * rival.variance


@inline
def standing_input(mind: Record, margin: float) -> float:
    """How far behind this margin leaves the player, times how much a point now matters."""
    deviations = min(max((margin - mind.lead) * mind.precision, -3.0), 3.0)
    return deviations * mind.spread * mind.precision  # type: ignore[no-any-return]


@inline
def _describe_rival(table: Record, mind: Record, distance: int, first: int) -> None:
    inputs, rival, other = mind.network.shared, mind.rivals[distance], seat_at(table, distance)
    blind = count_bits(table.blind[other])
    inputs[first + min(blind, net.MOST_BLIND)] = 1
    inputs[first + net.THEIR_PACE] = 4 * rival.pace - 1
    inputs[first + net.THEIR_EXIT] = 3 * rival.pace * (blind == 1)
    inputs[first + net.THEIR_SCORE] = rival.score / mind.spread / 3 - 1
    inputs[first + net.THEIR_HOPE] = rival.hope / mind.spread * 2 - 1
    inputs[first + net.THEIR_KEPT] = count_bits(table.kept[other]) / 2
    inputs[first + net.THEIR_WEIGHT] = 2 * rival.weight - 1


@inline
def _describe_table(table: Record, mind: Record) -> None:
    inputs, per_point = mind.network.shared, 1 / mind.spread
    for index in range(net.RULES):
        inputs[index] = 0
    nearest, fewest = 1, WIDE
    for distance in range(1, table.players):
        rival, other = mind.rivals[distance], seat_at(table, distance)
        blind = count_bits(table.blind[other])
        inputs[net.MEAN_SCORE] += rival.weight * (rival.score * per_point / 3 - 1)
        inputs[net.MEAN_HOPE] += rival.weight * (rival.hope * per_point * 2 - 1)
        inputs[net.MEAN_BLIND] += rival.weight * (blind / 2 - 1)
        inputs[net.MEAN_KEPT] += rival.weight * count_bits(table.kept[other]) / 2
        nearest, fewest = distance if blind < fewest else nearest, min(blind, fewest)
    _describe_rival(table, mind, 1, net.NEXT)
    _describe_rival(table, mind, table.players - 1, net.PREVIOUS)
    _describe_rival(table, mind, nearest, net.NEAREST_OUT)
    inputs[net.MEAN_CARD] = mind.odds.value[FACE_DOWN] * per_point * 2 - 3
    inputs[net.LOW_CARDS] = mind.hope[FACE_DOWN] * per_point * 10 - 4
    inputs[net.ROUNDS] = min(table.turns / (table.players * table.slots), _PATIENT_ROUNDS) * 2 - 1
    inputs[net.URGENCY] = 2 * mind.spread * mind.precision
    inputs[net.STANDING] = 2 * standing_input(mind, mind.prices.score - mind.their_end)
    net.feed_shared(mind.network)


@inline
def _mates(mind: Record, slot: int) -> int:
    """A code for the cards that share a line with the slot, in any order."""
    code, mates = 0, joining(mind.scoring, 1 << slot)
    while mates:
        code += 1 << 4 * mind.layout[lowest_bit(mates)]
        mates &= mates - 1
    return code


@inline
def _find_twins(table: Record, mind: Record) -> None:
    layout, worth, down = mind.layout, mind.prices.worth, table.face_down[table.player]
    for slot in range(1, table.slots + 1):
        mind.twin[slot] = slot
        for first in range(1, slot):
            alike = layout[first] == layout[slot] and down >> first & 1 == down >> slot & 1
            one, other = load(worth, first), load(worth, slot)
            priced_alike = alike and not any_above(one, other) and not any_above(other, one)
            if priced_alike and _mates(mind, first) == _mates(mind, slot):
                mind.twin[slot] = first
                break


@kernel(_nrt=False)
def survey(table: Record, mind: Record) -> None:
    """Work out all that does not depend on the move."""
    short_loops()
    _size_up_the_cards(table, mind)
    mind.last_turn = table.first_out != NOBODY and table.first_out != table.player
    plays = table.final_turn != 0
    for distance in range(1, table.players):
        _size_up(table, mind, distance)
        rival = mind.rivals[distance]
        plays &= seat_at(table, distance) != table.first_out
        gain = rival.hope * plays
        rival.end = rival.score - gain
        rival.variance += gain * gain / 2

    for slot in range(WIDE):
        mind.layout[slot] = table.shown[table.player, slot]
    price_layout(table, mind.scoring, mind.odds, mind.layout, mind.prices)
    _find_twins(table, mind)
    mind.rivals[0].end = mind.prices.score
    if mind.for_the_match and table.holes:
        weigh_rivals(table, mind)
    as_one_rival(table, mind)
    mind.gift_weight = mind.rivals[1].weight * (seat_at(table, 1) != table.first_out)
    # Players who all would rather wait must not wait for ever.
    overdue = max(table.turns / table.players - _PATIENT_ROUNDS * table.slots, 0)
    mind.impatience = overdue / 20 * (1 + table.doubles + table.penalty / mind.spread / 3)
    if not mind.last_turn:
        _describe_table(table, mind)
