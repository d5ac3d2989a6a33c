"""What a policy is shown."""

from typing import NamedTuple

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.notation import dice_text
from simfarkle.core.inputs.patterns import Faces
from simfarkle.core.policies.determinism import Reads
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.state import Sheet, open_boxes
from simfarkle.yahtzee.rules import Rules

CARD, HISTORY, RIVALS = 1, 2, 4
"""The parts of a turn, beyond its dice, that a policy can read, as bits of `Reads.parts`."""


class Rival(NamedTuple):
    """Another player's card, with the names that `Turn` has for your own."""

    score: int
    open: tuple[str, ...]
    upper: int
    has_yahtzee: bool


class Turn:
    """What a player sees after a roll."""

    __slots__ = ("_hand", "_history", "_reads", "_rivals", "_sheet", "dice", "rolls_left")

    def __init__(
        self,
        sheet: Sheet,
        hand: int,
        rolls_left: int,
        history: tuple[int, int, int],
        rivals: Ints,
    ) -> None:
        """Each rival is a card, an upper subtotal, a score, and 1 for a Yahtzee in its box."""
        self.dice: Faces = dice_sets(sheet.rules.dice).faces(hand)
        self.rolls_left, self._rivals = rolls_left, rivals
        self._sheet, self._hand, self._history, self._reads = sheet, hand, history, Reads()

    @property
    def rules(self) -> Rules:
        return self._sheet.rules

    @property
    def open(self) -> tuple[str, ...]:
        """The open boxes, in the card's order."""
        self._reads.parts |= CARD
        return self._sheet.open

    @property
    def round(self) -> int:
        """From 1."""
        return len(self.rules.boxes) - len(self.open) + 1

    @property
    def options(self) -> dict[str, int]:
        """The boxes that these dice may fill, with their points, bonuses apart."""
        self._reads.parts |= CARD
        return self._sheet.options(self._sheet.scored(self._hand, self.rolls_left))

    @property
    def upper(self) -> int:
        """The upper subtotal."""
        self._reads.parts |= HISTORY
        return self._history[0]

    @property
    def score(self) -> int:
        """The points so far, bonuses included."""
        self._reads.parts |= HISTORY
        return self._history[1]

    @property
    def has_yahtzee(self) -> bool:
        """Whether the Yahtzee box holds a Yahtzee."""
        self._reads.parts |= HISTORY
        return bool(self._history[2])

    @property
    def rivals(self) -> tuple[Rival, ...]:
        """The other players, starting with the next to move. Empty for a player alone."""
        self._reads.parts |= RIVALS
        return tuple(
            Rival(score, open_boxes(self.rules, card), upper, bool(yahtzee))
            for card, upper, score, yahtzee in self._rivals.tolist()
        )

    def __repr__(self) -> str:
        return (
            f"dice {dice_text(self.dice)}, rolls left {self.rolls_left}, "
            f"open {', '.join(self.open)}"
        )
