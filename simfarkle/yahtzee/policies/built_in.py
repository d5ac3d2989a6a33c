"""Policies: the base class for a user's own, what it is shown, and the built-in ones."""

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.dice import Dice, dice_text
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.policies.base import GamePolicy
from simfarkle.yahtzee.model.keeps import ROLLS, Faces
from simfarkle.yahtzee.model.sheets import Sheet
from simfarkle.yahtzee.rules import Rules

READ_DICE, READ_CARD, READ_HISTORY = range(3)
"""How much of a turn a policy has looked at, and so how widely its answer holds."""


class Turn:
    """What a player sees after a roll."""

    __slots__ = ("_history", "_read", "_roll", "_sheet", "dice", "rolls_left")

    def __init__(
        self, sheet: Sheet, roll: int, rolls_left: int, history: tuple[int, int, int]
    ) -> None:
        self.dice: Faces = ROLLS[roll]
        self.rolls_left = rolls_left
        self._sheet, self._roll, self._history, self._read = sheet, roll, history, READ_DICE

    @property
    def rules(self) -> Rules:
        return self._sheet.rules

    @property
    def open(self) -> tuple[str, ...]:
        """The open boxes, in the card's order."""
        self._read = self._read or READ_CARD
        return self._sheet.open

    @property
    def round(self) -> int:
        """From 1."""
        return len(self.rules.boxes) - len(self.open) + 1

    @property
    def options(self) -> dict[str, int]:
        """The boxes that these dice may fill, with their points, bonuses apart."""
        self._read = self._read or READ_CARD
        return self._sheet.options(self._roll)

    @property
    def upper(self) -> int:
        """The upper subtotal."""
        self._read = READ_HISTORY
        return self._history[0]

    @property
    def score(self) -> int:
        """The points so far, bonuses included."""
        self._read = READ_HISTORY
        return self._history[1]

    @property
    def has_yahtzee(self) -> bool:
        """Whether the Yahtzee box holds a Yahtzee."""
        self._read = READ_HISTORY
        return bool(self._history[2])

    def __repr__(self) -> str:
        return (
            f"dice {dice_text(self.dice)}, rolls left {self.rolls_left}, "
            f"open {', '.join(self._sheet.open)}"
        )


class Policy(GamePolicy):
    """A way to play. Define `keep`, `box` or both; the other is played as `optimal` would.

    Each answer must depend on the turn alone, because it is stored in a table.
    """

    _kind = "optimal"

    def keep(self, turn: Turn) -> Dice:
        """The dice to keep, such as `[6, 6]`: from none of `turn.dice` to all five."""
        from simfarkle.yahtzee.policies.seating import built_in_keep

        return built_in_keep(self._kind, turn)

    def box(self, turn: Turn) -> str:
        """The box to fill, one of `turn.options`."""
        from simfarkle.yahtzee.policies.seating import built_in_box

        return built_in_box(self._kind, turn)


class _BuiltIn(Policy):
    def __init__(self) -> None:
        if type(self).__module__ == __name__:
            self.name = self._kind


class Optimal(_BuiltIn):
    """The most expected points in the game."""


class Greedy(_BuiltIn):
    """The most expected points this turn, any bonus that it earns included."""

    _kind = "greedy"


class Card(_BuiltIn):
    """What the printed card says."""

    _kind = "card"
    _revision = 2


class Random(_BuiltIn):
    """Keeps each die on the toss of a coin, and fills any legal box."""

    _kind = "random"


class Target(_BuiltIn):
    """The best chance of a final score of at least `points`; where that ties, the most points."""

    def __init__(self, points: Count) -> None:
        self._kind = f"target:{parse_count(points, 'target', 1, limits.POINTS)}"
        super().__init__()


def own_methods(policy: Policy) -> list[str]:
    """Those of `keep` and `box` that the user wrote."""
    return [
        name
        for name in ("keep", "box")
        if getattr(getattr(policy, name), "__func__", None) is not getattr(Policy, name)
    ]
