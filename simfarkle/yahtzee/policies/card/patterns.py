"""The lines that a card can print: a pattern in the dice, and when to look for it.

Each line's words and its arithmetic are made side by side, so that they cannot drift apart.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.dice import dice_text
from simfarkle.core.report.phrases import listed
from simfarkle.yahtzee.boxes import PAIRS, SETS, STRAIGHTS, UPPER, box_label
from simfarkle.yahtzee.keys import upper_faces
from simfarkle.yahtzee.model.keeps import COUNTS, PARTIAL, ROLL_COUNT, ROLLS, STAND, keep_numbers
from simfarkle.yahtzee.model.tables import bits_of, box_bit
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.wording import NUMBERS

NO_FIT = 255
TIE_RULE = "If a line fits in two ways, keep the face that you have most of, then the higher dice."

_HELD = COUNTS[PARTIAL:]
_FACES = np.arange(1, 7)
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
    """`[open upper boxes, roll]`: the keep, `STAND` or `NO_FIT`."""
    aims: Sequence[tuple[str, ...]]
    """The sets of boxes that it might serve."""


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
        boxes = listed([box_label(box) for box in self.boxes], "or")
        boxes = boxes.replace("small straight or large straight", "a straight")
        boxes = boxes.replace("three of a kind or four", "three or four")
        needs = f", if {boxes} is open" if boxes else ""
        return f"{self.pattern.seen}{self.when}{needs}: {self.pattern.action}."

    def keeps(self, rules: Rules, cards: Any, rolls_left: Any, rolls: Any) -> Ints:
        wanted = sum(box_bit(rules, box) for box in self.boxes)
        applies = (cards & wanted > 0) | (not wanted)
        applies = applies & ((np.minimum(rolls_left, 2) == self.rolls_left) | (not self.rolls_left))
        keeps = self.pattern.keeps[cards % len(self.pattern.keeps), rolls]
        return np.where(applies, keeps, np.uint8(NO_FIT))


def first_that_fits(lines: Sequence[KeepLine], rules: Rules, *position: Any) -> Ints:
    """The keeps for these cards, rolls left and rolls. Where no line fits, no die is kept."""
    keeps = np.zeros(np.broadcast(*position).shape, np.uint8)
    for line in reversed(lines):
        own = line.keeps(rules, *position)
        np.copyto(keeps, own, where=own != NO_FIT)
    return keeps


def later_lines(rules: Rules) -> list[KeepLine]:
    """Every line that could serve after the game's first roll."""
    lines, stages = [], {0: ""}
    if rules.rolls == 3:
        stages |= {2: ", after the first roll", 1: ", after the second roll"}
    elif rules.rolls > 3:
        stages |= {2: ", with two or more rolls left", 1: ", with one roll left"}
    for pattern in [*_sets(rules), *_shapes(rules), *_high_dice()]:
        aims = [tuple(box for box in aim if box in rules.boxes) for aim in pattern.aims]
        for boxes in dict.fromkeys(aims):
            lines += [KeepLine(pattern, boxes, *stage) for stage in stages.items()]
    return lines


def opening_lines(rules: Rules) -> list[KeepLine]:
    """Every line that could serve for the first roll, when all boxes are open."""
    patterns = [*_sets(rules, by_box=False), *_shapes(rules), *_high_dice(), *_literals()]
    return [KeepLine(pattern) for pattern in patterns]


def _pattern(
    seen: str, action: str, fits: Any, kept: Any, aims: Sequence[tuple[str, ...]] = ((),)
) -> Pattern:
    keeps = np.where(fits, np.minimum(keep_numbers(kept * fits[..., None]), STAND), NO_FIT)
    return Pattern(seen, action, keeps.astype(np.uint8).reshape(-1, ROLL_COUNT), aims)


def _commonest(counts: Ints) -> Ints:
    """Only the face with the most dice; of equals, the higher."""
    best: Ints = counts * ((7 * counts + _FACES).argmax(axis=-1)[..., None] + 1 == _FACES)
    return best


def _from_face(lowest: int) -> str:
    return {1: "", 5: " (5s or 6s)", 6: " (6s)"}.get(lowest, f" ({lowest}s or higher)")


def _sets(rules: Rules, by_box: bool = True) -> Iterator[Pattern]:
    faces = upper_faces(rules)
    box_open = np.zeros((1 << len(faces), 1, 6), bool)
    box_open[:, 0, np.array(faces, int) - 1] = bits_of(np.arange(len(box_open)), len(faces))
    yield _pattern("Five alike", "keep all five", _HELD.max(axis=1) == 5, _HELD, _SET_AIMS)
    for count, lowest in itertools.product(range(4, 0, -1), range(1, 7)):
        enough = _HELD * ((count <= _HELD) & (lowest <= _FACES))
        seen, kept = _ALIKE[count] + _from_face(lowest), _commonest(enough)
        action = "keep them" if count > 1 else "keep the commonest such face"
        yield _pattern(seen, action, kept.any(axis=-1), kept, _SET_AIMS)
        if count >= 3 and lowest == 1:
            for high, words in ((5, "5s and 6s"), (4, "4s, 5s and 6s")):
                both = np.maximum(kept, _HELD * (high <= _FACES))
                action_too = f"keep them, and any {words}"
                yield _pattern(seen, action_too, kept.any(axis=-1), both, (SETS, SETS[:1]))
        if by_box and set(UPPER) & set(rules.boxes):
            kept = _commonest(enough * box_open)
            yield _pattern(f"{seen} whose upper box is open", action, kept.any(axis=-1), kept)


