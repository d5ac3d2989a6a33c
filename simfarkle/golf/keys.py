"""The keys of Golf."""

from typing import Annotated, Literal

from pydantic import Field

from simfarkle.core.inputs.cards import MAX_DECKS, MAX_JOKERS_A_DECK, RANKS
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import parse_counts
from simfarkle.core.rules.base import SWITCH, GameRules, one_of, read_with, whole

FEWEST_PLAYERS, MOST_PLAYERS = 2, 6
MAX_VALUE = 100
FLIP_RULES = ("never", "optional", "must")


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
