"""The keys of Trash."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import parse_counts
from simfarkle.core.rules.base import GameRules, one_of, whole

MOST_SLOTS = 10
STARTER_RULES = ("winner", "loser", "alternate")
_STARTERS = {
    "winner": "The winner starts the next hand",
    "loser": "The loser starts the next hand",
    "alternate": "The players take turns to start",
}


class Rules(GameRules):
    """House rules for Trash. `Rules.load(wilds="jacks")` makes some."""

    GAME: ClassVar[str] = "trash"
    PRESETS: ClassVar[tuple[str, ...]] = ("standard",)

    name: str = "standard"
    extends: str = Field("standard", exclude=True, repr=False)
    cards: Annotated[int, whole(1, MOST_SLOTS)] = Field(10, description="Slots in the first hand")
    goal: Annotated[int, whole(0, MOST_SLOTS - 1)] = Field(
        5, description="Being reduced to this many slots wins the match"
    )
    wilds: Annotated[Literal["none", "jacks"], one_of("none", "jacks")] = Field(
        "none", description='"none", or "jacks", which fill any slot until its own card comes'
    )
    next_starter: Annotated[Literal["winner", "loser", "alternate"], one_of(*STARTER_RULES)] = (
        Field("winner", description='Who starts the next hand: "winner", "loser" or "alternate"')
    )

    @model_validator(mode="after")
    def _check_goal(self) -> Self:
        if self.goal >= self.cards:
            raise SimfarkleError(
                f"goal ({self.goal}) must be below cards ({self.cards}). "
                f"Set goal={self.cards - 1} or less."
            )
        return self

    def _in_words(self) -> Mapping[str, str]:
        return {
            "Deal": f"Two players, 52 cards; {self.cards} face down each, in slots from the ace up",
            "Turn": "Take the top discard or draw; a card goes in its own slot, if that is open",
            "Chain": "Place the card that it lifts, and so on; discard the first that does not fit",
            "Court cards": "J, Q and K are dead"
            if self.wilds == "none"
            else "Q and K are dead; a jack fills any slot, and moves on when that card comes",
            "Hand": "The first full layout wins, and has one slot fewer in the next hand",
            "Starter": _STARTERS[self.next_starter],
            "Winning": f"The first to be reduced to {self.goal} slots wins the match",
        }


RulesLike = Rules | PathLike | None
"""Rules, a preset's name, a rule file, or None for `standard`."""


def parse_sizes(cards: object, rules: Rules) -> tuple[int, int]:
    """The slots of the player to move, and of the other. By default, those of the first hand."""
    if cards is None:
        return rules.cards, rules.cards
    sizes = parse_counts(cards, "cards", 1, rules.cards)
    if len(sizes) != 2:
        raise SimfarkleError(
            f"cards takes two layout sizes, the starter's first, as in 10,8; not {quoted(cards)}."
        )
    return sizes[0], sizes[1]


def notes_on_sizes(rules: Rules, sizes: Sequence[int]) -> list[str]:
    """Says so if no match has a hand with these layouts, the starter's first."""
    last_winner = {"winner": sizes[0], "loser": sizes[1]}.get(rules.next_starter, min(sizes))
    if min(sizes) <= rules.goal:
        reason = f"a match is won on reaching {rules.goal} slots"
    elif min(sizes) < last_winner == rules.cards:
        reason = f"the {rules.next_starter} of a hand starts the next"
    else:
        return []
    return [f"This hand cannot arise in a match under these rules: {reason}."]
