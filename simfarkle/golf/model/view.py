"""What a user's policy is shown."""

from typing import NamedTuple

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.notation import NAMES
from simfarkle.golf.rules import layout_text


class View(NamedTuple):
    """What the player to move can see. A card is its rank, 1 (ace) to 13 (king); 0 is face down.

    Jokers are rank 14. Where the rules have none, their `unseen` and `values` are 0.
    """

    card: int
    """The card in hand for `place`; otherwise the top discard."""
    cards: tuple[int, ...]
    """Your layout: `cards[0]` is slot 1, and lies above `cards[3]`, slot 4."""
    opponents: Ints
    """A row of six cards for each other player, the next to move first."""
    unseen: tuple[int, ...]
    """By rank, the copies in the stock or face down."""
    values: tuple[int, ...]
    """By rank, a card's points."""
    forced: bool
    """Whether a slot must be named, so that 0 is no answer."""
    last_turn: bool
    turns: int
    """Turns played in this hole, by everyone."""
    hole: int
    totals: Ints
    """Scores before this hole: yours, then the others' in turn order."""

    def __str__(self) -> str:
        return f"the layout {layout_text(self.cards)} with the card {NAMES[self.card]}"
