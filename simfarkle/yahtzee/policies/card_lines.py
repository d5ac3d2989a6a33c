"""The lines that a card can print: a pattern in the dice, and when to look for it.

Each line's words and its arithmetic are made side by side, so that they cannot drift apart.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.report.phrases import listed, number_word
from simfarkle.yahtzee.boxes import ANY_FACE, BUILT_IN, PAIRS, SETS, STRAIGHTS, Box, box_label
from simfarkle.yahtzee.keys import boxes_of, upper_faces
from simfarkle.yahtzee.model.dice import DiceSets, dice_sets, fitting, wanted_by
from simfarkle.yahtzee.model.tables import bits_of, box_bit, game_tables
from simfarkle.yahtzee.rules import Rules

NO_FIT = 2**16 - 1
_TWO_PAIRS = "Two pairs or a full house"

FACES = np.arange(1, 7)
_ALIKE = ("", "Any die", *(f"{n} or more alike" for n in ("Two", "Three", "Four", "Five")))
_HOUSE = Box(("AAABB",))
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
    """`[open boxes among those it reads, roll]`: the keep, `stand` or `NO_FIT`."""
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
        return np.where(applies, self.pattern.keeps[is_open, rolls], np.uint16(NO_FIT))


def _any_of(boxes: Sequence[str]) -> str:
    words = listed([box_label(box) for box in boxes], "or")
    words = words.replace("small straight or large straight", "a straight")
    return words.replace("three of a kind or four", "three or four")


def first_that_fits(
    lines: Sequence[KeepLine], rules: Rules, cards: Any, rolls_left: Any, hands: Any
) -> Ints:
    """The keeps. Where no line fits, no die is kept."""
    sets, keeps = (
        dice_sets(rules.dice),
        np.zeros(np.broadcast(cards, rolls_left, hands).shape, np.uint16),
    )
    served, rolls = np.divmod(hands, len(sets.rolls))
    for line in reversed(lines):
        own = line.keeps(rules, cards, rolls_left, rolls)
        np.copyto(keeps, own, where=own != NO_FIT)
    np.copyto(keeps, np.uint16(sets.stand), where=served > 0)
    return keeps


def trimmed(lines: Sequence[KeepLine], rules: Rules) -> list[KeepLine]:
    """The same lines, with no word of a full house in one that no full house gets as far as."""
    if game_tables(rules).is_large:
        return list(lines)
    houses = np.flatnonzero(fitting(rules.dice, _HOUSE))
    position = np.arange(1 << len(rules.boxes))[:, None, None], np.array([[1], [2]]), houses
    passed, shorter = np.ones(np.broadcast(*position).shape, bool), []
    for line in lines:
        fits = line.keeps(rules, *position) != NO_FIT
        seen = line.pattern.seen
        seen = seen if (fits & passed).any() else seen.replace(_TWO_PAIRS, "Two pairs")
        shorter.append(replace(line, pattern=replace(line.pattern, seen=seen)))
        passed &= ~fits
    return shorter


def every_line(rules: Rules) -> list[KeepLine]:
    hands, alike = [*_made(rules), *_straights(rules), *_paired(rules)], list(_sets(rules))
    others = [*_shapes(rules), *_high_dice(rules), *_towards_own_boxes(rules), _richest(rules)]
    staged = [(pattern, 0, "") for pattern in [*hands, *alike, *others]]
    # A hand that is good enough to settle for may not be good enough to aim at.
    if rules.rolls > 2:
        staged += [(pattern, 1, ", with one roll left") for pattern in [*hands, *_shapes(rules)]]
    if rules.rolls == 3:
        staged += [(pattern, 2, ", after the first roll") for pattern in alike]
    return [
        KeepLine(pattern, boxes, rolls_left, when)
        for pattern, rolls_left, when in staged
        for boxes in aims_under(rules, pattern.aims)
    ]


def aims_under(rules: Rules, aims: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """The distinct aims, less the boxes that these rules lack, and with own ones like theirs."""
    kinds = {name: _kind_of(name, box) for name, box in boxes_of(rules).items()}
    under = (tuple(box for kind in aim for box in kinds if kinds[box] == kind) for aim in aims)
    return list(dict.fromkeys(under))


def _kind_of(name: str, box: Box) -> str:
    """The built-in box for which one plays most as for this one, if there is any."""
    if name in BUILT_IN or not box.dice or box.only != ANY_FACE:
        return name
    pattern = box.dice[0]
    if pattern.isdigit():
        return "large-straight" if len(set(pattern)) > 4 else name
    if len(pattern) < 5 or not pattern.isalpha():
        return name
    return "yahtzee" if len(set(pattern)) == 1 else "full-house" if "BB" in pattern else name


def new_pattern(
    sets: DiceSets,
    seen: str,
    action: str,
    fits: Any,
    kept: Any,
    aims: Sequence[tuple[str, ...]] = ((),),
    reads: tuple[str, ...] = (),
) -> Pattern:
    keeps = np.where(fits, np.minimum(sets.numbers(kept * fits[..., None]), sets.stand), NO_FIT)
    return Pattern(seen, action, keeps.astype(np.uint16).reshape(-1, len(sets.rolls)), aims, reads)


def _keep_all(count: int, sets: DiceSets) -> str:
    return f"keep {'all' if count == sets.dice else 'those'} {number_word(count)}"


def _nearest(held: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """By roll: the dice that it has of the nearest of these sets, and how many it lacks.

    Of equals: more dice, then those of the faces that it has most of, then higher ones.
    """
    shared = np.minimum(held[:, None], wanted)
    sizes = shared.sum(axis=2)
    lacking, common = wanted.sum(axis=1) - sizes, (shared * held[:, None]).sum(axis=2)
    best = np.lexsort((shared @ 7**FACES, common, sizes, -lacking))[:, -1]
    rolls = np.arange(len(held))
    return shared[rolls, best], lacking[rolls, best]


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


def _sets(rules: Rules) -> Iterator[Pattern]:
    sets, faces = dice_sets(rules.dice), upper_faces(rules)
    upper, box_open = rules.boxes[: len(faces)], np.zeros((1 << len(faces), 1, 6), bool)
    box_open[:, 0, np.array(faces, int) - 1] = bits_of(np.arange(len(box_open)), len(faces))
    held, seen = sets.held, f"{number_word(sets.dice).capitalize()} alike"
    all_alike = held.max(axis=1) == sets.dice
    yield new_pattern(sets, seen, _keep_all(sets.dice, sets), all_alike, held, _SET_AIMS)
    for count, lowest in itertools.product(range(sets.dice - 1, 0, -1), range(1, 7)):
        enough = held * ((count <= held) & (lowest <= FACES))
        (seen, action), kept = _alike_in_words(count, lowest, False), _commonest(enough)
        yield new_pattern(sets, seen, action, kept.any(axis=-1), kept, _SET_AIMS)
        if count >= 3 and lowest == 1:
            for high, words in ((5, "5s and 6s"), (4, "4s, 5s and 6s")):
                both, aims = np.maximum(kept, held * (high <= FACES)), (SETS, SETS[:1])
                action_too = f"keep them, and any {words}"
                yield new_pattern(sets, seen, action_too, kept.any(axis=-1), both, aims)
        if upper:
            seen, action = _alike_in_words(count, lowest, True)
            kept = _commonest(enough * box_open)
            seen += " whose upper box is open"
            yield new_pattern(sets, seen, action, kept.any(axis=-1), kept, reads=upper)


def _shapes(rules: Rules) -> Iterator[Pattern]:
    sets, house = dice_sets(rules.dice), (("full-house",),)
    held, keep_five = sets.held, _keep_all(5, sets)
    alike_too = rules.five_alike_full_house and "full-house" in rules.boxes
    kept, lacking = _nearest(held, wanted_by(Box(("AAABB", "AAAAA")) if alike_too else _HOUSE))
    yield new_pattern(sets, "A full house", keep_five, lacking == 0, kept, house)
    for highest in (1, 2, 3):
        low = (lacking == 0) & (kept[:, :highest] >= 3).any(axis=1)
        triple = listed([f"{face}s" for face in range(1, highest + 1)], "or")
        yield new_pattern(sets, f"A full house with three {triple}", keep_five, low, kept, house)
    for lowest in range(1, 5):
        kept, lacking = _nearest(held * (lowest <= FACES), wanted_by(Box(("AABB",))))
        aims = (*house, ("two-pairs",), ("two-pairs", "full-house"))
        seen = two_pairs_in_words(lowest)
        yield new_pattern(sets, seen, "keep two of each", lacking == 0, kept, aims)

    pair = _commonest(held * (held >= 2)) > 0
    highest_other = _commonest(np.minimum(held, 1) * ~pair)
    for action, other in (("", 0), (" and the highest die of another face", highest_other)):
        kept = 2 * pair + other
        keep = f"keep two of the commonest face{action}"
        yield new_pattern(sets, _ALIKE[2], keep, pair.any(axis=1), kept, aims)
    yield from _runs(rules)


def _runs(rules: Rules) -> Iterator[Pattern]:
    sets = dice_sets(rules.dice)
    five = run_pattern(sets, "Five in a row", _keep_all(5, sets), ["12345", "23456"])
    # Where each straight takes its own dice, one run may be useless while the other's box is open.
    yield replace(five, aims=()) if rules.straights == "fixed" else five
    for seen, action, runs in (
        ("Four or more in a row", "keep just four in a row", ["1234", "2345", "3456"]),
        ("2 3 4 5", "keep those four", ["2345"]),
        ("Three or more in a row", "keep just three in a row", ["123", "234", "345", "456"]),
        ("2 3 4 or 3 4 5", "keep those three", ["234", "345"]),
        ("A 3 and a 4", "keep those two", ["34"]),
    ):
        yield run_pattern(sets, seen, action, runs)
    for low, high in ((2, 5), (1, 5), (2, 6), (3, 4)):
        kept = (sets.held > 0) & (low <= FACES) & (high >= FACES)
        for least in range(1, high - low + 2):
            seen = f"{number_word(least).capitalize()} or more different faces from {low} to {high}"
            seen = seen.replace("One or more different", "Any")
            action = "keep one of each"
            if least == high - low + 1:
                seen, action = " ".join(map(str, range(low, high + 1))), _keep_all(5, sets)
                if least < 5:
                    continue
            yield new_pattern(sets, seen, action, kept.sum(axis=1) >= least, kept, _STRAIGHT_AIMS)


def run_pattern(sets: DiceSets, seen: str, action: str, runs: Sequence[str]) -> Pattern:
    kept = np.zeros_like(sets.held)
    for run in runs:  # the highest comes last, and so wins
        wanted = np.isin(FACES, list(map(int, run)))
        kept[(wanted <= sets.held).all(axis=1)] = wanted
    return new_pattern(sets, seen, action, kept.any(axis=1), kept, _STRAIGHT_AIMS)


def _high_dice(rules: Rules) -> Iterator[Pattern]:
    sets, aims = dice_sets(rules.dice), (("chance",), ("three-of-a-kind", "chance"))
    for lowest, words in ((5, "5s or 6s"), (4, "4s, 5s or 6s")):
        kept = sets.held * (lowest <= FACES)
        yield new_pattern(sets, f"Any {words}", "keep them all", kept.any(axis=1), kept, aims)


def _towards_own_boxes(rules: Rules) -> Iterator[Pattern]:
    sets = dice_sets(rules.dice)
    for name, box in rules.own_boxes:
        if name not in rules.boxes or not (box.dice or box.only != ANY_FACE):
            continue
        wanted = wanted_by(box) if box.only == ANY_FACE else sets.held[fitting(sets.dice, box)]
        kept, lacking = _nearest(sets.held, wanted)
        label, reads = f"{box_label(name)}, if it is open", (name,)
        is_open = np.array([[False], [True]])
        made, action = is_open & (lacking == 0), _keep_all(sets.dice, sets)
        yield new_pattern(sets, f"Dice that make {label}", action, made, sets.held, reads=reads)
        for most in range(1, int(lacking.max()) + 1):
            dice = "one die" if most == 1 else f"{number_word(most)} dice"
            seen, action = f"At most {dice} short of {label}", "keep the dice that count for it"
            yield new_pattern(sets, seen, action, is_open & (lacking <= most), kept, reads=reads)


def _made(rules: Rules) -> Iterator[Pattern]:
    """Hands that take five dice or more."""
    sets, on_card = dice_sets(rules.dice), boxes_of(rules)
    straights = STRAIGHTS if rules.straights == "fixed" else STRAIGHTS[1:]
    kinds = [
        hand for hand in ("full-house", *straights, "yahtzee") if aims_under(rules, [(hand,)])[0]
    ]
    for count in range(1, len(kinds) + 1):
        for boxes in aims_under(rules, list(itertools.combinations(kinds, count))):
            made = np.array([fitting(sets.dice, on_card[box]) for box in boxes])
            wanted = bits_of(np.arange(1 << len(boxes)), len(boxes)) @ made
            either = STRAIGHTS if set(STRAIGHTS) <= set(boxes) else ()
            names = list(dict.fromkeys("straight" if b in either else box_label(b) for b in boxes))
            seen, action = f"A {listed(names, 'or')} whose box is open", _keep_all(sets.dice, sets)
            yield new_pattern(sets, seen, action, wanted, sets.held, reads=boxes)


def _straights(rules: Rules) -> Iterator[Pattern]:
    sets = dice_sets(rules.dice)
    if rules.straights == "runs":
        runs = ["1234", "2345", "3456", "12345", "23456"]
        yield run_pattern(sets, "Four or five in a row", "keep the run", runs)
    elif set(STRAIGHTS) & set(rules.boxes):
        small, large = (sets.held > 0) & (FACES < 6), (sets.held > 0) & (FACES > 1)
        nearer = np.where((small.sum(axis=1) > large.sum(axis=1))[:, None], small, large)
        kept = np.array([0 * small, small, large, nearer])
        for least in (4, 3, 2):
            seen = f"{number_word(least).capitalize()} or more different faces of an open straight"
            enough = kept.sum(axis=2) >= least
            yield new_pattern(sets, seen, "keep one of each", enough, kept, reads=STRAIGHTS)


def _paired(rules: Rules) -> Iterator[Pattern]:
    sets, aims = dice_sets(rules.dice), (("full-house",), ("two-pairs", "full-house"))
    for lowest in range(1, 5):
        kept = sets.held * (sets.held >= 2) * (lowest <= FACES)
        both = (kept > 0).sum(axis=1) >= 2
        seen = two_pairs_in_words(lowest)
        yield new_pattern(sets, seen, "keep all the matching dice", both, kept, aims)


def _richest(rules: Rules) -> Pattern:
    sets = dice_sets(rules.dice)
    # Of equal sums, that of more dice: so no two faces tie.
    richest = (7 * sets.held * FACES + sets.held).argmax(axis=1)[:, None] + 1
    aims = ((), SETS[:1], SETS, (*SETS, "yahtzee"), (*SETS, "yahtzee", "chance"))
    action, kept = "keep only the face that adds up to most", sets.held * (richest == FACES)
    return new_pattern(sets, "Any dice", action, kept.any(axis=1), kept, aims)
