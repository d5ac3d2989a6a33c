"""One hole, as a run of questions and answers.

`_take`, `_place`, `_flip` and `_knock` each carry out an answer and pose the next question, so a
simulation, a rollout and a replay all follow the same rules. Under `peek`, the table shows a
player's own cards only while it is their move.
"""

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints, Record
from simfarkle.core.inputs.limits import CARD_PLAYERS
from simfarkle.core.inputs.notation import FACE_DOWN, JOKER, SUITS
from simfarkle.core.jit.bits import copy_record, count_bits, nth_bit
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.policies.seats import SEATS, ask_seat
from simfarkle.core.run.jobs import Bits
from simfarkle.core.run.streams import (
    DECK,
    add_jokers,
    below,
    deal,
    discard,
    draw,
    draw_card,
    new_deck,
)
from simfarkle.golf.keys import FLIP_RULES, slot_count
from simfarkle.golf.model.baseline import NO_LIMIT, plain_answer, plan_turn, planned_slot
from simfarkle.golf.model.scoring import (
    SCORING,
    WIDE,
    as_set,
    card_values,
    rank_values,
    slot_grid,
    with_scoring,
)
from simfarkle.golf.model.table import (
    FLIP,
    FLIP_INSTEAD,
    KNOCK,
    MUST_BUT_LAST,
    NEVER,
    NO_SLOT,
    NOBODY,
    OPTIONAL,
    OVER,
    PLACE,
    TABLE,
    TAKE,
    TURN_UP,
    YES_OR_NO,
    Index,
    known_points,
    next_player,
    replaceable,
)
from simfarkle.golf.rules import Rules

Holes = NDArray[np.void]

HOLE = np.dtype(
    [
        ("table", TABLE),
        ("deck", DECK),
        ("seats", SEATS),
        # In `NO_SLOT`, here and in the table's `shown`, lies the card last in hand.
        ("cards", np.uint8, (CARD_PLAYERS, WIDE)),
        ("stalled", np.int64),
        ("first_hole", np.int64),
        # The slots among which the opening cards are drawn; none where the players choose.
        ("opening", np.int64),
        ("scoring", SCORING),
    ],
    align=True,
)

_SAME_NAME = (
    *("players", "decks", "jokers", "columns", "turn_up", "peek", "knock"),
    *("flip_as_turn", "final_turn", "max_turns", "score_limit"),
)


def new_holes(rules: Rules, count: int = 1) -> Holes:
    """Records with the rules filled in, and no match. The spare ones are for trying moves."""
    holes = with_scoring(HOLE, rules, count)
    table, every_slot = holes["table"], as_set(slot_grid(rules))
    for key in _SAME_NAME:
        table[key] = getattr(rules, key)
    table["ranks"] = len(rank_values(rules))
    table["values"] = card_values(rules)
    table["slots"] = slot_count(rules)
    table["every_slot"] = every_slot
    table["pairs_anywhere"] = rules.cancel == "anywhere"
    table["flip_rule"] = FLIP_RULES.index(rules.flip_on_discard)
    table["replaces_up"] = every_slot if rules.replace == "any" else 0
    if rules.going_out_penalty == "double":
        table["doubles"] = True
    else:
        table["penalty"] = rules.going_out_penalty
    if rules.turn_up_slots != "chosen":
        at_random = rules.turn_up_slots == "random"
        holes["opening"] = every_slot if at_random else as_set(rules.turn_up_slots)
    return holes


@inline
def copy_hole(copy: Record, hole: Record) -> None:
    """Into a record that has the same rules."""
    copy_record(copy.table, hole.table)
    copy_record(copy.deck, hole.deck)
    copy_record(copy.seats, hole.seats)
    copy.stalled = hole.stalled
    for player in range(hole.table.players):
        for slot in range(WIDE):
            copy.cards[player, slot] = hole.cards[player, slot]


@kernel
def look_as(hole: Record, player: int) -> None:
    """Hide what only the player to move knows, and show the table as this player knows it."""
    table = hole.table
    table.shown[table.player, NO_SLOT] = FACE_DOWN
    for slot in range(1, table.slots + 1):
        if table.private[table.player] >> slot & 1:
            table.shown[table.player, slot] = FACE_DOWN
            table.unseen[hole.cards[table.player, slot]] += 1
        if table.private[player] >> slot & 1:
            table.shown[player, slot] = hole.cards[player, slot]
            table.unseen[hole.cards[player, slot]] -= 1
    table.player = player


