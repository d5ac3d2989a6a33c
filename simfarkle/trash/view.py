"""What a user's policy is shown."""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.notation import NAMES, cards_text

_NOBODY = np.zeros((0, 0), np.int64)


class View(NamedTuple):
    """What the player to move can see. A card is its rank, 1 (ace) to 13 (king); 0 is face down.

    Where the rules have jokers they are rank 14, and `unseen` is one longer.
    """

    card: int
    """The top discard, which fits your layout."""
    cards: Ints
    """Your layout: `cards[0]` is the ace's slot."""
    opponent: Ints
    """That of the next player."""
    unseen: tuple[int, ...]
    """By rank, the copies in the stock or face down."""
    turns: int
    """Turns played in this hand, by everyone."""
    opponents: Ints = _NOBODY
    """A row for each other player, the next to move first, with −1 past their last slot."""
    last_turn: bool = False
    """Whether somebody has filled their layout."""

    def __str__(self) -> str:
        return f"the layout {cards_text(self.cards)} with the discard {NAMES[self.card]}"
