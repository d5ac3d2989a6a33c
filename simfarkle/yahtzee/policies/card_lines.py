"""The lines that a card can print: a pattern in the dice, and when to look for it.

Each line's words and its arithmetic are made side by side, so that they cannot drift apart.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.notation import dice_text
from simfarkle.core.report.phrases import listed
from simfarkle.yahtzee.keys import PAIRS, SETS, STRAIGHTS, box_label, upper_faces
from simfarkle.yahtzee.model.dice import (
    COUNTS,
    PARTIAL,
    ROLL_COUNT,
    ROLLS,
    STAND,
    fits,
    keep_numbers,
)
from simfarkle.yahtzee.model.tables import bits_of, box_bit
from simfarkle.yahtzee.rules import NUMBERS, Rules

NO_FIT = 255
TIE_RULE = "If a line fits in two ways, keep the face that you have most of, then the higher dice."
_TWO_PAIRS = "Two pairs or a full house"

HELD = COUNTS[PARTIAL:]
FACES = np.arange(1, 7)
_ALIKE = ("", "Any die", "Two or more alike", "Three or more alike", "Four or more alike")
_STRAIGHT_AIMS = (STRAIGHTS, STRAIGHTS[:1], STRAIGHTS[1:])
_SET_AIMS = (
    (),
    ("yahtzee",),
    SETS,
    SETS[:1],
    (*SETS, "yahtzee"),
    ("full-house",),
    PAIRS,
    PAIRS[:1],
)


@dataclass(frozen=True, eq=False)
class Pattern:
    seen: str
    action: str
    keeps: Ints
    """`[open boxes among those it reads, roll]`: the keep, `STAND` or `NO_FIT`."""
    aims: Sequence[tuple[str, ...]]
    """The sets of boxes that it might serve."""
    reads: tuple[str, ...] = ()
    """The boxes that its own words ask about."""


@dataclass(frozen=True, eq=False)
class KeepLine:
    pattern: Pattern
    boxes: tuple[str, ...] = ()
    """It applies only while one of these is open."""
    rolls_left: int = 0
    """It applies only with one roll left (1) or with more (2); 0 for either."""
    when: str = ""
    """The same, in words."""

    def text(self) -> str:
        needs = f", if {_any_of(self.boxes)} is open" if self.boxes else ""
        return f"{self.pattern.seen}{self.when}{needs}: {self.pattern.action}."

    def keeps(self, rules: Rules, cards: Any, rolls_left: Any, rolls: Any) -> Ints:
        wanted = sum(box_bit(rules, box) for box in self.boxes)
        applies = (cards & wanted > 0) | (not wanted)
        applies = applies & ((np.minimum(rolls_left, 2) == self.rolls_left) | (not self.rolls_left))
        bits = [box_bit(rules, box) for box in self.pattern.reads]
        is_open = sum((cards & bit > 0) << place for place, bit in enumerate(bits))
        return np.where(applies, self.pattern.keeps[is_open, rolls], np.uint8(NO_FIT))


def _any_of(boxes: Sequence[str]) -> str:
    words = listed([box_label(box) for box in boxes], "or")
    words = words.replace("small straight or large straight", "a straight")
    return words.replace("three of a kind or four", "three or four")


def first_that_fits(lines: Sequence[KeepLine], rules: Rules, *position: Any) -> Ints:
    """The keeps for these cards, rolls left and rolls. Where no line fits, no die is kept."""
    keeps = np.zeros(np.broadcast(*position).shape, np.uint8)
    for line in reversed(lines):
        own = line.keeps(rules, *position)
        np.copyto(keeps, own, where=own != NO_FIT)
    return keeps


def trimmed(lines: Sequence[KeepLine], rules: Rules) -> list[KeepLine]:
    """The same lines, with no word of a full house in one that no full house gets as far as."""
    houses = np.flatnonzero((HELD.max(axis=1) == 3) & ((HELD > 0).sum(axis=1) == 2))
    position = np.arange(1 << len(rules.boxes))[:, None, None], np.array([[1], [2]]), houses
    passed, shorter = np.ones(np.broadcast(*position).shape, bool), []
    for line in lines:
        fits = line.keeps(rules, *position) != NO_FIT
        seen = line.pattern.seen
        seen = seen if (fits & passed).any() else seen.replace(_TWO_PAIRS, "Two pairs")
        shorter.append(replace(line, pattern=replace(line.pattern, seen=seen)))
        passed &= ~fits
    return shorter


def later_lines(rules: Rules) -> list[KeepLine]:
    """Every line that could serve after the game's first roll."""
    stages = {0: ""}
    if rules.rolls == 3:
        stages |= {2: ", after the first roll", 1: ", after the second roll"}
    elif rules.rolls > 3:
        stages |= {2: ", with two or more rolls left", 1: ", with one roll left"}
    return [
        KeepLine(pattern, boxes, *stage)
        for pattern in broad_patterns(rules)
        for boxes in aims_under(rules, pattern.aims)
        for stage in stages.items()
    ]


