"""The keys of Farkle and 10,000, and what they say when read together."""

import operator
import re
from typing import Annotated, ClassVar, Literal

from pydantic import Field, PlainSerializer

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.parsing import (
    parse_count,
    parse_counts,
    parse_switch,
    parse_table,
    plain_name,
    split_list,
)
from simfarkle.core.inputs.patterns import parse_patterns
from simfarkle.core.rules import SWITCH, GameRules, one_of, read_with, whole

Faces = tuple[int, ...]
FACES = (1, 2, 3, 4, 5, 6)
JOKER = 7
"""The face that a joker die has for its 1."""
FEWEST_DICE, MOST_DICE = 3, 8
MAX_STREAK, MOST_ROUNDS = 20, 50
SETS = {3: "three_of_a_kind", 4: "four_of_a_kind", 5: "five_of_a_kind", 6: "six_of_a_kind"}
PATTERNS = {
    "one": "1",
    "five": "5",
    **{key: "A" * count for count, key in SETS.items()},
    "straight": "123456",
    "low_straight": "12345",
    "high_straight": "23456",
    "three_pairs": "AABBCC",
    "four_and_pair": "AAAABB",
    "two_triplets": "AAABBB",
    "full_house": "AAABB",
}
"""The combinations that have keys of their own."""


def _by_face(value: object, key: str) -> int | tuple[int, ...]:
    if isinstance(value, str) and re.fullmatch(r"\s*[1-9][0-9]{0,2},[0-9]{3}\s*", value):
        return parse_count(value, key, 0, limits.POINTS)  # two items are no list of six
    if len(split_list(value, key)) not in (1, 6):
        raise SimfarkleError(
            f"{key} takes one number for all faces, or six numbers with no thousands commas, "
            f"not {quoted(value)}."
        )
    points = parse_counts(value, key, 0, limits.POINTS)
    return points if len(points) == 6 else points[0]


def _points_or_plus(value: object, key: str) -> int | str:
    if isinstance(value, str) and (plus := re.fullmatch(r"\s*\+\s*([0-9].*)", value)):
        return f"+{parse_count(plus[1], f'{key} (added to the triple)', 0, limits.POINTS)}"
    return parse_count(value, key, 0, limits.POINTS)


def _large_set(value: object, key: str) -> int | tuple[int, ...] | str:
    text = value.strip().lower() if isinstance(value, str) else ""
    multiple = re.fullmatch(r"[x×*]\s*(.+)|(.+?)\s*[x×]", text)
    if multiple:
        return f"x{parse_count(multiple[1] or multiple[2], f'{key} (a multiple)', 1, 100)}"
    if text.startswith("+") and text.count(",") < 2:
        return _points_or_plus(value, key)
    return _by_face(value, key)


def _penalty(value: object, key: str) -> int | str:
    if plain_name(value) == "all":
        return "all"
    return parse_count(value, f'{key} (the points lost, or "all")', 0, limits.POINTS)


def _faces(value: object, key: str) -> Faces:
    if isinstance(value, str) and plain_name(value) in ("", "none"):
        return ()
    return tuple(sorted({*parse_counts(value, f"{key} (a list of faces)", 1, 6)}))


def extra_points(value: object, key: str = "extra") -> dict[str, int]:
    """By pattern."""
    entries = parse_table(value, key, "AABB:250,1234:300")
    patterns = parse_patterns((typed for typed, _ in entries), key)
    return {
        pattern: parse_count(points, f"{key}: {pattern}", 0, limits.POINTS)
        for pattern, (_, points) in zip(patterns, entries, strict=True)
    }


def _extra(value: object, key: str) -> tuple[tuple[str, int], ...]:
    return tuple(sorted((pattern, n) for pattern, n in extra_points(value, key).items() if n))


def _as_table(extra: tuple[tuple[str, int], ...]) -> dict[str, int]:
    return dict(extra)


def _who_presses(value: object, key: str) -> bool | str:
    return "own" if plain_name(value) == "own" else parse_switch(value, f'{key} (unless "own")')


Points = Annotated[int, whole(0, limits.POINTS)]
Switch = Annotated[bool, SWITCH]
LargeSet = Annotated[int | tuple[int, ...] | str, read_with(_large_set)]
_LARGE_SET = 'Six numbers by face, one for all, or from the triple: "x2" or "+1000"; 0 = none'


