"""One hand. A slot's number is the rank that it wants."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.limits import CARD_PLAYERS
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
        ("players", np.int64),
        ("sizes", np.int64, CARD_PLAYERS),
        ("shown", np.uint8, (CARD_PLAYERS, _BY_RANK)),
        ("winner", np.int64),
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
        ("wilds_move", np.int64),
        ("decks", np.int64),
        ("jokers", np.int64),
        ("last_turn", np.int64),
        ("first_discard", np.int64),
        ("next_starter", np.int64),
        ("hidden", np.uint8, (CARD_PLAYERS, _BY_RANK)),
        # A bit for each rank that a player can place.
        ("fits", np.int64, CARD_PLAYERS),
        ("face_down", np.int64, CARD_PLAYERS),
        ("starter", np.int64),
        ("over", np.int64),
        # The last turn, for a replay: each card in hand, the slot lifted, and any wild put there.
        ("dealt_again", np.int64),
        ("took", np.int64),
        ("placed", np.int64),
        ("chain", np.uint8, (MOST_SLOTS, 3)),
    ],
    align=True,
)


def new_hands(rules: Rules) -> Hands:
    hands = np.zeros(1, HAND)
    hands["wilds"] = sum(1 << rank for rank in wild_ranks(rules))
    for key in ("wilds_move", "decks", "first_discard", "last_turn"):
        hands[key] = getattr(rules, key)
    hands["jokers"] = jokers(rules)
    hands["table"]["players"] = rules.players
    hands["next_starter"] = STARTER_RULES.index(rules.next_starter)
    hands["table"]["legal"] = _YES_OR_NO
    return hands


@inline
def _next_player(table: Record, player: int) -> int:
    return player + 1 if player + 1 < table.players else 0


@kernel
def _deal(hand: Record, stream: Bits) -> None:
    table, player = hand.table, hand.starter
    new_deck(hand.deck, hand.decks, stream)
    add_jokers(hand.deck, hand.jokers)
    for _ in range(table.players):
        size = table.sizes[player]
        for slot in range(_BY_RANK):
            table.shown[player, slot] = FACE_DOWN
        for slot in range(1, size + 1):
            hand.hidden[player, slot] = deal(hand.deck)
        hand.fits[player], hand.face_down[player] = (2 << size) - 2 | hand.wilds, size
        player = _next_player(table, player)
    for rank in range(1, JOKER):
        table.unseen[rank] = SUITS * hand.decks
    table.unseen[JOKER] = hand.jokers
    table.player, table.card = hand.starter, FACE_DOWN
    if hand.first_discard:
        table.card = deal(hand.deck)
        table.unseen[table.card] -= 1
        discard(hand.deck, table.card)


@kernel
def deal_hand(hand: Record, match: Bits, number: int, starter: int) -> None:
    """Deal hand `number`, from 0, of the match with this stream, to the table's `sizes`."""
    table = hand.table
    table.match = match
    table.matches += number == 0
    table.turns, table.winner = 0, NOBODY
    hand.starter, hand.over = starter, False
    _deal(hand, draw(match, number))


@kernel
def _is_blocked(hand: Record) -> bool:
    """Whether every card that anybody needs lies in a layout, once the stock has run out."""
    wanted = loose = 0
    for player in range(hand.table.players):
        wanted |= hand.fits[player]
    for place in range(hand.deck.in_pile):
        loose |= 1 << hand.deck.pile[place]
    return not wanted & loose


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
        if not hand.wilds_move:
            hand.fits[player] ^= 1 << slot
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
    player, card = np.uint64(table.player), table.card
    hand.took, hand.placed = hand.fits[player] >> card & 1 and ask_seat(hand.seats, table), 0
    if hand.took:
        deck.in_pile -= 1
    else:
        card = draw_card(deck, table)
    while hand.fits[player] >> card & 1 and hand.face_down[player]:
        card = _place(hand, player, card)  # type: ignore[arg-type]
    discard(deck, card)
    if not hand.face_down[player] and table.winner == NOBODY:
        table.winner = player
    table.card, table.player = card, _next_player(table, table.player)
    table.turns += 1
    hand.dealt_again = False
    if table.winner != NOBODY:
        hand.over = not hand.last_turn or table.player == table.winner
    elif not deck.in_stock and _is_blocked(hand):
        hand.dealt_again = True
        _deal(hand, draw(deck.stream, -1))


@kernel
def end_hand(hand: Record, goal: int) -> int:
    """Take a slot from each full layout, and return a bit for each that has reached the goal."""
    table, winners = hand.table, 0
    for player in range(table.players):
        if not hand.face_down[player]:
            table.sizes[player] -= 1
            winners |= (table.sizes[player] <= goal) << player
    return winners


@kernel
def next_starter(hand: Record) -> int:
    table = hand.table
    if hand.next_starter == _WINNER:
        return int(table.winner)
    return _next_player(table, table.winner if hand.next_starter == _LOSER else hand.starter)


@kernel
def always(table: Record, mind: Record) -> int:
    """The kernel of both built-in policies."""
    return int(mind.takes)


@functools.cache
def viewer(ranks: int) -> Callable[[Record], View]:
    """The kernel that makes a `View`, whose `unseen` has this length."""

    def view_of(table: Record) -> View:
        layouts = np.full((table.players, MOST_SLOTS), -1, np.int64)
        player, following = table.player, _next_player(table, table.player)
        for place in range(table.players):
            for slot in range(table.sizes[player]):
                layouts[place, slot] = table.shown[player, slot + 1]
            player = _next_player(table, player)
        return View(
            table.card,
            layouts[0][: table.sizes[player]],
            layouts[1][: table.sizes[following]],
            to_fixed_tuple(table.unseen, ranks),
            table.turns,
            layouts[1:],
            table.winner != NOBODY,
        )

    return kernel(view_of)
