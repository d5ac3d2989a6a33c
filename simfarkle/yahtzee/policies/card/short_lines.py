"""The lines that the short card can print: the long card's plainest, and some that do two jobs."""

import itertools
from collections.abc import Iterator

import numpy as np

from simfarkle.core.report.phrases import listed
from simfarkle.yahtzee.boxes import SETS, STRAIGHTS, box_label
from simfarkle.yahtzee.model.keeps import ROLLS
from simfarkle.yahtzee.model.scoring import fits
from simfarkle.yahtzee.model.tables import bits_of
from simfarkle.yahtzee.policies.card.patterns import (
    FACES,
    HELD,
    KeepLine,
    Pattern,
    aims_under,
    broad_patterns,
    new_pattern,
    run_pattern,
    two_pairs_in_words,
)
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.wording import NUMBERS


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