@inline
def _pass_on(hole: Record) -> None:
    following = next_player(hole.table, hole.table.player)
    if hole.table.peek:
        look_as(hole, following)
    hole.table.player = following


@inline
def _offer_a_card(table: Record) -> None:
    table.question, table.legal = TAKE, YES_OR_NO
    if table.flip_as_turn:
        table.question, table.legal = FLIP_INSTEAD, table.face_down[table.player] | 1 << NO_SLOT


@inline
def start_turn(table: Record) -> None:
    _offer_a_card(table)
    if table.knock and table.first_out == NOBODY:
        table.question, table.legal = KNOCK, YES_OR_NO


@inline
def _see(hole: Record, player: Index, slot: Index) -> int:
    """Show the player the card in this slot, and return it."""
    table = hole.table
    card: int = hole.cards[player, slot]
    table.unseen[card] -= table.shown[player, slot] == FACE_DOWN
    table.shown[player, slot] = card
    table.blind[player] &= ~(1 << np.int64(slot))
    return card


@inline
def _end_turn(hole: Record, player: Index) -> None:
    table = hole.table
    if not table.face_down[player] and table.first_out == NOBODY:
        table.first_out = player
    table.turns += 1
    _pass_on(hole)
    start_turn(table)
    if table.first_out != NOBODY and (table.player == table.first_out or not table.final_turn):
        table.question = OVER
    elif table.turns >= table.max_turns:
        table.question, hole.stalled = OVER, True


@inline
def _take(hole: Record, takes: int) -> None:
    table = hole.table
    if takes:
        hole.deck.in_pile -= 1
    else:
        table.card = draw_card(hole.deck, table)
    table.question = PLACE
    table.legal = replaceable(table, np.uint64(table.player)) | (not takes) << NO_SLOT


@inline
def _place(hole: Record, player: Index, slot: Index) -> None:
    table, card = hole.table, hole.table.card
    # With the card in `NO_SLOT`, discarding it is a swap too, and there is no branch to mispredict.
    hole.cards[player, NO_SLOT] = table.shown[player, NO_SLOT] = card
    lifted = _see(hole, player, slot)
    hole.cards[player, slot] = table.shown[player, slot] = card
    discard(hole.deck, lifted)
    table.card = lifted
    changed = 1 << np.int64(slot) & table.every_slot
    if table.peek:
        drawn = changed if table.legal >> NO_SLOT & 1 else 0
        table.face_down[player] |= changed
        table.private[player] = table.private[player] & ~changed | drawn
        table.kept[player] = table.kept[player] & ~changed | drawn
    else:
        table.face_down[player] &= ~changed
    if table.flip_rule == NEVER or slot != NO_SLOT:
        _end_turn(hole, player)
    else:
        table.question = FLIP
        table.legal = table.face_down[player] | may_decline_flip(table) << NO_SLOT


@inline
def may_decline_flip(table: Record) -> bool:
    """After a discard."""
    if table.flip_rule == MUST_BUT_LAST:
        return count_bits(table.face_down[table.player]) == 1
    return table.flip_rule in (NEVER, OPTIONAL)


@inline
def _has_opened(table: Record) -> bool:
    return bool(count_bits(table.blind[table.player]) == table.slots - table.turn_up)


@kernel
def _open(hole: Record, slot: int) -> None:
    """Turn up one of the first cards, or peek at it."""
    table, player = hole.table, np.uint64(hole.table.player)
    _see(hole, player, np.uint64(slot))
    if table.peek:
        table.private[player] |= 1 << slot
    else:
        table.face_down[player] ^= 1 << slot
    if _has_opened(table):
        _pass_on(hole)
    table.legal = table.blind[table.player]
    if _has_opened(table):
        start_turn(table)


@kernel
def _flip(hole: Record, slot: int) -> None:
    """After a discard, or as a turn."""
    table, player = hole.table, np.uint64(hole.table.player)
    if slot != NO_SLOT:
        _see(hole, player, np.uint64(slot))
        table.face_down[player] ^= 1 << slot
        table.private[player] &= ~(1 << slot)
        table.kept[player] &= ~(1 << slot)
    if table.question == FLIP_INSTEAD and slot == NO_SLOT:
        table.question, table.legal = TAKE, YES_OR_NO
    else:
        _end_turn(hole, player)


@kernel
def _knock(hole: Record, knocks: int) -> None:
    if knocks:
        hole.table.first_out = hole.table.player
        _end_turn(hole, np.uint64(hole.table.player))
    else:
        _offer_a_card(hole.table)


