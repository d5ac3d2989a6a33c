"""Weighted dice from the text of the rules: each die is rolled apart, and known by its place.

A die is its six weights, with "J" before them if its 1 is a joker.
"""

import functools
import itertools
import math
import random
from collections import Counter

from tests.farkle import plain
from tests.farkle.plain_duel import WIN

FAIR = (1,) * 6


def text(dice):
    return ", ".join("J" * (die[0] == "J") + ":".join(map(str, die[-6:])) for die in dice)


def random_dice(seed, count):
    """Some alike, some with a joker, and some with a face that never falls."""
    source = random.Random(f"dice {seed}")
    kinds = [FAIR]
    for _ in range(count):
        weights = [source.randint(1, 6) for _ in range(6)]
        weights[source.choice([1, 2, 3, 5])] *= source.random() < 0.7
        kinds.append(("J",) * (source.random() < 0.35) + tuple(weights))
    return [kinds[1], *source.choices(kinds, k=count - 1)]


def _sides(die):
    faces = ("J" if die[0] == "J" else 1, 2, 3, 4, 5, 6)
    return [(face, n / sum(die[-6:])) for face, n in zip(faces, die[-6:], strict=True) if n]


def _combination(rules, dice):
    real = tuple(face for face in dice if face != "J")
    stood_for = itertools.combinations_with_replacement(range(1, 7), len(dice) - len(real))
    return max(plain._combination(rules, sorted(real + wild)) for wild in stood_for) * bool(real)


@functools.cache
def _worth(rules, dice, combines):
    """The points of the best split, and whether such a split holds a single."""
    whole = _combination(rules, dice) if combines or len(dice) == 1 else 0
    best = whole, len(dice) == 1
    for part in plain._parts(dice) - {dice}:
        rest = _in_order((Counter(dice) - Counter(part)).elements())
        first, second = _worth(rules, part, combines), _worth(rules, rest, combines)
        if first[0] and second[0]:
            best = max(best, (first[0] + second[0], first[1] or second[1]))
    return best


def _in_order(faces):
    return tuple(sorted(faces, key=str))


def keeps(rules, roll):
    """From {place: face}: by the places kept, their points and whether a bank may follow."""
    combines, found = rules.combinations == "any-roll" or len(roll) == rules.dice, {}
    for places in plain._parts(tuple(roll)):
        points, single = _worth(rules, _in_order(roll[place] for place in places), combines)
        if points:
            found[places] = points, single or not rules.bank_needs_single
    if not found and len(roll) == rules.dice and rules.nothing:
        return {tuple(roll): (rules.nothing, not rules.bank_needs_single)}
    if rules.keep == "all":
        return {a: n for a, n in found.items() if not any(set(a) < set(b) for b in found)}
    return found


def _throws(rules, dice, hand):
    tries = rules.last_die_tries if len(hand) == 1 else 1
    for sides in itertools.product(*(_sides(dice[place]) for place in hand * tries)):
        faces, chance = [face for face, _ in sides], math.prod(chance for _, chance in sides)
        if len(hand) == 1:
            faces = [next((face for face in faces if keeps(rules, {0: face})), faces[-1])]
        yield dict(zip(hand, faces, strict=True)), chance


def offers(rules, dice, in_a_game=True):
    """By the places to roll, or the number of all the dice: the chance of each set of (points,
    places left, may be banked) that a roll can offer."""
    found = {}
    for hand in plain._parts(tuple(range(len(dice)))):
        chances = Counter()
        for roll, chance in _throws(rules, dice, hand):
            options = frozenset(
                (points, tuple(place for place in hand if place not in places), bankable)
                for places, (points, bankable) in keeps(rules, roll).items()
            )
            wins = in_a_game and plain.wins_at_once(rules, roll.values())
            chances[WIN if wins else options] += chance
        found[hand if len(hand) < len(dice) else len(dice)] = list(chances.items())
    return found


class Turn:
    """The most points, where a turn counts for at most `cap`, and is given up at `highest`."""

    def __init__(self, rules, dice, cap, highest, opened=True):
        self.rules, self.cap, self.highest = rules, cap, highest
        self.offers, self.opened = offers(rules, dice, False), opened or not rules.opening
        self.roll, self.after = functools.cache(self.roll), functools.cache(self.after)
        for total in range(highest, cap, -2000):  # from the top, to keep the recursion shallow
            self.roll(total, ())

    def roll(self, total, left, qualified=False):
        def worth(points, left, bankable):
            opens = qualified or (not self.opened and points >= self.rules.opening)
            return self.after(total + points, left, bankable, opens)

        return sum(
            chance * max((worth(*option) for option in options), default=0)
            for options, chance in self.offers[left or self.rules.dice]
        )

    def after(self, total, left, bankable, qualified):
        rules = self.rules
        if rules.exact_target and total >= self.cap:
            return total if total == self.cap else 0
        opens = qualified if rules.opening_counts == "roll" else total >= rules.opening
        may_bank = bankable and total >= rules.min_bank and (self.opened or opens)
        may_bank = may_bank and total % (rules.bank_step or 1) == 0
        may_roll = left or (rules.hot_dice != "off" and total >= rules.hot_dice_from)
        if not left and may_roll and rules.hot_dice == "forced":
            may_bank = False
        bank = min(total, self.cap) * may_bank
        if not may_roll or bank == self.cap or total >= self.highest:
            return bank
        return max(bank, self.roll(total, left, qualified))
