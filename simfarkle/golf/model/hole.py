"""One hole, as a run of questions and answers.

`_take`, `_place` and `_flip` each carry out an answer and pose the next question, so a simulation,
a rollout and a replay all follow the same rules.
"""

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.notation import FACE_DOWN, JOKER, SUITS
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.policies.seats import SEATS, ask_seat
from simfarkle.core.run.jobs import Bits
from simfarkle.core.run.streams import DECK, add_jokers, deal, discard, draw, draw_card, new_deck
from simfarkle.golf.model.scoring import COLUMNS, SLOTS, card_values, column_points, rank_values
from simfarkle.golf.model.table import (
    ANY_SLOT,
    BY_SLOT,
    FLIP,
    FLIP_INSTEAD,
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
    Choices,
    Index,
    best_slot,
    by_card,
    face_down_slots,
    first_legal,
    next_player,
)
from simfarkle.golf.rules import FLIP_RULES, MOST_PLAYERS, Rules

Holes = NDArray[np.void]

HOLE = np.dtype(
    [
        ("table", TABLE),
        ("deck", DECK),
        ("seats", SEATS),
        # In `NO_SLOT`, here and in the table's `shown`, lies the card last in hand.
        ("cards", np.uint8, (MOST_PLAYERS, BY_SLOT)),
        ("stalled", np.int64),
    ],
    align=True,
)


def new_holes(rules: Rules, count: int = 1) -> Holes:
    """Records with the rules filled in. The spare ones are for trying moves on copies."""
    holes = np.zeros(count, HOLE)
    table = holes["table"]
    for key in Rules.model_fields.keys() & set(TABLE.names or ()) - {"values"}:
        table[key] = getattr(rules, key)
    table["ranks"] = len(rank_values(rules))
    table["flip_rule"] = FLIP_RULES.index(rules.flip_on_discard)
    table["values"] = card_values(rules)
    table["column_points"] = column_points(rules)
    return holes


@inline
def _start_turn(table: Record) -> None:
    table.question, table.legal = TAKE, YES_OR_NO
    if table.flip_as_turn:
        table.question, table.legal = FLIP_INSTEAD, face_down_slots(table) | 1 << NO_SLOT


@kernel
def deal_hole(hole: Record, match: Bits, number: int, starter: int) -> None:
    """Deal hole `number`, from 0, of the match with this stream."""
    table, deck = hole.table, hole.deck
    new_deck(deck, table.decks, draw(match, 2 * number))
    add_jokers(deck, table.jokers * table.decks)
    table.match, table.luck = match, draw(match, 2 * number + 1)
    table.matches += number == 0
    player = starter
    for _ in range(table.players):
        for slot in range(1, BY_SLOT):
            hole.cards[np.uint8(player), slot] = deal(deck)
        for slot in range(BY_SLOT):
            table.shown[player, slot] = FACE_DOWN
        table.face_down[player] = SLOTS
        player = next_player(table, player)
    for rank in range(1, JOKER):
        table.unseen[rank] = SUITS * table.decks
    table.unseen[JOKER] = table.jokers * table.decks
    table.card = deal(deck)
    table.unseen[table.card] -= 1
    discard(deck, table.card)
    table.hole, table.starter, table.turns, table.first_out = number, starter, 0, NOBODY
    table.player, table.question, table.legal = starter, TURN_UP, ANY_SLOT
    if not table.turn_up:
        _start_turn(table)
    hole.stalled = False


@inline
def _turn_up(hole: Record, player: Index, slot: Index) -> int:
    """Show the card in this slot, if it is face down, and return it."""
    table = hole.table
    card: int = hole.cards[player, slot]
    was_down = table.shown[player, slot] == FACE_DOWN
    table.face_down[player] -= was_down
    table.unseen[card] -= was_down
    table.shown[player, slot] = card
    return card


@inline
def _end_turn(hole: Record, player: Index) -> None:
    table = hole.table
    if not table.face_down[player] and table.first_out == NOBODY:
        table.first_out = player
    table.turns += 1
    table.player = next_player(table, np.int64(player))  # type: ignore[arg-type]
    _start_turn(table)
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
    table.question, table.legal = PLACE, ANY_SLOT | (not takes) << NO_SLOT