def _shapes(rules: Rules) -> Iterator[Pattern]:
    pairs, house = np.minimum(_HELD, 2) * (_HELD >= 2), (("full-house",),)
    is_house = (pairs.sum(axis=1) == 4) & ((_HELD > 0).sum(axis=1) == 2)
    if rules.five_alike_full_house and "full-house" in rules.boxes:
        is_house |= _HELD.max(axis=1) == 5
    yield _pattern("A full house", "keep all five", is_house, _HELD, house)
    for highest in (1, 2, 3):
        low = is_house & (_HELD[:, :highest] >= 3).any(axis=1)
        triple = listed([f"{face}s" for face in range(1, highest + 1)], "or")
        yield _pattern(f"A full house with three {triple}", "keep all five", low, _HELD, house)
    for lowest in range(1, 5):
        kept = pairs * (lowest <= _FACES)
        aims = (*house, ("two-pairs",), ("two-pairs", "full-house"))
        seen = f"Two pairs{_from_face(lowest)}"
        yield _pattern(seen, "keep two of each", kept.sum(axis=1) == 4, kept, aims)

    pair = _commonest(_HELD * (_HELD >= 2)) > 0
    highest_other = _commonest(np.minimum(_HELD, 1) * ~pair)
    for action, other in (("", 0), (" and the highest die of another face", highest_other)):
        kept = 2 * pair + other
        yield _pattern(_ALIKE[2], f"keep two of them{action}", pair.any(axis=1), kept, aims)

    five = _runs("Five in a row", "keep all five", ["12345", "23456"])
    # Where each straight takes its own dice, one run may be useless while the other's box is open.
    yield replace(five, aims=()) if rules.straights == "fixed" else five
    yield _runs("Four in a row", "keep those four", ["1234", "2345", "3456"])
    yield _runs("2 3 4 5", "keep those four", ["2345"])
    yield _runs("Three in a row", "keep those three", ["123", "234", "345", "456"])
    yield _runs("2 3 4 or 3 4 5", "keep those three", ["234", "345"])
    yield _runs("A 3 and a 4", "keep those two", ["34"])
    for low, high in ((2, 5), (1, 5), (2, 6), (3, 4)):
        kept = (_HELD > 0) & (low <= _FACES) & (high >= _FACES)
        for least in range(1, high - low + 2):
            seen = f"{NUMBERS[least].capitalize()} or more of the faces {low} to {high}"
            seen = seen.replace("One or more of", "Any of")
            action = "keep one of each"
            if least == high - low + 1:
                seen, action = " ".join(map(str, range(low, high + 1))), "keep all five"
                if least < 5:
                    continue
            yield _pattern(seen, action, kept.sum(axis=1) >= least, kept, _STRAIGHT_AIMS)


def _runs(seen: str, action: str, runs: Sequence[str]) -> Pattern:
    kept = np.zeros_like(_HELD)
    for run in runs:  # the highest comes last, and so wins
        wanted = np.isin(_FACES, list(map(int, run)))
        kept[(wanted <= _HELD).all(axis=1)] = wanted
    return _pattern(seen, action, kept.any(axis=1), kept, _STRAIGHT_AIMS)


def _high_dice() -> Iterator[Pattern]:
    for lowest, words in ((5, "5s or 6s"), (4, "4s, 5s or 6s")):
        kept = _HELD * (lowest <= _FACES)
        aims = (("chance",), ("three-of-a-kind", "chance"))
        yield _pattern(f"Any {words}", "keep them all", kept.any(axis=1), kept, aims)


def _literals() -> Iterator[Pattern]:
    """Named dice, for the openings that no broad pattern covers."""
    most, faces = _HELD.max(axis=1), (_HELD > 0).sum(axis=1)
    settings = {"No two alike": most == 1, "Just one pair": faces == 4}
    settings |= {f"Just one pair, of {f}s": (faces == 4) & (_HELD[:, f - 1] == 2) for f in _FACES}
    for seen, setting in settings.items():
        for size in range(1, 5):
            for named in itertools.combinations(_FACES, size):
                kept, dice = np.isin(_FACES, named), " ".join(map(str, named))
                fits = setting & (kept <= _HELD).all(axis=1)
                if fits.any():
                    having = f"with a {dice}" if size == 1 else f"with {dice}"
                    action = f"keep one {dice}" if size == 1 else f"keep {dice}"
                    yield _pattern(f"{seen}, {having}", action, fits, kept)
    for face in _FACES:
        kept = _HELD * (face == _FACES)
        fits = (faces == 4) & (kept.sum(axis=1) == 2)
        yield _pattern(f"Just one pair, of {face}s", "keep the pair", fits, kept)
    for roll, held in zip(ROLLS, _HELD, strict=True):
        if held.max() in (2, 3):
            alike, fits = _commonest(held), (held == _HELD).all(axis=1)
            action = f"keep the {alike.argmax() + 1}s"
            yield _pattern(f"Exactly {dice_text(roll)}", action, fits, alike)
