"""Random numbers as a function of (seed, trial, draw), and the dice and decks drawn from them.

The generator is SplitMix64 (Steele, Lea and Flood, 2014), whose k-th output needs no earlier one.
The seed picks a place in its cycle, and each trial owns the next stretch of about 2²⁴ draws. So
any worker can play any trial, and compared policies meet the same dice.

The stock is shuffled as it is dealt: each deal picks one of the cards left, which is a
Fisher-Yates shuffle that never pays for the cards that nobody draws.
"""

import numpy as np

from simfarkle.core.arrays import Ints, Record
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import (
    JOKER,
    MAX_DECKS,
    MAX_JOKERS_A_DECK,
    RANKS,
    SUITS,
    every_roll,
)
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import high_word
from simfarkle.core.run.jobs import Bits, resolve_seed, seed_key

_DRAWS_PER_TRIAL = 2**24 + 43
_FRACTION = np.uint64(2**64 - 2**16)
_DRAW_STEP = np.uint64(0x9E3779B97F4A7C15)
_TRIAL_STEP = np.uint64(int(_DRAW_STEP) * _DRAWS_PER_TRIAL % 2**64)

_BLOCK = 2**16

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
def trial_stream(key: Bits, trial: int) -> Bits:
    return np.uint64(key) + np.uint64(trial) * _TRIAL_STEP


@inline
def draw(stream: Bits, index: int) -> Bits:
    """64 random bits. They can also serve as a stream of their own, for a hand or a player."""
    bits = np.uint64(stream) + np.uint64(index) * _DRAW_STEP
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def below(bits: Bits, count: int) -> int:
    """One of `count` (at most 65,536) outcomes, each as likely as the next to within 2⁻⁴⁸.

    With 6ⁿ outcomes, this is a roll's number; fewer dice from the same bits are its first dice.
    """
    scaled = (np.uint64(bits) >> np.uint64(16)) * np.uint64(count)
    return np.int64(scaled >> np.uint64(48))  # type: ignore[return-value]


@inline
def below_many(bits: Bits, count: int) -> int:
    """The same outcome as `below`, for any count. Loops of it do not vectorise."""
    return np.int64(high_word(np.uint64(bits) & _FRACTION, np.uint64(count)))  # type: ignore[return-value]


@kernel
def first_outcomes(key: Bits, count: int, first: int, outcomes: Ints) -> None:
    """Fill `outcomes` with the first draw of each trial from `first` on, as one of `count`."""
    for index in range(len(outcomes)):
        outcomes[index] = below_many(draw(trial_stream(key, first + index), 0), count)


def roll_dice(count: Count, dice: int, seed: Count | None) -> Ints:
    """`count` rolls, one in each row. Row N is the first roll of trial N under the same seed."""
    count = parse_count(count, "count", 0, limits.ARRAY_ROWS)
    key, every = seed_key(resolve_seed(seed)), every_roll(dice)
    try:
        rolls, numbers = np.empty((count, dice), every.dtype), np.empty(_BLOCK, np.intp)
    except MemoryError:
        raise SimfarkleError(
            f"{count:,} rolls need {count * dice / 1e9:.1f} GB, and there is not that much memory. "
            "Ask for fewer."
        ) from None
    for first in range(0, count, _BLOCK):
        block = rolls[first : first + _BLOCK]
        first_outcomes(key, 6**dice, first, numbers[: len(block)])
        every.take(numbers[: len(block)], axis=0, out=block, mode="clip")  # "raise" would buffer
    return rolls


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