@inline
def _place(hole: Record, player: Index, slot: Index) -> None:
    table, card = hole.table, hole.table.card
    # With the card in `NO_SLOT`, discarding it is a swap too, and there is no branch to mispredict.
    hole.cards[player, NO_SLOT] = table.shown[player, NO_SLOT] = card
    lifted = _turn_up(hole, player, slot)
    hole.cards[player, slot] = table.shown[player, slot] = card
    discard(hole.deck, lifted)
    table.card = lifted
    if table.flip_rule == NEVER or slot != NO_SLOT:
        _end_turn(hole, player)
    else:
        table.question = FLIP
        table.legal = face_down_slots(table) | (table.flip_rule == OPTIONAL) << NO_SLOT


@inline
def _flip(hole: Record, player: Index, slot: Index) -> None:
    """In the opening, after a discard, or as a turn."""
    table = hole.table
    if slot != NO_SLOT:
        _turn_up(hole, player, slot)
    if table.question == TURN_UP:
        if table.face_down[player] == SLOTS - table.turn_up:
            table.player = next_player(table, table.player)
        table.legal = face_down_slots(table)
        if table.face_down[table.player] == SLOTS - table.turn_up:
            _start_turn(table)
    elif table.question == FLIP_INSTEAD and slot == NO_SLOT:
        table.question, table.legal = TAKE, YES_OR_NO
    else:
        _end_turn(hole, player)


@kernel
def make_move(hole: Record, answer: int) -> None:
    player, slot = np.uint64(hole.table.player), np.uint64(answer)
    if hole.table.question == TAKE:
        _take(hole, answer)
    elif hole.table.question == PLACE:
        _place(hole, player, slot)
    else:
        _flip(hole, player, slot)


@kernel
def next_answer(hole: Record) -> int:
    return ask_seat(hole.seats, hole.table)


@inline
def _play_turn_by(choices: Record, hole: Record, player: Index) -> None:
    columns = by_card(choices, hole.table.shown[player])
    slot = best_slot(columns, hole.table.card)
    _take(hole, slot != NO_SLOT)
    if slot == NO_SLOT:
        slot = best_slot(columns, hole.table.card)
    _place(hole, player, np.uint64(slot))


@kernel(_nrt=False)
def play_out(hole: Record, choices: Choices | None = None) -> None:
    """Make moves until the hole is over. Policies with `choices` are not called, but read."""
    table, seats = hole.table, hole.seats
    while table.question != OVER:
        player = np.uint64(table.player)
        tabulated = choices is not None and choices[seats.policy[player]].filled
        if table.question == TAKE:
            if choices is not None and tabulated:
                _play_turn_by(choices[seats.policy[player]], hole, player)
                continue
            _take(hole, ask_seat(seats, table))
        if table.question == PLACE:
            _place(hole, player, np.uint64(ask_seat(seats, table)))
        else:
            slot = first_legal(table) if tabulated else ask_seat(seats, table)
            _flip(hole, player, np.uint64(slot))


@inline
def _layout_points(hole: Record, player: int) -> int:
    points = 0
    for slot in range(1, COLUMNS + 1):
        upper, lower = hole.cards[player, slot], hole.cards[player, slot + COLUMNS]
        points += hole.table.column_points[upper, lower]
    return points


@kernel
def penalty_of(hole: Record, player: int) -> int:
    table, beaten = hole.table, False
    if player == table.first_out:
        for other in range(table.players):
            beaten |= _layout_points(hole, other) < _layout_points(hole, player)
    return table.going_out_penalty if beaten else 0


@kernel
def points_of(hole: Record, player: int) -> int:
    penalty = penalty_of(hole, player) if hole.table.going_out_penalty else 0
    return _layout_points(hole, player) + penalty


@kernel
def margin_of(hole: Record, player: int) -> int:
    """The player's points less the others' mean, times the number of others to keep it whole."""
    margin: int = hole.table.players * points_of(hole, player)
    for other in range(hole.table.players):
        margin -= points_of(hole, other)
    return margin
