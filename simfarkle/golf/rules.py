"""Golf's rules: the keys, with presets and checks, and in plain words."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.notation import (
    JOKER,
    MAX_DECKS,
    MAX_JOKERS_A_DECK,
    NAMES,
    RANKS,
    cards_text,
)
from simfarkle.core.inputs.parsing import parse_counts
from simfarkle.core.report.phrases import counted
from simfarkle.core.rules import SWITCH, GameRules, one_of, read_with, whole

FEWEST_PLAYERS, MOST_PLAYERS = 2, 6
MAX_VALUE = 100
FLIP_RULES = ("never", "optional", "must")

_FLIPS = {
    "never": "A drawn card may be discarded instead; nothing is turned up",
    "optional": "A drawn card may be discarded instead; you may then turn a card up",
    "must": "A drawn card may be discarded instead; you must then turn a card up",
}
OPENINGS = ("none", "one", "two")
"""By `turn_up`."""


def _by_rank(value: object, key: str) -> tuple[int, ...]:
    values = parse_counts(value, key, -MAX_VALUE, MAX_VALUE)
    if len(values) != RANKS:
        raise SimfarkleError(
            f"{key} takes {RANKS} numbers, for A, 2 to 10, J, Q and K, not {len(values)}."
        )
    return values


class Keys(GameRules):
    name: str = "standard"
    extends: str = Field("standard", exclude=True, repr=False)
    players: Annotated[int, whole(FEWEST_PLAYERS, MOST_PLAYERS)] = Field(
        3, description="The number of players, 2 to 6"
    )
    decks: Annotated[int, whole(1, MAX_DECKS)] = Field(1, description="Decks of 52 cards")
    holes: Annotated[int, whole(1, 100)] = Field(9, description="Holes in a match")
    values: Annotated[tuple[int, ...], read_with(_by_rank)] = Field(
        (1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 10, 10), description="Points for A, 2 to 10, J, Q and K"
    )
    pair_of_twos: Annotated[int, whole(-2 * MAX_VALUE, 2 * MAX_VALUE)] = Field(
        0, description="Points for a column of two 2s, where an ordinary pair scores 0"
    )
    jokers: Annotated[int, whole(0, MAX_JOKERS_A_DECK)] = Field(
        0, description="Jokers added to each deck, 0 to 4"
    )
    joker_value: Annotated[int, whole(-MAX_VALUE, MAX_VALUE)] = Field(
        -2, description="Points for a joker"
    )
    pair_of_jokers: Annotated[int, whole(-2 * MAX_VALUE, 2 * MAX_VALUE)] = Field(
        0, description="Points for a column of two jokers"
    )
    turn_up: Annotated[int, whole(0, 2)] = Field(
        2, description="Cards that each player turns up at the start: 0, 1 or 2"
    )
    flip_as_turn: Annotated[bool, SWITCH] = Field(
        False, description="A turn may be spent turning one of your own cards up"
    )
    flip_on_discard: Annotated[Literal["never", "optional", "must"], one_of(*FLIP_RULES)] = Field(
        "never", description='Turning a card up after a discard: "never", "optional" or "must"'
    )
    final_turn: Annotated[bool, SWITCH] = Field(
        True, description="When a player has six cards up, the others get one last turn"
    )
    going_out_penalty: Annotated[int, whole(0, 2 * MAX_VALUE)] = Field(
        0, description="Points added to whoever went out, if another player then scores less"
    )
    max_turns: Annotated[int, whole(1, 10_000)] = Field(
        500, description="After this many turns in all, a hole is scored as it lies"
    )


def joker_pair_points(rules: Keys) -> int:
    """0 where the pack has no two jokers."""
    return rules.pair_of_jokers if rules.jokers * rules.decks > 1 else 0


def card_name(rank: int) -> str:
    """For a sentence, where a joker's sign would not read."""
    return "joker" if rank == JOKER else NAMES[rank]


def points_text(points: int) -> str:
    return counted(points, "point")


def layout_text(ranks: Sequence[int]) -> str:
    return f"{cards_text(ranks[:3])} / {cards_text(ranks[3:])}"


