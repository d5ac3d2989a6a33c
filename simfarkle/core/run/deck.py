"""The stock and the discard pile, for kernels.

The stock is shuffled as it is dealt: each deal picks one of the cards left, which is a
Fisher-Yates shuffle that never pays for the cards that nobody draws.
"""

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.compiled.jit import inline
from simfarkle.core.inputs.cards import JOKER, MAX_DECKS, MAX_JOKERS_A_DECK, RANKS, SUITS
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import below, draw

DECK_SIZE = RANKS * SUITS
_NEW_DECKS = np.tile(np.arange(1, RANKS + 1, dtype=np.uint8), SUITS * MAX_DECKS)
_MOST_CARDS = (DECK_SIZE + MAX_JOKERS_A_DECK) * MAX_DECKS

DECK = np.dtype(
    [
        ("stream", np.uint64),
        ("dealt", np.int64),
        # The next deal's, drawn ahead so that a card is at hand soon after a mispredicted branch.
        ("bits", np.uint64),
        ("in_stock", np.int64),
        ("in_pile", np.int64),
        ("stock", np.uint8, _MOST_CARDS),
        ("pile", np.uint8, _MOST_CARDS),
    ],
    align=True,
)


@inline
def shuffle_by(deck: Record, stream: Bits) -> None:
    deck.stream, deck.dealt, deck.bits = stream, 0, draw(stream, 0)


@inline
def new_deck(deck: Record, decks: int, stream: Bits) -> None:
    shuffle_by(deck, stream)
    deck.in_stock, deck.in_pile = decks * DECK_SIZE, 0
    for place in range(decks * DECK_SIZE):
        deck.stock[place] = _NEW_DECKS[place]


@inline
def add_jokers(deck: Record, jokers: int) -> None:
    """Put this many jokers, in all, into a new deck."""
    for _ in range(jokers):
        deck.stock[np.uint64(deck.in_stock)] = JOKER
        deck.in_stock += 1


@inline
def deal(deck: Record) -> int:
    """The next card of a stock that is not empty."""
    place = np.uint64(below(deck.bits, deck.in_stock))
    card: int = deck.stock[place]
    deck.dealt += 1
    deck.bits = draw(deck.stream, deck.dealt)
    deck.in_stock -= 1
    deck.stock[place] = deck.stock[np.uint64(deck.in_stock)]
    return card


@inline
def discard(deck: Record, card: int) -> None:
    deck.pile[np.uint64(deck.in_pile)] = card
    deck.in_pile += 1


@inline
def draw_card(deck: Record, table: Record) -> int:
    """Draw for all to see, keeping the table's count of `unseen` cards by rank.

    An empty stock is first made anew from the discards, less the top one.
    """
    if not deck.in_stock:
        deck.in_stock = deck.in_pile - 1
        for place in range(deck.in_stock):
            deck.stock[place] = deck.pile[place]
            table.unseen[deck.pile[place]] += 1
        deck.pile[0], deck.in_pile = deck.pile[deck.in_stock], 1
    card = deal(deck)
    table.unseen[card] -= 1
    return card
