"""Yahtzee again, slowly, from the text of its rules."""

import functools
import itertools
from collections import Counter
from typing import NamedTuple

from tests import plain_streams
from tests.plain_patterns import showing

UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]


def rolls_of(dice):
    return list(itertools.combinations_with_replacement(range(1, 7), dice))


ROLLS = rolls_of(5)


def own_points(box, dice, first):
    shown = [sum(some) for pattern in box.dice for some in showing(pattern, tuple(dice))]
    if (box.dice and not shown) or any(str(die) not in box.only for die in dice):
        return 0
    worth = {"sum": sum(dice), "matching": max(shown, default=0)}.get(box.points, box.points)
    return worth + box.plus + box.first_roll * first


def points(rules, box, dice, joker=False, first=False):
    """`first`: there was no reroll."""
    counts, fixed = Counter(dice), rules.straights == "fixed"
    run = "".join(map(str, sorted(counts)))
    if own := dict(rules.own_boxes).get(box):
        return own_points(own, dice, first or rules.rolls == 1)
    if box in UPPER:
        return sum(die for die in dice if die == UPPER.index(box) + 1)
    if size := {"one-pair": 2, "three-of-a-kind": 3, "four-of-a-kind": 4}.get(box):
        face = max((face for face in counts if counts[face] >= size), default=0)
        pays = {2: "matching", 3: rules.three_of_a_kind, 4: rules.four_of_a_kind}[size]
        return {"matching": face * size, "sum": sum(dice)}.get(pays, pays) * (face > 0)
    if box == "two-pairs":
        pairs = sorted(face for face in counts if counts[face] >= 2)[-2:] * (1 + joker)
        return 2 * sum(pairs) * (len(pairs) == 2)
    if box == "full-house":
        shapes = [[2, 3], [5]] if rules.five_alike_full_house or joker else [[2, 3]]
        fives = itertools.combinations(dice, 5)
        sums = [sum(five) for five in fives if sorted(Counter(five).values()) in shapes]
        worth = {"sum": sum(dice), "matching": max(sums, default=0)}
        return worth.get(rules.full_house, rules.full_house) * bool(sums)
    if box == "small-straight":
        runs = ["12345"] if fixed else ["1234", "2345", "3456"]
        return rules.small_straight * (joker or any(four in run for four in runs))
    if box == "large-straight":
        return rules.large_straight * (joker or "23456" in run or ("12345" in run and not fixed))
    return rules.yahtzee * (max(counts.values()) >= 5) if box == "yahtzee" else sum(dice)


class Sheet(NamedTuple):
    open: tuple
    upper: int = 0
    has_yahtzee: bool = False


def options(rules, sheet, dice, first=False):
    boxes, joker = sheet.open, False
    further = len(set(dice)) == 1 and "yahtzee" in rules.boxes and "yahtzee" not in boxes
    if further and rules.joker != "none":
        own = UPPER[dice[0] - 1]
        joker = own not in boxes
        if rules.joker == "forced":
            boxes = [box for box in boxes if box not in UPPER] or boxes if joker else [own]
    return {box: points(rules, box, dice, joker, first) for box in boxes}


def fill(rules, sheet, dice, box, first=False):
    """The points, bonuses included, and the next sheet."""
    scored, five = options(rules, sheet, dice, first)[box], len(set(dice)) == 1
    upper = sheet.upper + scored * (box in UPPER)
    scored += rules.upper_bonus * (sheet.upper < rules.upper_threshold <= upper)
    scored += rules.yahtzee_bonus * (five and sheet.has_yahtzee)
    rest = tuple(other for other in sheet.open if other != box)
    return scored, Sheet(rest, upper, sheet.has_yahtzee or (five and box == "yahtzee"))


@functools.cache
def keeps(dice):
    return {keep for size in range(7) for keep in itertools.combinations(dice, size)}


@functools.cache
def throws(keep, dice=5):
    every = itertools.product(range(1, 7), repeat=dice - len(keep))
    counts = Counter(tuple(sorted(keep + thrown)) for thrown in every)
    return [(dice, count / counts.total()) for dice, count in counts.items()]


class Solver:
    """Best play by recursion: for points where `need` is None, else for the chance of it."""

    def __init__(self, rules):
        self.rules = rules
        self.keep, self.roll = functools.cache(self.keep), functools.cache(self.roll)

    def start(self, sheet, need):
        if need is not None and need <= 0:
            return 1.0
        return self.keep(sheet, need, (), self.rules.rolls) if sheet.open else 0.0

    def box(self, sheet, need, dice, box, first=False):
        scored, after = fill(self.rules, sheet, dice, box, first)
        if need is None:
            return scored + self.start(after, None)
        return self.start(after, need - scored)

    def keep(self, sheet, need, keep, left):
        landings = throws(keep, self.rules.dice)
        return sum(chance * self.roll(sheet, need, dice, left - 1) for dice, chance in landings)

    def roll(self, sheet, need, dice, left):
        first, boxes = left == self.rules.rolls - 1, options(self.rules, sheet, dice)
        standing = [self.box(sheet, need, dice, box, first) for box in boxes if first or not left]
        return max(standing + [self.keep(sheet, need, keep, left) for keep in keeps(dice) if left])


def pays_for_first_rolls(rules):
    return any(box.first_roll for name, box in rules.own_boxes if name in rules.boxes)


def play_turn(rules, keep, box, stream, sheet):
    """The points and the next sheet, on the simulator's dice."""
    number, kept = len(rules.boxes) - len(sheet.open), ()
    for thrown, left in enumerate(reversed(range(rules.rolls))):
        bits = plain_streams.draw(stream, rules.rolls * number + thrown)
        dice = tuple(sorted((*kept, *plain_streams.faces(bits, rules.dice - len(kept)))))
        kept = keep(sheet, dice, left) if left else ()
        if not thrown and len(kept) == rules.dice and pays_for_first_rolls(rules):
            return fill(rules, sheet, dice, box(sheet, dice, first=True), first=True)
    return fill(rules, sheet, dice, box(sheet, dice))


def play_table(rules, keep, box, seed, trial, seats):
    """Each seat's score. `keep` also gets the `rivals`: a sheet and a score for each."""
    players = [(Sheet(rules.boxes), 0)] * seats
    for turn in range(trial, trial + seats * len(rules.boxes)):
        seat = turn % seats
        stream = plain_streams.draw(plain_streams.trial_stream(seed, trial), seat)
        watching = functools.partial(keep, rivals=players[seat + 1 :] + players[:seat])
        scored, sheet = play_turn(rules, watching, box, stream, players[seat][0])
        players[seat] = sheet, players[seat][1] + scored
    return [score for _, score in players]


def play(rules, keep, box, seed, trial, seat=0):
    """A game's score, for a player who looks at no rival."""
    return play_table(rules, lambda *seen, rivals: keep(*seen), box, seed, trial, seat + 1)[seat]
