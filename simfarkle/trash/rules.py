"""The keys of Trash."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.limits import CARD_PLAYERS
from simfarkle.core.inputs.notation import JACK, JOKER, MAX_DECKS, NAMES, RANKS, SUITS
from simfarkle.core.inputs.parsing import any_order, parse_choice, parse_counts, split_list
from simfarkle.core.report.phrases import counted, listed, number_word
from simfarkle.core.rules import SWITCH, CardRules, one_of, read_with, whole

MOST_SLOTS = 10
STARTER_RULES = ("winner", "loser", "alternate")
_STARTERS = {
    "winner": "The winner starts the next hand",
    "loser": "The loser starts the next hand",
    "alternate": "The players take turns to start",
}
_WILDS = dict(zip(("jacks", "queens", "kings", "jokers"), range(JACK, JOKER + 1), strict=True))
_JOKERS_A_DECK = 2
_LEAST_STOCK = 10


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


class Rules(CardRules):
    """House rules for Trash. `Rules.load(wilds="jacks")` makes some."""

    GAME: ClassVar[str] = "trash"
    PRESETS: ClassVar[tuple[str, ...]] = ("standard", "classic")

    name: str = "standard"
    extends: str = Field("standard", exclude=True, repr=False)
    players: Annotated[int, whole(2, CARD_PLAYERS)] = Field(
        2, description="The number of players, 2 to 6"
    )
    decks: Annotated[int, whole(1, MAX_DECKS)] = Field(
        1, description="Decks of 52 cards; if this is left out, one for every two players"
    )
    cards: Annotated[int, whole(1, MOST_SLOTS)] = Field(10, description="Slots in the first hand")
    goal: Annotated[int, whole(0, MOST_SLOTS - 1)] = Field(
        5, description="Being reduced to this many slots wins the match"
    )
    wilds: Annotated[str | tuple[str, ...], read_with(_parse_wilds)] = Field(
        "none",
        description='Cards that fill any slot: "none", or any of "jacks", "queens", "kings" and '
        '"jokers" (adds two to each deck)',
    )
    wilds_move: Annotated[bool, SWITCH] = Field(
        True, description="A wild card moves on when its slot's own card comes"
    )
    first_discard: Annotated[bool, SWITCH] = Field(
        False, description="A card from the stock starts the discard pile, and may be taken"
    )
    last_turn: Annotated[bool, SWITCH] = Field(
        False, description="Once a layout is full, every other player has one more turn"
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

    @model_validator(mode="after")
    def _check_decks(self) -> Self:
        if "decks" not in self.model_fields_set:
            vars(self)["decks"] = -(-self.players // 2)
        dealt = self.players * self.cards
        if pack_size(self) - dealt < _LEAST_STOCK:
            raise SimfarkleError(
                f"Too few cards: {self.players} players with {self.cards} each need {dealt}, and "
                f"{_LEAST_STOCK} more to draw, but there are {pack_size(self)}. "
                f"Set decks={self.decks + 1}."
            )
        return self

    def _idle_keys(self) -> Mapping[str, str]:
        idle = {}
        if self.cards - self.goal == 1:
            idle["next_starter"] = "a match of more than one hand (a lower goal)"
        if not wild_ranks(self):
            idle["wilds_move"] = "wild cards (such as wilds=jacks)"
        return idle

    def _is_off(self, key: str) -> bool:
        return key != "wilds_move" and super()._is_off(key)

    def _in_words(self) -> Mapping[str, str]:
        pack = f"{RANKS * SUITS * self.decks} cards"
        if jokers(self):
            pack += f" and {number_word(jokers(self))} jokers"
        pile = "; one more starts the discard pile" if self.first_discard else ""
        hand = "The first full layout wins, and has one slot fewer in the next hand"
        if self.last_turn:
            hand += "; the others have one more turn, and any who fill theirs lose a slot too"
        starter = _STARTERS[self.next_starter]
        if self.next_starter == "loser" and self.players > 2:
            starter = "The player after the winner starts the next hand"
        goal = f"be reduced to {counted(self.goal, 'slot')}"
        winning = (
            f"The first to {goal if self.goal else 'fill a layout of one slot'} wins the match"
        )
        return {
            "Deal": f"{number_word(self.players).capitalize()} players, {pack}; {self.cards} face "
            f"down each, in slots from the ace up{pile}",
            "Turn": "Take the top discard or draw; a card goes in its own slot, if that is open",
            "Chain": "Place the card that it lifts, and so on; discard the first that does not fit",
            "Court cards": _courts_in_words(self),
            "Hand": hand,
            "Starter": starter,
            "Winning": f"{winning}; those who do so together share it"
            if self.last_turn
            else winning,
        }


RulesLike = Rules | PathLike | None
"""Rules, a preset's name, a rule file, or None for `standard`."""


def wild_ranks(rules: Rules) -> list[int]:
    return [rank for name, rank in _WILDS.items() if name in rules.wilds]


def jokers(rules: Rules) -> int:
    """How many the pack holds."""
    return _JOKERS_A_DECK * rules.decks if JOKER in wild_ranks(rules) else 0


def pack_size(rules: Rules) -> int:
    return RANKS * SUITS * rules.decks + jokers(rules)


def _courts_in_words(rules: Rules) -> str:
    clauses, wilds = [], wild_ranks(rules)
    if dead := [NAMES[rank] for rank in range(JACK, JOKER) if rank not in wilds]:
        clauses.append(f"{listed(dead, 'and')} {'are' if dead[1:] else 'is'} dead")
    if names := [name.removesuffix("s") for name, rank in _WILDS.items() if rank in wilds]:
        wild = f"{'a' if dead else 'A'} {listed(names, 'or')}"
        then = "moves on when that card comes" if rules.wilds_move else "stays there"
        clauses.append(f"{wild} fills any slot, and {then}")
    return "; ".join(clauses)


def parse_sizes(cards: object, rules: Rules) -> tuple[int, ...]:
    """Each player's slots, the starter's first. By default, those of the first hand."""
    if cards is None:
        return (rules.cards,) * rules.players
    sizes = parse_counts(cards, "cards", 1, rules.cards)
    if len(sizes) != rules.players:
        raise SimfarkleError(
            f"cards takes {number_word(rules.players)} layout sizes, one for each player with the "
            f"starter's first, as in 10,8; not {quoted(cards)}."
        )
    return sizes


def notes_on_sizes(rules: Rules, sizes: Sequence[int]) -> list[str]:
    """Says so if no match has a hand with these layouts, the starter's first."""
    last_winner = {"winner": sizes[0], "loser": sizes[-1]}.get(rules.next_starter, min(sizes))
    if min(sizes) <= rules.goal:
        reason = f"a match is won on reaching {rules.goal} slots"
    elif min(sizes) < last_winner == rules.cards:
        reason = f"the {rules.next_starter} of a hand starts the next"
    else:
        return []
    return [f"This hand cannot arise in a match under these rules: {reason}."]