def rules_in_words(rules: Keys) -> dict[str, str]:
    values = {NAMES[rank]: value for rank, value in enumerate(rules.values, 1)}
    values |= {"joker": rules.joker_value} if rules.jokers else {}
    odd = [f"{name} = {value}" for name, value in values.items() if name != str(value)]
    rest = "; the rest at face value" * (len(odd) < len(values))
    twos = f"; two 2s score {rules.pair_of_twos}" * bool(rules.pair_of_twos)
    jokers = f"; two jokers score {rules.pair_of_jokers}" if joker_pair_points(rules) else ""
    added = f" with {counted(rules.jokers, 'joker')}{' each' * (rules.decks > 1)}"
    penalty = f"; whoever went out adds {rules.going_out_penalty} if another player scores less"
    ending = "the others get one last turn" if rules.final_turn else "the hole ends at once"
    return {
        "Deal": f"{rules.players} players, {counted(rules.decks, 'deck')}"
        f"{added * bool(rules.jokers)}; "
        f"six cards each, face down in two rows; turn {OPENINGS[rules.turn_up]} up",
        "Turn": "Take the top discard or draw, and swap it, face up, for any card of yours"
        + "; or just turn one of your cards up" * rules.flip_as_turn,
        "Discarding": _FLIPS[rules.flip_on_discard],
        "Cards": (", ".join(odd) + rest).replace("-", "−"),
        "Pairs": f"A column of equal rank scores 0{twos}{jokers}".replace("-", "−"),
        "Going out": f"When a player has six cards up, {ending}; face-down cards count"
        + penalty * bool(rules.going_out_penalty),
        "Stalling": f"A hole is scored as it lies after {counted(rules.max_turns, 'turn')}",
        "Winning": f"The lowest total after {counted(rules.holes, 'hole')}; the starter moves on",
    }


def stalled_notes(stalled: int, rules: Keys) -> list[str]:
    if not stalled:
        return []
    turns = counted(rules.max_turns, "turn")
    return [f"{counted(stalled, 'hole')} stalled: scored as the cards lay after {turns}."]


def move_text(move: Mapping[str, Any], card: int) -> str:
    name, slot = card_name(card), move["slot"]
    return {
        "draw": "Draw from the stock",
        "flip": f"Turn up slot {slot}",
        "take": f"Take the {name} into slot {slot}",
        "swap": f"Put the {name} in slot {slot}",
        "discard": f"Discard the {name}" + f" and turn up slot {slot}" * bool(slot),
    }[move["action"]]


class Rules(Keys):
    """House rules for Golf. `Rules.load(players=4, pair_of_twos=-4)` makes some."""

    GAME: ClassVar[str] = "golf"
    PRESETS: ClassVar[tuple[str, ...]] = ("standard", "classic")
    _SIGNED: ClassVar[tuple[str, ...]] = (
        "values",
        "pair_of_twos",
        "joker_value",
        "pair_of_jokers",
        "going_out_penalty",
    )

    def _idle_keys(self) -> Mapping[str, str]:
        needs = {"joker_value": 1, "pair_of_jokers": 2}
        return {
            key: f"at least {counted(jokers, 'joker')} in the pack (such as jokers=2)"
            for key, jokers in needs.items()
            if self.jokers * self.decks < jokers
        }

    def _is_off(self, key: str) -> bool:
        return key != "joker_value" and super()._is_off(key)

    def _in_words(self) -> Mapping[str, str]:
        return rules_in_words(self)


RulesLike = Rules | PathLike | None
"""Rules, a preset's name, a rule file, or None for `standard`."""


def seating(rules: RulesLike, players: int, hint: str) -> Rules:
    """The rules for this many players. Rules that name another number are refused, not changed."""
    rules = Rules.load(rules)
    if not FEWEST_PLAYERS <= players <= MOST_PLAYERS:
        raise SimfarkleError(
            f"Golf is for {FEWEST_PLAYERS} to {MOST_PLAYERS} players, not {players}. Give {hint}."
        )
    if players == rules.players:
        return rules
    if "players" in rules.model_fields_set:
        raise SimfarkleError(
            f"These rules are for {rules.players} players, not {players}. "
            f"Give {hint}, or set players={players}."
        )
    return Rules.load(rules, players=players)
