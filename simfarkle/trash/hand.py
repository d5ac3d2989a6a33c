"""One hand. A slot's number is the rank that it wants."""

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.notation import FACE_DOWN, JACK, JOKER, SUITS
from simfarkle.core.jit.answers import to_fixed_tuple
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.policies.seats import SEATS, ask_seat
from simfarkle.core.run.jobs import Bits
from simfarkle.core.run.streams import DECK, add_jokers, deal, discard, draw, draw_card, new_deck
from simfarkle.trash.rules import MOST_SLOTS, STARTER_RULES, Rules, jokers, wild_ranks
from simfarkle.trash.view import View

Hands = NDArray[np.void]

NOBODY = -1
_WINNER, _LOSER, _ALTERNATE = range(3)
_BY_RANK, _YES_OR_NO = JOKER + 1, 0b11

TABLE = np.dtype(
    [
        ("match", np.uint64),
        ("matches", np.int64),
        ("sizes", np.int64, 2),
        ("shown", np.uint8, (2, _BY_RANK)),
        ("unseen", np.int64, _BY_RANK),
        ("turns", np.int64),
        ("player", np.int64),
        ("question", np.int64),
        ("card", np.int64),
        ("legal", np.int64),
    ],
    align=True,
)
"""All that a player can see, and so all that a policy is given."""

HAND = np.dtype(
    [
        ("table", TABLE),
        ("deck", DECK),
        ("seats", SEATS),
        ("wilds", np.int64),
        ("jokers", np.int64),
        ("first_discard", np.int64),
        ("next_starter", np.int64),
        ("hidden", np.uint8, (2, _BY_RANK)),
        # A bit for each rank that a player can place.
        ("fits", np.int64, 2),
        ("face_down", np.int64, 2),
        ("winner", np.int64),
        # The last turn, for a replay: each card in hand, the slot lifted, and any wild put there.
        ("took", np.int64),
        ("placed", np.int64),
        ("chain", np.uint8, (MOST_SLOTS, 3)),
    ],
    align=True,
)


def new_hands(rules: Rules) -> Hands:
    hands = np.zeros(1, HAND)
    hands["wilds"] = sum(1 << rank for rank in wild_ranks(rules))
    hands["jokers"], hands["first_discard"] = jokers(rules), rules.first_discard
    hands["next_starter"] = STARTER_RULES.index(rules.next_starter)
    hands["table"]["legal"] = _YES_OR_NO
    return hands


@kernel
def deal_hand(hand: Record, match: Bits, number: int, starter: int) -> None:
    """Deal hand `number`, from 0, of the match with this stream, to the table's `sizes`."""
    table = hand.table
    table.match = match
    table.matches += number == 0
    new_deck(hand.deck, 1, draw(match, number))
    add_jokers(hand.deck, hand.jokers)
    for player in (starter, 1 - starter):
        size = table.sizes[player]
        for slot in range(_BY_RANK):
            table.shown[player, slot] = FACE_DOWN
        for slot in range(1, size + 1):
            hand.hidden[player, slot] = deal(hand.deck)
        hand.fits[player], hand.face_down[player] = (2 << size) - 2 | hand.wilds, size
    for rank in range(1, JOKER):
        table.unseen[rank] = SUITS
    table.unseen[JOKER] = hand.jokers
    table.player, table.turns, table.card, hand.winner = starter, 0, FACE_DOWN, NOBODY
    if hand.first_discard:
        table.card = deal(hand.deck)
        table.unseen[table.card] -= 1
        discard(hand.deck, table.card)


@inline
def _place(hand: Record, player: int, card: int) -> int:
    """Put a card that fits in the layout, and return the card that is lifted."""
    table, slot, wild = hand.table, card, card
    if card < JACK:  # it has a slot of its own, where a wild card may be lying
        hand.fits[player] ^= 1 << card
        wild, table.shown[player, card] = table.shown[player, card], card
    if wild != FACE_DOWN:
        slot = 1
        while table.shown[player, slot] != FACE_DOWN:
            slot += 1
        table.shown[player, slot] = wild
    hand.chain[hand.placed, 0], hand.chain[hand.placed, 1] = card, slot
    hand.chain[hand.placed, 2] = wild
    hand.placed += 1
    hand.face_down[player] -= 1
    lifted: int = hand.hidden[player, slot]
    table.unseen[lifted] -= 1
    return lifted


@kernel
def play_turn(hand: Record) -> None:
    table, deck = hand.table, hand.deck
    player, card = table.player & 1, table.card
    hand.took, hand.placed = hand.fits[player] >> card & 1 and ask_seat(hand.seats, table), 0
    if hand.took:
        deck.in_pile -= 1
    else:
        card = draw_card(deck, table)
    while hand.fits[player] >> card & 1 and hand.face_down[player]:
        card = _place(hand, player, card)
    discard(deck, card)
    if not hand.face_down[player]:
        hand.winner = player
    table.card, table.player, table.turns = card, 1 - player, table.turns + 1


@kernel
def next_starter(hand: Record, starter: int) -> int:
    if hand.next_starter == _ALTERNATE:
        return 1 - starter
    return int(hand.winner if hand.next_starter == _WINNER else 1 - hand.winner)


@kernel
def always(table: Record, mind: Record) -> int:
    """The kernel of both built-in policies."""
    return int(mind.takes)


@inline
def _layout(table: Record, player: int) -> NDArray[np.int64]:
    layout = np.empty(table.sizes[player], np.int64)
    for slot in range(len(layout)):
        layout[slot] = table.shown[player, slot + 1]
    return layout


@inline
def _view(table: Record, unseen: tuple[int, ...]) -> View:
    own, other = _layout(table, table.player), _layout(table, 1 - table.player)
    return View(table.card, own, other, unseen, table.turns)


@kernel
def view_of(table: Record) -> View:
    return _view(table, to_fixed_tuple(table.unseen, JOKER))


@kernel
def view_with_jokers(table: Record) -> View:
    return _view(table, to_fixed_tuple(table.unseen, _BY_RANK))