@kernel
def make_move(hole: Record, answer: int) -> None:
    question = hole.table.question
    if question == TURN_UP:
        _open(hole, answer)
    elif question == TAKE:
        _take(hole, answer)
    elif question == PLACE:
        _place(hole, np.uint64(hole.table.player), np.uint64(answer))
    elif question == KNOCK:
        _knock(hole, answer)
    else:
        _flip(hole, answer)


@kernel
def deal_hole(hole: Record, match: Bits, number: int, starter: int) -> None:
    """Deal hole `number`, from 0, of the match with this stream."""
    table, deck = hole.table, hole.deck
    new_deck(deck, table.decks, draw(match, 2 * number))
    add_jokers(deck, table.jokers * table.decks)
    table.match, table.luck = match, draw(match, 2 * number + 1)
    table.matches += number == hole.first_hole
    player = starter
    for _ in range(table.players):
        seat = np.uint64(player)
        for slot in range(1, table.slots + 1):
            hole.cards[seat, np.uint64(slot)] = deal(deck)
        for slot in range(WIDE):
            table.shown[seat, slot] = FACE_DOWN
        table.face_down[seat] = table.blind[seat] = table.every_slot
        table.private[seat] = table.kept[seat] = 0
        player = next_player(table, player)
    for rank in range(1, JOKER):
        table.unseen[rank] = SUITS * table.decks
    table.unseen[JOKER] = table.jokers * table.decks
    table.card = deal(deck)
    table.unseen[table.card] -= 1
    discard(deck, table.card)
    table.hole, table.turns, table.first_out = number, 0, NOBODY
    table.player, table.question, table.legal = starter, TURN_UP, table.every_slot
    hole.stalled = False
    if not table.turn_up:
        start_turn(table)
    for opened in range(table.players * table.turn_up if hole.opening else 0):
        among = hole.opening & table.legal
        _open(hole, nth_bit(among, below(draw(table.luck, 2 + opened), count_bits(among))))


@kernel
def next_answer(hole: Record) -> int:
    return ask_seat(hole.seats, hole.table)


@inline
def _play_by_threshold(hole: Record, player: Index, limit: int) -> None:
    plan = plan_turn(hole.table, hole.scoring, player, limit, hole.table.every_slot)
    slot = planned_slot(hole.table, hole.scoring, player, limit, plan)
    _take(hole, slot != NO_SLOT)
    if slot == NO_SLOT:
        slot = planned_slot(hole.table, hole.scoring, player, limit, plan)
    _place(hole, player, np.uint64(slot))


@kernel(_nrt=False)
def play_out(hole: Record, limits: Ints | None = None) -> None:
    """Make moves until the hole is over. Policies that have `limits` are not called."""
    table, seats = hole.table, hole.seats
    while table.question != OVER:
        player = np.uint64(table.player)
        limit = NO_LIMIT if limits is None else limits[seats.policy[player]]
        if limit == NO_LIMIT:
            make_move(hole, ask_seat(seats, table))
        elif table.question == TAKE:
            _play_by_threshold(hole, player, limit)
        else:
            make_move(hole, plain_answer(table))


@kernel
def _layout_points(hole: Record, player: int) -> int:
    return known_points(hole.table, hole.scoring, hole.cards[player])


@kernel
def penalty_of(hole: Record, player: int) -> int:
    table = hole.table
    if player != table.first_out or not (table.penalty or table.doubles):
        return 0
    points = _layout_points(hole, player)
    for other in range(table.players):
        if _layout_points(hole, other) < points:
            return max(points, 0) if table.doubles else int(table.penalty)
    return 0


@kernel
def points_of(hole: Record, player: int) -> int:
    return _layout_points(hole, player) + penalty_of(hole, player)


@kernel
def margin_of(hole: Record, player: int) -> int:
    """The player's points less the others' mean, times the number of others to keep it whole."""
    margin: int = hole.table.players * points_of(hole, player)
    for other in range(hole.table.players):
        margin -= points_of(hole, other)
    return margin


@kernel
def add_to_totals(hole: Record) -> bool:
    """Of a hole that is over. Returns whether the match is, too."""
    table = hole.table
    over: bool = table.hole + 1 >= table.holes
    for player in range(table.players):
        table.totals[player] += points_of(hole, player)
        over |= 0 < table.score_limit <= table.totals[player]
    return over
