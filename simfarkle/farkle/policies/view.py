"""What a policy is shown."""

import copy
from collections.abc import Sequence

from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.wording import dice_count

SCORE, OPPONENTS, LAST_TURN, FARKLES, OPPONENT_FARKLES = 1, 2, 4, 8, 16
"""The parts of the game that a policy can read, as bits of `Turn._game_read`."""


class Turn:
    """A position in a turn. It is read-only, and notes what was read of the game around it."""

    __slots__ = (
        "_dice",
        "_farkles",
        "_game_read",
        "_last_turn",
        "_opened",
        "_opponent_farkles",
        "_opponents",
        "_qualified",
        "_rules",
        "_score",
        "_total",
    )

    def __init__(
        self,
        total: int,
        dice: int,
        *,
        score: int = 0,
        opponents: Sequence[int] = (),
        opened: bool = True,
        last_turn: bool = False,
        farkles: int = 0,
        opponent_farkles: Sequence[int] = (),
        qualified: bool = False,
        rules: RulesLike = None,
    ) -> None:
        self._total, self._dice = total, dice
        self._score, self._opponents = score, tuple(opponents)
        self._opened, self._qualified = opened, qualified
        self._last_turn, self._farkles = last_turn, farkles
        self._opponent_farkles = opponent_farkles
        self._rules = rules if isinstance(rules, Rules) else Rules.load(rules)
        self._game_read = 0

    @property
    def total(self) -> int:
        """The turn total: before the keep in `keep`, and the total on offer in `press`."""
        return self._total

    @property
    def dice(self) -> int:
        """The dice to roll next, 6 on hot dice. In `keep`, the dice just rolled."""
        return self._dice

    @property
    def opened(self) -> bool:
        """Whether the opening is behind this player."""
        return self._opened

    @property
    def qualified(self) -> bool:
        """Under `opening_counts="roll"`, whether a keep of this turn has reached the opening."""
        return self._qualified

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def score(self) -> int:
        """This player's banked score."""
        self._game_read |= SCORE
        return self._score

    @property
    def opponents(self) -> tuple[int, ...]:
        """The other players' scores, in turn order from the next player."""
        self._game_read |= OPPONENTS
        return self._opponents

    @property
    def last_turn(self) -> bool:
        """Whether another player has reached the target, so that this turn is the last."""
        self._game_read |= LAST_TURN
        return self._last_turn

    @property
    def farkles(self) -> int:
        """This player's farkles in a row, under a streak penalty."""
        self._game_read |= FARKLES
        return self._farkles

    @property
    def opponent_farkles(self) -> tuple[int, ...]:
        """The other players' farkles in a row, in the order of `opponents`."""
        self._game_read |= OPPONENT_FARKLES
        return tuple(self._opponent_farkles) or (0,) * len(self._opponents)

    def _after(self, points: int, dice: int) -> "Turn":
        """The position once these points are kept, with these dice to roll."""
        after, rules = copy.copy(self), self._rules
        after._total, after._dice = self._total + points, dice
        if not self._opened and rules.opening_counts == "roll" and points >= rules.opening:
            after._qualified = True
        return after

    def __repr__(self) -> str:
        words = f"a turn total of {self._total:,} with {dice_count(self._dice)}"
        if self._game_read:
            words += f", score {self._score:,} against {list(self._opponents)}"
            words += f", {self._farkles} farkles in a row" if self._farkles else ""
            words += ", on the last turn" if self._last_turn else ""
        return words if self._opened else f"{words}, unopened"