class Keys(GameRules):
    _HEADINGS: ClassVar[dict[str, str]] = {
        "dice": "Scoring",
        "opening": "Banking",
        "press": "The press",
        "target": "The end of the game",
    }

    name: str = "miami"
    extends: str = Field("miami", exclude=True, repr=False)
    dice: Annotated[int, whole(FEWEST_DICE, MOST_DICE)] = Field(
        6, description="With how many dice a turn starts"
    )
    one: Points = Field(100, description="A single 1")
    five: Points = Field(50, description="A single 5")
    three_of_a_kind: Annotated[int | tuple[int, ...], read_with(_by_face)] = Field(
        (1000, 200, 300, 400, 500, 600), description="Six numbers by face, or one for all; 0 = none"
    )
    four_of_a_kind: LargeSet = Field("x2", description=_LARGE_SET)
    five_of_a_kind: LargeSet = Field("x4", description=_LARGE_SET)
    six_of_a_kind: LargeSet = Field("x8", description=_LARGE_SET)
    straight: Points = Field(1500, description="1-2-3-4-5-6")
    three_pairs: Points = Field(1500, description="Three different pairs")
    low_straight: Points = Field(0, description="1-2-3-4-5")
    high_straight: Points = Field(0, description="2-3-4-5-6")
    four_and_pair: Points = Field(0, description="Four of one face and two of another")
    two_triplets: Points = Field(0, description="Three each of two faces")
    full_house: Annotated[int | str, read_with(_points_or_plus)] = Field(
        0, description='Three of one face and two of another: points, or the triple plus ("+250")'
    )
    extra: Annotated[tuple[tuple[str, int], ...], read_with(_extra), PlainSerializer(_as_table)] = (
        Field((), description="Further combinations, as in extra = {AABB = 250, 1234 = 300}")
    )
    nothing: Points = Field(0, description="A full throw with no score counts this, as hot dice")
    combinations: Annotated[Literal["any-roll", "full-throw"], one_of("any-roll", "full-throw")] = (
        Field("any-roll", description='They count in "any-roll", or in a "full-throw" of all dice')
    )
    last_die_tries: Annotated[int, whole(1, 5)] = Field(
        1, description="A lone die is thrown until it scores, at most this often"
    )
    opening: Points = Field(500, description="Least bank while a score is not above zero")
    opening_counts: Annotated[Literal["turn", "roll"], one_of("turn", "roll")] = Field(
        "turn", description='What must reach the opening: the "turn" total, or the keep of a "roll"'
    )
    min_bank: Points = Field(0, description="Least bank on every turn, a winning one too")
    bank_step: Points = Field(0, description="Only a multiple of this may be banked; 0 = any total")
    bank_needs_single: Switch = Field(
        False, description="A bank must follow a keep with a single 1 or 5 in it"
    )
    keep: Annotated[Literal["any", "all"], one_of("any", "all")] = Field(
        "any", description='Keep "any" of the scoring dice, or "all" of them'
    )
    hot_dice: Annotated[
        Literal["optional", "forced", "off"], one_of("optional", "forced", "off")
    ] = Field(
        "optional", description='Rolling on with all dice kept: "optional", "forced" or "off"'
    )
    hot_dice_from: Points = Field(0, description="Below this turn total, hot dice end the turn")
    press: Switch = Field(True, description="The next player may roll on from a bank's spare dice")
    press_hot_dice: Switch = Field(False, description="A bank on hot dice may be pressed")
    press_unopened: Annotated[bool | Literal["own"], read_with(_who_presses)] = Field(
        False, description='Anyone may press, opened or not; or "own": anyone who has opened'
    )
    target: Annotated[int, whole(1, limits.TARGET)] = Field(10000, description="The winning score")
    exact_target: Switch = Field(False, description="No keep may take a player past the target")
    final_round: Switch = Field(True, description="Reaching the target gives the rest a last turn")
    equal_turns: Switch = Field(
        False, description="The final round only completes the round that is under way"
    )
    rounds: Annotated[int, whole(0, MOST_ROUNDS)] = Field(
        0,
        description="Everybody has this many turns, and there is no target; 0 = play to the target",
    )
    instant_win: Annotated[Faces, read_with(_faces)] = Field(
        (), description="Faces that win at once when all the dice show one of them"
    )
    farkle_streak: Annotated[int, whole(0, MAX_STREAK)] = Field(
        0, description="This many farkles in a row cost the penalty; 0 = none"
    )
    streak_penalty: Annotated[int | Literal["all"], read_with(_penalty)] = Field(
        0, description='The points that a streak costs, or "all"'
    )
    score_floor: Annotated[int, whole(-limits.TARGET, 0)] = Field(
        0, description="The lowest possible score"
    )


def set_points(rules: Keys, count: int) -> tuple[int, ...]:
    """What three to six of a kind score, by face."""
    return points_by_face(rules, getattr(rules, SETS[count]))


def points_by_face(rules: Keys, value: int | tuple[int, ...] | str) -> tuple[int, ...]:
    """What the value of a set or of the full house comes to, by the face of its triple."""
    if isinstance(value, str):
        combine = operator.add if value.startswith("+") else operator.mul
        return tuple(combine(triple, int(value[1:])) for triple in set_points(rules, 3))
    return (value,) * 6 if isinstance(value, int) else value


def has_seats(rules: Keys) -> bool:
    """Whether it matters where in the round a player sits."""
    return bool(rules.equal_turns or rules.rounds)


def has_streak_penalty(rules: Keys) -> bool:
    return bool(rules.farkle_streak and rules.streak_penalty)
