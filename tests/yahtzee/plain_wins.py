"""Playing to win, by recursion over the plain game: no tables, and no merging of positions."""

import functools
import itertools
import math

import numpy as np

from tests.yahtzee import plain

KEEPS = sorted({keep for dice in plain.ROLLS for keep in plain.keeps(dice)})
THROWS = np.array(
    [[to.get(d, 0) for d in plain.ROLLS] for to in map(dict, map(plain.throws, KEEPS))]
)
OFFERED = np.array([np.resize([*map(KEEPS.index, plain.keeps(dice))], 32) for dice in plain.ROLLS])


def share(score, others):
    return 0 if score < max(others) else 1 / (1 + others.count(score))


@functools.cache
class Solver:
    def __init__(self, rules):
        self.rules = rules
        for name in ("endings", "duel", "against_scores", "at_least"):
            setattr(self, name, functools.cache(getattr(self, name)))

    def endings(self, sheet):
        """The distinct (points, next sheet) of a turn, and `[roll, ending]`: whether it may."""
        by_roll = [
            {plain.fill(self.rules, sheet, d, box) for box in plain.options(self.rules, sheet, d)}
            for d in plain.ROLLS
        ]
        ends = list(set().union(*by_roll))
        return ends, np.array([[end in own for end in ends] for own in by_roll])

    def keeps(self, sheet, worth, left):
        """Each keep's value with so many rolls left, given `worth(points, next sheet)`."""
        ends, legal = self.endings(sheet)
        values = THROWS @ (legal * [worth(*end) for end in ends]).max(axis=1)
        for _ in range(left - 1):
            values = THROWS @ values[OFFERED].max(axis=1)
        return values

    def turn(self, sheet, worth):
        return self.keeps(sheet, worth, self.rules.rolls)[KEEPS.index(())]

    def moves(self, sheet, worth, dice, left):
        """By box or keep."""
        boxes = plain.options(self.rules, sheet, dice)
        values = {box: worth(*plain.fill(self.rules, sheet, dice, box)) for box in boxes}
        if left:
            keeps = dict(zip(KEEPS, self.keeps(sheet, worth, left), strict=True))
            values |= {keep: keeps[keep] for keep in plain.keeps(dice) - {dice}}
        return values

    def duel(self, sheet, other, lead):
        if not sheet.open:
            return share(lead, [0])
        return self.turn(sheet, lambda points, after: 1 - self.duel(other, after, -lead - points))

    def against_scores(self, sheet, score, others):
        if not sheet.open:
            return share(score, others)
        return self.turn(sheet, lambda p, after: self.against_scores(after, score + p, others))

    def at_least(self, sheet, need):
        if need <= 0 or not sheet.open:
            return float(need <= 0)
        return self.turn(sheet, lambda points, after: self.at_least(after, need - points))

    def finals(self, sheet, score):
        """The chance of each final score, if each could be aimed at."""
        needs = itertools.takewhile(lambda need: self.at_least(sheet, need), itertools.count())
        chances = {score + n: self.at_least(sheet, n) - self.at_least(sheet, n + 1) for n in needs}
        return {final: chance for final, chance in chances.items() if chance > 1e-12}

    def estimate(self, players):
        """The first one's share, over every way in which the (sheet, score) pairs can end."""
        total = 0
        for ends in itertools.product(*(self.finals(*player).items() for player in players)):
            scores, chances = zip(*ends, strict=True)
            total += math.prod(chances) * share(scores[0], scores[1:])
        return total
