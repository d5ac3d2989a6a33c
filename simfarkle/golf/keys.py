"""Golf's keys, each with the reader of its value."""

from typing import Annotated, Any, Literal

from pydantic import Field

from simfarkle.core.inputs.errors import SimfarkleError, as_text, quoted
from simfarkle.core.inputs.limits import CARD_PLAYERS
from simfarkle.core.inputs.notation import (
    FACE_DOWN,
    JOKER,
    MAX_DECKS,
    MAX_JOKERS_A_DECK,
    NAMES,
    RANKS,
    parse_cards,
)
from simfarkle.core.inputs.parsing import (
    any_order,
    is_table,
    parse_choice,
    parse_count,
    parse_counts,
    parse_table,
    plain_name,
)
from simfarkle.core.rules import SWITCH, CardRules, one_of, read_with, whole

FEWEST_SLOTS, MOST_SLOTS = 4, 12
MAX_VALUE, MAX_TOTAL = 100, 1_000_000
CANCEL_RULES = ("columns", "lines", "anywhere", "none")
FLIP_RULES = ("never", "optional", "must", "must-but-last")

_VALUES = (1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 10, 10)
_MOST_COLUMNS = MOST_SLOTS // 2


def values_by_rank(value: object, key: str = "values") -> dict[int, int]:
    """From a number for every rank, or from just some ranks by name."""
    if not is_table(value):
        values = parse_counts(value, key, -MAX_VALUE, MAX_VALUE)
        if len(values) != RANKS:
            raise SimfarkleError(
                f"{key} takes {RANKS} numbers, for A, 2 to 10, J, Q and K, not {len(values)}. "
                "Or name the ranks that change, as in K:0,2:2."
            )
        return dict(enumerate(values, 1))
    named: dict[int, int] = {}
    for name, points in parse_table(value, key, "K:0,2:2"):
        (card,) = parse_cards(name, key, 1)
        if card.rank in (FACE_DOWN, JOKER) or card.suit:
            raise SimfarkleError(
                f"{key} goes by rank, from A to K, not {quoted(name)}. A joker has joker_value."
            )
        if card.rank in named:
            raise SimfarkleError(f"{key} names {NAMES[card.rank]} twice. Remove one.")
        named[card.rank] = parse_count(points, key, -MAX_VALUE, MAX_VALUE)
    return named


def _parse_values(value: object, key: str) -> tuple[int, ...]:
    return tuple((values_by_rank(_VALUES) | values_by_rank(value, key)).values())


def _parse_matched(value: object, key: str) -> tuple[int, ...]:
    if plain_name(value) in ("none", "[]"):
        return ()
    points = parse_counts(value, key, -2 * MAX_VALUE, 2 * MAX_VALUE)
    if len(points) >= _MOST_COLUMNS:
        raise SimfarkleError(
            f"{key} takes at most {_MOST_COLUMNS - 1} numbers, for 2 to {_MOST_COLUMNS} columns."
        )
    return points if any(points) else ()


def _parse_slots(value: Any, key: str) -> str | tuple[int, ...]:
    if isinstance(value, str) and value.strip()[:1].isalpha():
        return parse_choice(value, f"{key} value", ("chosen", "random"))
    slots = parse_counts(any_order(value), key, 1, MOST_SLOTS)
    if len(set(slots)) < len(slots):
        raise SimfarkleError(f"{key} names a slot twice. Remove one.")
    return tuple(sorted(slots)) or "chosen"


def _parse_penalty(value: object, key: str) -> int | str:
    if as_text(value).strip()[:1].isalpha():
        return parse_choice(value, f"{key} value", ("double",))
    return parse_count(value, key, 0, 2 * MAX_VALUE)


