"""The keys of Trash."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.notation import JACK, JOKER, NAMES, RANKS, SUITS
from simfarkle.core.inputs.parsing import any_order, parse_choice, parse_counts, split_list
from simfarkle.core.report.phrases import listed
from simfarkle.core.rules import SWITCH, GameRules, one_of, read_with, whole

MOST_SLOTS = 10
STARTER_RULES = ("winner", "loser", "alternate")
_STARTERS = {
    "winner": "The winner starts the next hand",
    "loser": "The loser starts the next hand",
    "alternate": "The players take turns to start",
}
_WILDS = dict(zip(("jacks", "queens", "kings", "jokers"), range(JACK, JOKER + 1), strict=True))
_JOKERS = 2


def _parse_wilds(value: object, key: str) -> str | tuple[str, ...]:
    """One name stays a word, however it was given; several are a tuple in the deck's order."""
    items = split_list(any_order(value), key)
    names = [parse_choice(item, f"{key} value", ["none", *_WILDS]) for item in items] or ["none"]
    if len(names) == 1:
        return names[0]
    if "none" in names:
        raise SimfarkleError(f'{key} cannot be "none" and list cards too. Remove one or the other.')
    if twice := [name for name in names if names.count(name) > 1]:
        raise SimfarkleError(f"{key} names {twice[0]} twice. Remove one.")
    return tuple(name for name in _WILDS if name in names)


class Rules(GameRules):
    """House rules for Trash. `Rules.load(wilds="jacks")` makes some."""

    GAME: ClassVar[str] = "trash"
    PRESETS: ClassVar[tuple[str, ...]] = ("standard", "classic")

    name: str = "standard"
    extends: str = Field("standard", exclude=True, repr=False)
    cards: Annotated[int, whole(1, MOST_SLOTS)] = Field(10, description="Slots in the first hand")
    goal: Annotated[int, whole(0, MOST_SLOTS - 1)] = Field(
        5, description="Being reduced to this many slots wins the match"
    )
    wilds: Annotated[str | tuple[str, ...], read_with(_parse_wilds)] = Field(
        "none",
        description='Cards that fill any slot: "none", or any of "jacks", "queens", "kings" and '
        '"jokers" (adds two)',
    )
    first_discard: Annotated[bool, SWITCH] = Field(
        False, description="A card from the stock starts the discard pile, and may be taken"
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

    def _idle_keys(self) -> Mapping[str, str]:
        if self.cards - self.goal > 1:
            return {}
        return {"next_starter": "a match of more than one hand (a lower goal)"}

    def _in_words(self) -> Mapping[str, str]:
        deck = f"{RANKS * SUITS} cards" + " and two jokers" * bool(jokers(self))
        pile = "; one more starts the discard pile" * self.first_discard
        return {
            "Deal": f"Two players, {deck}; {self.cards} face down each, "
            f"in slots from the ace up{pile}",
            "Turn": "Take the top discard or draw; a card goes in its own slot, if that is open",
            "Chain": "Place the card that it lifts, and so on; discard the first that does not fit",
            "Court cards": _courts_in_words(wild_ranks(self)),
            "Hand": "The first full layout wins, and has one slot fewer in the next hand",
            "Starter": _STARTERS[self.next_starter],
            "Winning": f"The first to be reduced to {self.goal} slots wins the match"
            if self.goal
            else "The first to fill a layout of one slot wins the match",
        }


RulesLike = Rules | PathLike | None
"""Rules, a preset's name, a rule file, or None for `standard`."""


def wild_ranks(rules: Rules) -> list[int]:
    return [rank for name, rank in _WILDS.items() if name in rules.wilds]


def jokers(rules: Rules) -> int:
    """How many the deck holds."""
    return _JOKERS * (JOKER in wild_ranks(rules))


def _courts_in_words(wilds: Sequence[int]) -> str:
    clauses = []
    if dead := [NAMES[rank] for rank in range(JACK, JOKER) if rank not in wilds]:
        clauses.append(f"{listed(dead, 'and')} {'are' if dead[1:] else 'is'} dead")
    if names := [name.removesuffix("s") for name, rank in _WILDS.items() if rank in wilds]:
        wild = f"{'a' if dead else 'A'} {listed(names, 'or')}"
        clauses.append(f"{wild} fills any slot, and moves on when that card comes")
    return "; ".join(clauses)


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
