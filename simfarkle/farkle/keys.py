"""The keys of Farkle and 10,000, and what they say when read together."""

import itertools
import re
from typing import Annotated, Literal

from pydantic import Field

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.parsing import parse_count, parse_counts, plain_name, split_list
from simfarkle.core.rules.base import SWITCH, GameRules, one_of, read_with, whole

Faces = tuple[int, ...]
FACES = (1, 2, 3, 4, 5, 6)
DICE = 6
MAX_STREAK = 20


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


def _by_face_or_multiple(value: object, key: str) -> int | tuple[int, ...] | str:
    text = value.strip().lower() if isinstance(value, str) else ""
    multiple = re.fullmatch(r"[x×*]\s*(.+)|(.+?)\s*[x×]", text)
    if multiple:
        return f"x{parse_count(multiple[1] or multiple[2], f'{key} (a multiple)', 1, 100)}"
    return _by_face(value, key)


def _penalty(value: object, key: str) -> int | str:
    if plain_name(value) == "all":
        return "all"
    return parse_count(value, f'{key} (the points lost, or "all")', 0, limits.POINTS)


Points = Annotated[int, whole(0, limits.POINTS)]
Switch = Annotated[bool, SWITCH]
LargeSet = Annotated[int | tuple[int, ...] | str, read_with(_by_face_or_multiple)]
_LARGE_SET = 'Six numbers by face, one for all, or a multiple of the triple ("x2"); 0 = none'


class Keys(GameRules):
    name: str = "miami"
    extends: str = Field("miami", exclude=True, repr=False)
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
    full_house: Points = Field(0, description="Three of one face and two of another")
    nothing: Points = Field(0, description="Six dice with no score count as this, with hot dice")
    opening: Points = Field(500, description="Least bank while a score is not above zero")
    opening_counts: Annotated[Literal["turn", "roll"], one_of("turn", "roll")] = Field(
        "turn", description='What must reach the opening: the "turn" total, or the keep of a "roll"'
    )
    min_bank: Points = Field(0, description="Least bank on every turn, a winning one too")
    keep: Annotated[Literal["any", "all"], one_of("any", "all")] = Field(
        "any", description='Keep "any" of the scoring dice, or "all" of them'
    )
    hot_dice: Annotated[
        Literal["optional", "forced", "off"], one_of("optional", "forced", "off")
    ] = Field("optional", description='Rolling on with all six kept: "optional", "forced" or "off"')
    hot_dice_from: Points = Field(0, description="Below this turn total, hot dice end the turn")
    press: Switch = Field(True, description="The next player may roll on from a bank's spare dice")
    press_hot_dice: Switch = Field(False, description="A bank on hot dice may be pressed with six")
    target: Annotated[int, whole(1, limits.TARGET)] = Field(10000, description="The winning score")
    final_round: Switch = Field(True, description="Reaching the target gives the rest a last turn")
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
    sets = (rules.three_of_a_kind, rules.four_of_a_kind, rules.five_of_a_kind, rules.six_of_a_kind)
    value = sets[count - 3]
    if isinstance(value, str):
        return tuple(int(value[1:]) * triple for triple in set_points(rules, 3))
    return (value,) * 6 if isinstance(value, int) else value


def has_streak_penalty(rules: Keys) -> bool:
    return bool(rules.farkle_streak and rules.streak_penalty)


def combinations(rules: Keys) -> dict[Faces, int]:
    """Every scoring combination, with its points."""
    found: dict[Faces, int] = {
        (1,): rules.one,
        (5,): rules.five,
        FACES: rules.straight,
        FACES[:5]: rules.low_straight,
        FACES[1:]: rules.high_straight,
    }
    for count in range(3, 7):
        for face, points in zip(FACES, set_points(rules, count), strict=True):
            found[(face,) * count] = points
    shapes = {
        (2, 2, 2): rules.three_pairs,
        (4, 2): rules.four_and_pair,
        (3, 3): rules.two_triplets,
        (3, 2): rules.full_house,
    }
    for counts, points in shapes.items():
        for faces in itertools.permutations(FACES, len(counts)):
            dice = [face for face, count in zip(faces, counts, strict=True) for _ in range(count)]
            found[tuple(sorted(dice))] = points
    return {dice: points for dice, points in found.items() if points}