class Keys(CardRules):
    name: str = "standard"
    extends: str = Field("standard", exclude=True, repr=False)

    players: Annotated[int, whole(2, CARD_PLAYERS)] = Field(
        3, description="The number of players, 2 to 6"
    )
    decks: Annotated[int, whole(1, MAX_DECKS)] = Field(1, description="Decks of 52 cards")
    jokers: Annotated[int, whole(0, MAX_JOKERS_A_DECK)] = Field(
        0, description="Jokers added to each deck, 0 to 4"
    )
    rows: Annotated[int, whole(2, 3)] = Field(2, description="Rows in a layout: 2 or 3")
    columns: Annotated[int, whole(2, _MOST_COLUMNS)] = Field(
        3, description="Columns in a layout, which has 4 to 12 cards"
    )
    turn_up: Annotated[int, whole(0, MOST_SLOTS - 1)] = Field(
        2, description="Cards that each player turns up at the start"
    )
    turn_up_slots: Annotated[str | tuple[int, ...], read_with(_parse_slots)] = Field(
        "chosen", description='Which those are: "chosen", "random", or a list of slots'
    )
    peek: Annotated[bool, SWITCH] = Field(
        False,
        description="Only their owner sees those, and they stay face down, as does every card "
        "swapped in",
    )

    replace: Annotated[Literal["any", "face-down"], one_of("any", "face-down")] = Field(
        "any", description='Which of your cards a new one may replace: "any" or "face-down"'
    )
    flip_as_turn: Annotated[bool, SWITCH] = Field(
        False, description="A turn may be spent turning one of your own cards up"
    )
    flip_on_discard: Annotated[
        Literal["never", "optional", "must", "must-but-last"], one_of(*FLIP_RULES)
    ] = Field(
        "never",
        description='Turning a card up after a discard: "never", "optional", "must" or '
        '"must-but-last"',
    )
    knock: Annotated[bool, SWITCH] = Field(
        False, description="A turn may be spent on going out, whatever is face down"
    )
    final_turn: Annotated[bool, SWITCH] = Field(
        True, description="When a player goes out, the others get one last turn"
    )
    max_turns: Annotated[int, whole(1, 10_000)] = Field(
        500, description="After this many turns in all, a hole is scored as it lies"
    )

    values: Annotated[tuple[int, ...], read_with(_parse_values)] = Field(
        _VALUES, description="Points for A, 2 to 10, J, Q and K; or just some, as in {K = 0}"
    )
    joker_value: Annotated[int, whole(-MAX_VALUE, MAX_VALUE)] = Field(
        -2, description="Points for a joker"
    )
    cancel: Annotated[Literal["columns", "lines", "anywhere", "none"], one_of(*CANCEL_RULES)] = (
        Field(
            "columns",
            description='What scores 0: "columns" of one rank; rows too ("lines"); two of a rank '
            '"anywhere"; or "none"',
        )
    )
    pair_of_twos: Annotated[int, whole(-2 * MAX_VALUE, 2 * MAX_VALUE)] = Field(
        0, description="Points for 2s that cancel, where other ranks score 0"
    )
    pair_of_jokers: Annotated[int, whole(-2 * MAX_VALUE, 2 * MAX_VALUE)] = Field(
        0, description="Points for jokers that cancel"
    )
    matched_columns: Annotated[tuple[int, ...], read_with(_parse_matched)] = Field(
        (), description="Points added for 2, 3, 4 or more cancelled columns of one rank"
    )
    going_out_penalty: Annotated[int | Literal["double"], read_with(_parse_penalty)] = Field(
        0,
        description='Points added to whoever went out, if another player scores less; or "double"',
    )

    holes: Annotated[int, whole(1, 100)] = Field(9, description="Holes in a match")
    score_limit: Annotated[int, whole(0, MAX_TOTAL)] = Field(
        0, description="The match ends after a hole that takes somebody to this total; 0 for none"
    )


def slot_count(rules: Keys) -> int:
    return rules.rows * rules.columns


def cards_to_cancel(rules: Keys) -> int:
    return 2 if rules.cancel == "anywhere" else rules.rows


def joker_pair_points(rules: Keys) -> int:
    """0 where the pack has too few jokers to cancel."""
    return rules.pair_of_jokers if rules.jokers * rules.decks >= cards_to_cancel(rules) else 0
