"""Farkle's rules as users hold them: the keys, with presets, words, and the checks across keys."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

from pydantic import model_validator

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.patterns import check_lengths, parse_pattern
from simfarkle.farkle.keys import (
    FACES,
    PATTERNS,
    SETS,
    Keys,
    extra_points,
    has_streak_penalty,
    set_points,
)
from simfarkle.farkle.scoring import (
    Keep,
    combinations,
    full_rolls,
    holds_single,
    keeps_of,
    singles,
    splits,
    subsets,
)
from simfarkle.farkle.wording import rules_in_words

MOST_STEPS_BETWEEN_BANKS = 100


def unmet_needs(rules: Keys) -> Iterator[tuple[str, str]]:
    for key, pattern in PATTERNS.items():
        if rules.dice < len(pattern):
            yield key, f"{len(pattern)} dice or more"
    if rules.rounds:
        for key in ("target", "final_round", "equal_turns"):
            yield key, "a game that is played to a target (rounds=0)"
    yield from _needs_of_scoring(rules)
    if not rules.opening:
        yield "opening_counts", "an opening"
    if rules.hot_dice == "off":
        yield "hot_dice_from", "hot dice to roll on (hot_dice=optional)"
    if rules.hot_dice == "forced" and not (rules.hot_dice_from or rules.exact_target):
        yield "press_hot_dice", "hot dice that may be banked (hot_dice=optional)"
    if not rules.press:
        yield from ((key, "a press (press=true)") for key in ("press_hot_dice", "press_unopened"))
    if not rules.farkle_streak:
        yield "streak_penalty", "a count of farkles (such as farkle_streak=3)"
    if not rules.streak_penalty:
        yield "farkle_streak", "a penalty (such as streak_penalty=500)"
    if not has_streak_penalty(rules) or rules.streak_penalty == "all":
        yield "score_floor", "a farkle_streak with a streak_penalty in points"


def _needs_of_scoring(rules: Keys) -> Iterator[tuple[str, str]]:
    sizes = {len(dice) for dice in combinations(rules)}
    dead = [face for face in FACES if (face,) not in singles(rules)]
    if all(
        not splits(rules, rules.dice).keys().isdisjoint(subsets(roll))
        for roll in itertools.combinations_with_replacement(dead, rules.dice)
    ):
        yield "nothing", f"a throw of all {rules.dice} dice that has no score"
    if sizes <= {1, rules.dice}:
        yield "combinations", "a combination of fewer than all the dice"
    if sizes == {1} and not rules.nothing:
        yield "bank_needs_single", "a combination that scores"
    if len(sizes) == 1 and 2 * min(sizes) > rules.dice:
        yield "keep", "a roll whose scoring dice can be kept in part"
    if not rules.nothing and all(len(dice) < rules.dice for dice in splits(rules, rules.dice)):
        for key in ("hot_dice", "hot_dice_from", "press_hot_dice"):
            yield key, f"a way for all {rules.dice} dice to score"


def senseless_values(rules: Keys) -> Iterator[tuple[str, str]]:
    """Combinations that are worth less than the triples in them."""
    triples = set_points(rules, 3)
    for count in range(4, 7):
        key, by_face = SETS[count], set_points(rules, count)
        if not any(by_face):
            yield key, "multiplies a triple, and none scores. Give it points of its own."
        for face, points, triple in zip(FACES, by_face, triples, strict=True):
            if 0 < points < triple and (face,) not in singles(rules):
                yield (
                    key,
                    f"scores {points:,} for {face}s, less than their triple's {triple:,}. For a "
                    f'multiple of the triple write "x{points if points <= 100 else 2}", and to '
                    f'add to it, "+{points}".',
                )
                break
    if isinstance(house := rules.full_house, int) and house < min(triples):
        yield "full_house", f'scores less than any triple. To add to its triple, write "+{house}".'
    if min(triples) and rules.two_triplets <= (least := sum(sorted(triples)[:2])):
        yield "two_triplets", f"has no effect: any two triples score {least:,} or more. Raise it."


def check_together(rules: Keys) -> None:
    check_lengths(dict(rules.extra), rules.dice, "extra")
    if rules.rounds and rules.exact_target:
        raise SimfarkleError("With rounds there is no target. Set exact_target=false, or rounds=0.")
    if rules.extra and rules.hot_dice != "off" and _never_farkles(rules):
        raise SimfarkleError(
            "extra lets a player reach hot dice from every roll, so a turn need never end. "
            "Leave some roll with no score, or set hot_dice=off."
        )
    if not (scoring := combinations(rules)):
        few = f" with {rules.dice} dice" * (rules.dice < 6)
        raise SimfarkleError(f"No dice score under these rules{few}. Give some combination points.")
    if rules.equal_turns and not rules.final_round:
        raise SimfarkleError("equal_turns needs a final round. Set final_round=true too.")
    for key, used in (
        ("bank_needs_single", rules.bank_needs_single),
        ("last_die_tries", rules.last_die_tries > 1),
    ):
        if used and not singles(rules):
            raise SimfarkleError(f"{key} needs a single die that scores. Give one or five points.")
    step = math.gcd(rules.nothing, *scoring.values())
    if math.lcm(step, rules.bank_step) > MOST_STEPS_BETWEEN_BANKS * step:
        raise SimfarkleError(
            f"bank_step of {rules.bank_step:,} lets fewer than one total in "
            f"{MOST_STEPS_BETWEEN_BANKS} be banked, since these rules score in steps of {step:,}. "
            "Use a smaller multiple of that."
        )
    if rules.exact_target:
        _check_landing(rules, step)
    # Rule files with none of these keys have always loaded, and so must go on loading.
    elif rules.dice != 6 or rules.bank_step or rules.bank_needs_single or _singles_alone(rules):
        _check_first_bank(rules)


def _never_farkles(rules: Keys) -> bool:
    """Whether a turn can be brought to hot dice with no chance of a farkle."""

    @functools.cache
    def is_safe(dice: int) -> bool:
        rolls = itertools.combinations_with_replacement(FACES, dice)
        keeps = (keeps_of(rules, roll) for roll in rolls)
        return not dice or all(any(is_safe(keep.dice_left) for keep in each) for each in keeps)

    return is_safe(rules.dice)


def _singles_alone(rules: Keys) -> bool:
    return rules.combinations == "full-throw"


def _check_landing(rules: Keys, step: int) -> None:
    amounts = {"target": rules.target}
    if has_streak_penalty(rules) and isinstance(rules.streak_penalty, int):
        amounts |= {"streak_penalty": rules.streak_penalty, "score_floor": rules.score_floor}
    for key, points in amounts.items():
        if points % step:
            raise SimfarkleError(
                f"exact_target needs {key} to be a multiple of {step:,}, the step in which these "
                f"rules score. With {points:,}, a player could never land on the target."
            )
    if not any(keep.points == step for roll in full_rolls(rules) for keep in keeps_of(rules, roll)):
        raise SimfarkleError(
            f"exact_target would strand a player who is {step:,} short, since no keep of a first "
            f"roll scores just that. Let a single die score {step:,}, or use rounder scores."
        )


def _check_first_bank(rules: Keys) -> None:
    by_roll = rules.opening_counts == "roll"
    most = max(rules.nothing, *splits(rules, rules.dice).values())
    if by_roll and most < rules.opening:
        raise SimfarkleError(
            f"opening of {rules.opening:,} in one keep is out of reach: the best keep of "
            f"{rules.dice} dice scores {most:,}. Lower it."
        )
    ends = _one_pass(rules)
    if rules.hot_dice != "off" and max(total for total, _ in ends) >= rules.hot_dice_from:
        return
    least = max(rules.min_bank, rules.opening)
    if not any(
        total >= least and single >= rules.bank_needs_single and not total % (rules.bank_step or 1)
        for total, single in ends
    ):
        raise SimfarkleError(
            f"Nobody could ever bank: hot dice end the turn, and no total of {rules.dice} dice "
            "meets opening, min_bank, bank_step and bank_needs_single together. Relax one of them."
        )


def _one_pass(rules: Keys) -> set[tuple[int, bool]]:
    """The totals to be had before any die is rolled afresh, and if the last keep held a single."""
    totals: list[set[int]] = [*(set() for _ in range(rules.dice)), {0}]  # by the dice left
    ends = {(rules.nothing, False)}
    for rolled in range(rules.dice, 0, -1):
        keeps = (Keep(dice, n, rolled - len(dice)) for dice, n in splits(rules, rolled).items())
        for left, points, single in {
            (keep.dice_left, keep.points, holds_single(rules, keep))
            for keep in keeps
            if keep.dice_left >= 0
        }:
            totals[left] |= (after := {total + points for total in totals[rolled]})
            ends |= {(total, single) for total in after}
    return ends


class Rules(Keys):
    """House rules for Farkle or 10,000. `Rules.load("miami", opening=750)` makes some."""

    GAME: ClassVar[str] = "farkle"
    PRESETS: ClassVar[tuple[str, ...]] = (
        "miami",
        "ten-thousand",
        "playmonster",
        "facebook",
        "zilch",
        "kingdom-come",
        "busche-neller",
        "greed",
    )
    _TABLES: ClassVar[tuple[str, ...]] = ("extra",)
    _NOT_KEYS: ClassVar[dict[str, str]] = {
        "turns max_turns": "for a fixed number of turns each, set rounds",
        "sides faces": "dice with other than six sides are not modelled",
        "two_pairs": "write it as a pattern, extra=AABB:250",
        "own_boxes": "add a combination under extra",
        "players": "give --players, or a policy for each seat",
    }

    @classmethod
    def _laid_over(cls, below: Any, table: Any) -> Any:
        """A table of none takes away all the patterns below, and 0 points just one."""
        changes = extra_points(table)
        return extra_points(below) | changes if changes else {}

    def _entry(self, name: str) -> tuple[str, Any]:
        pattern = parse_pattern(name, "extra")
        return pattern, dict(self.extra).get(pattern, 0)

    @model_validator(mode="after")
    def _check_playable(self) -> Self:
        check_together(self)
        return self

    def _idle_keys(self) -> Mapping[str, str]:
        return dict(unmet_needs(self))

    def _senseless_values(self) -> Mapping[str, str]:
        return dict(senseless_values(self))

    def _in_words(self) -> Mapping[str, str]:
        return rules_in_words(self)


RulesLike = Rules | PathLike | None
"""Rules, a preset's name, a rule file, or None for `miami`."""


def without_penalty(rules: Rules) -> Rules:
    return Rules.load(rules, farkle_streak=0, streak_penalty=0, score_floor=0)
