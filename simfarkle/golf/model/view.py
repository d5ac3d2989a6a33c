"""What a user's policy is shown."""

from typing import NamedTuple

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.notation import NAMES
from simfarkle.golf.wording import layout_text


class View(NamedTuple):
    """What the player to move knows. A card is its rank, 1 (ace) to 13 (king); 0 is unknown.

    Jokers are rank 14. Where the rules have none, their `unseen` and `values` are 0.
    """

    card: int
    """The card in hand for `place`; otherwise the top discard."""
    cards: tuple[int, ...]
    """Your layout, top row first: `cards[0]` is slot 1."""
    opponents: Ints
    """A row of cards for each other player, the next to move first."""
    unseen: tuple[int, ...]
    """By rank, the copies that are in the stock, or face down and unknown to you."""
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
    face_down: tuple[int, ...] = ()
    """Beside `cards`, 1 for each that lies face down. Under `peek`, you may know it even so."""
    columns: int = 3

    def __str__(self) -> str:
        layout = layout_text(self.cards, self.columns)
        return f"the layout {layout} with the card {NAMES[self.card]}"