def broad_patterns(rules: Rules) -> list[Pattern]:
    return [*_sets(rules), *_shapes(rules), *_high_dice()]


def aims_under(rules: Rules, aims: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """The distinct aims, less the boxes that these rules lack."""
    return list(dict.fromkeys(tuple(box for box in aim if box in rules.boxes) for aim in aims))


def opening_lines(rules: Rules) -> list[KeepLine]:
    """Every line that could serve for the first roll, when all boxes are open."""
    patterns = [*_sets(rules, by_box=False), *_shapes(rules), *_high_dice(), *_literals()]
    return [KeepLine(pattern) for pattern in patterns]


def new_pattern(
    seen: str,
    action: str,
    fits: Any,
    kept: Any,
    aims: Sequence[tuple[str, ...]] = ((),),
    reads: tuple[str, ...] = (),
) -> Pattern:
    keeps = np.where(fits, np.minimum(keep_numbers(kept * fits[..., None]), STAND), NO_FIT)
    return Pattern(seen, action, keeps.astype(np.uint8).reshape(-1, ROLL_COUNT), aims, reads)


def _commonest(counts: Ints) -> Ints:
    """Only the face with the most dice; of equals, the higher."""
    best: Ints = counts * ((7 * counts + FACES).argmax(axis=-1)[..., None] + 1 == FACES)
    return best


def two_pairs_in_words(lowest: int) -> str:
    return _TWO_PAIRS + f" (both faces {lowest} or higher)" * (lowest > 1)


def _from_face(lowest: int) -> str:
    return {1: "", 2: " (not 1s)", 5: " (5s or 6s)", 6: " (6s)"}.get(
        lowest, f" ({lowest}s or higher)"
    )


def _alike_in_words(count: int, lowest: int, picky: bool) -> tuple[str, str]:
    """What is seen, and what to do. A roll can hold two pairs, or a pair and a triple, so the
    action says that one face alone is kept. A `picky` line passes over some faces."""
    such = " such" * (picky or lowest > 1)
    action = "keep only those" if count > 2 else f"keep only the commonest{such} face"
    if count == 1 and lowest > 2:
        return f"Any {listed([f'{face}s' for face in range(lowest, 7)], 'or')}", action
    return _ALIKE[count] + _from_face(lowest), action


def _sets(rules: Rules, by_box: bool = True) -> Iterator[Pattern]:
    faces = upper_faces(rules)
    upper, box_open = rules.boxes[: len(faces)], np.zeros((1 << len(faces), 1, 6), bool)
    box_open[:, 0, np.array(faces, int) - 1] = bits_of(np.arange(len(box_open)), len(faces))
    yield new_pattern("Five alike", "keep all five", HELD.max(axis=1) == 5, HELD, _SET_AIMS)
    for count, lowest in itertools.product(range(4, 0, -1), range(1, 7)):
        enough = HELD * ((count <= HELD) & (lowest <= FACES))
        (seen, action), kept = _alike_in_words(count, lowest, False), _commonest(enough)
        yield new_pattern(seen, action, kept.any(axis=-1), kept, _SET_AIMS)
        if count >= 3 and lowest == 1:
            for high, words in ((5, "5s and 6s"), (4, "4s, 5s and 6s")):
                both = np.maximum(kept, HELD * (high <= FACES))
                action_too = f"keep them, and any {words}"
                yield new_pattern(seen, action_too, kept.any(axis=-1), both, (SETS, SETS[:1]))
        if by_box and upper:
            seen, action = _alike_in_words(count, lowest, True)
            kept = _commonest(enough * box_open)
            seen += " whose upper box is open"
            yield new_pattern(seen, action, kept.any(axis=-1), kept, reads=upper)


def _shapes(rules: Rules) -> Iterator[Pattern]:
    pairs, house = np.minimum(HELD, 2) * (HELD >= 2), (("full-house",),)
    is_house = (pairs.sum(axis=1) == 4) & ((HELD > 0).sum(axis=1) == 2)
    if rules.five_alike_full_house and "full-house" in rules.boxes:
        is_house |= HELD.max(axis=1) == 5
    yield new_pattern("A full house", "keep all five", is_house, HELD, house)
    for highest in (1, 2, 3):
        low = is_house & (HELD[:, :highest] >= 3).any(axis=1)
        triple = listed([f"{face}s" for face in range(1, highest + 1)], "or")
        yield new_pattern(f"A full house with three {triple}", "keep all five", low, HELD, house)
    for lowest in range(1, 5):
        kept = pairs * (lowest <= FACES)
        aims = (*house, ("two-pairs",), ("two-pairs", "full-house"))
        seen = two_pairs_in_words(lowest)
        yield new_pattern(seen, "keep two of each", kept.sum(axis=1) == 4, kept, aims)

    pair = _commonest(HELD * (HELD >= 2)) > 0
    highest_other = _commonest(np.minimum(HELD, 1) * ~pair)
    for action, other in (("", 0), (" and the highest die of another face", highest_other)):
        kept = 2 * pair + other
        keep = f"keep two of the commonest face{action}"
        yield new_pattern(_ALIKE[2], keep, pair.any(axis=1), kept, aims)

    five = run_pattern("Five in a row", "keep all five", ["12345", "23456"])
    # Where each straight takes its own dice, one run may be useless while the other's box is open.
    yield replace(five, aims=()) if rules.straights == "fixed" else five
    yield run_pattern("Four or more in a row", "keep just four in a row", ["1234", "2345", "3456"])
    yield run_pattern("2 3 4 5", "keep those four", ["2345"])
    yield run_pattern(
        "Three or more in a row", "keep just three in a row", ["123", "234", "345", "456"]
    )
    yield run_pattern("2 3 4 or 3 4 5", "keep those three", ["234", "345"])
    yield run_pattern("A 3 and a 4", "keep those two", ["34"])
    for low, high in ((2, 5), (1, 5), (2, 6), (3, 4)):
        kept = (HELD > 0) & (low <= FACES) & (high >= FACES)
        for least in range(1, high - low + 2):
            seen = f"{NUMBERS[least].capitalize()} or more different faces from {low} to {high}"
            seen = seen.replace("One or more different", "Any")
            action = "keep one of each"
            if least == high - low + 1:
                seen, action = " ".join(map(str, range(low, high + 1))), "keep all five"
                if least < 5:
                    continue
            yield new_pattern(seen, action, kept.sum(axis=1) >= least, kept, _STRAIGHT_AIMS)


def run_pattern(seen: str, action: str, runs: Sequence[str]) -> Pattern:
    kept = np.zeros_like(HELD)
    for run in runs:  # the highest comes last, and so wins
        wanted = np.isin(FACES, list(map(int, run)))
        kept[(wanted <= HELD).all(axis=1)] = wanted
    return new_pattern(seen, action, kept.any(axis=1), kept, _STRAIGHT_AIMS)


def _high_dice() -> Iterator[Pattern]:
    for lowest, words in ((5, "5s or 6s"), (4, "4s, 5s or 6s")):
        kept = HELD * (lowest <= FACES)
        aims = (("chance",), ("three-of-a-kind", "chance"))
        yield new_pattern(f"Any {words}", "keep them all", kept.any(axis=1), kept, aims)


def _literals() -> Iterator[Pattern]:
    """Named dice, for the openings that no broad pattern covers."""
    most, faces = HELD.max(axis=1), (HELD > 0).sum(axis=1)
    settings = {"No two alike": most == 1, "Just one pair": faces == 4}
    settings |= {f"Just one pair, of {f}s": (faces == 4) & (HELD[:, f - 1] == 2) for f in FACES}
    for seen, setting in settings.items():
        for size in range(1, 5):
            for named in itertools.combinations(FACES, size):
                kept, dice = np.isin(FACES, named), " ".join(map(str, named))
                fits = setting & (kept <= HELD).all(axis=1)
                if fits.any():
                    having = f"with a {dice}" if size == 1 else f"with {dice}"
                    action = f"keep one {dice}" if size == 1 else f"keep {dice}"
                    yield new_pattern(f"{seen}, {having}", action, fits, kept)
    for face in FACES:
        kept = HELD * (face == FACES)
        fits = (faces == 4) & (kept.sum(axis=1) == 2)
        yield new_pattern(f"Just one pair, of {face}s", "keep the pair", fits, kept)
    for roll, held in zip(ROLLS, HELD, strict=True):
        if held.max() in (2, 3):
            alike, fits = _commonest(held), (held == HELD).all(axis=1)
            action = f"keep the {alike.argmax() + 1}s"
            yield new_pattern(f"Exactly {dice_text(roll)}", action, fits, alike)


def short_lines(rules: Rules) -> list[KeepLine]:
    hands = [*_made(rules), *_straights(rules), *_paired()]
    others = [*broad_patterns(rules), _richest()]
    # A hand that is good enough to settle for may not be good enough to aim at.
    last = [(pattern, 1, ", with one roll left") for pattern in hands if rules.rolls > 2]
    return [
        KeepLine(pattern, boxes, rolls_left, when)
        for pattern, rolls_left, when in [*((each, 0, "") for each in [*hands, *others]), *last]
        for boxes in aims_under(rules, pattern.aims)
    ]


def _made(rules: Rules) -> Iterator[Pattern]:
    """Hands that take all five dice."""
    straights = STRAIGHTS if rules.straights == "fixed" else STRAIGHTS[1:]
    hands = [box for box in ("full-house", *straights, "yahtzee") if box in rules.boxes]
    for count in range(1, len(hands) + 1):
        for boxes in itertools.combinations(hands, count):
            made = np.array([[fits(rules, box, dice) for dice in ROLLS] for box in boxes])
            wanted = bits_of(np.arange(1 << count), count) @ made
            either = STRAIGHTS if set(STRAIGHTS) <= set(boxes) else ()
            names = list(dict.fromkeys("straight" if b in either else box_label(b) for b in boxes))
            seen = f"A {listed(names, 'or')} whose box is open"
            yield new_pattern(seen, "keep all five", wanted, HELD, reads=boxes)


def _straights(rules: Rules) -> Iterator[Pattern]:
    if rules.straights == "runs":
        runs = ["1234", "2345", "3456", "12345", "23456"]
        yield run_pattern("Four or five in a row", "keep the run", runs)
    elif set(STRAIGHTS) & set(rules.boxes):
        small, large = (HELD > 0) & (FACES < 6), (HELD > 0) & (FACES > 1)
        nearer = np.where((small.sum(axis=1) > large.sum(axis=1))[:, None], small, large)
        kept = np.array([0 * small, small, large, nearer])
        for least in (4, 3, 2):
            seen = f"{NUMBERS[least].capitalize()} or more different faces of an open straight"
            enough = kept.sum(axis=2) >= least
            yield new_pattern(seen, "keep one of each", enough, kept, reads=STRAIGHTS)


def _paired() -> Iterator[Pattern]:
    aims = (("full-house",), ("two-pairs", "full-house"))
    for lowest in range(1, 5):
        kept = HELD * (HELD >= 2) * (lowest <= FACES)
        both = (kept > 0).sum(axis=1) == 2
        seen = two_pairs_in_words(lowest)
        yield new_pattern(seen, "keep all the matching dice", both, kept, aims)


def _richest() -> Pattern:
    # Of equal sums, that of more dice: so no two faces tie.
    richest = (6 * HELD * FACES + HELD).argmax(axis=1)[:, None] + 1
    aims = ((), SETS[:1], SETS, (*SETS, "yahtzee"), (*SETS, "yahtzee", "chance"))
    action = "keep only the face that adds up to most"
    return new_pattern("Any dice", action, HELD.any(axis=1), HELD * (richest == FACES), aims)
