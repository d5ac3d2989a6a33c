"""Two-player Farkle by plain value iteration, from the text of the rules. For tiny targets."""

import functools
import itertools
from collections import Counter

from tests.farkle import plain

HIGHEST_TOTAL = 3000
"""Hot dice all but never carry a tiny game's turn this far, even in a final round."""


def rolls(rules, dice):
    """The chance of each set of (points, dice left) that a roll can offer."""
    found = Counter()
    for roll, count in Counter(
        tuple(sorted(roll)) for roll in itertools.product(range(1, 7), repeat=dice)
    ).items():
        keeps = plain.keeps(rules, roll)
        found[frozenset((points, dice - len(kept)) for kept, points in keeps.items())] += count
    return [(options, count / 6**dice) for options, count in found.items()]


def solve(rules, tolerance, guess):
    """The mover's chance on a fresh turn, by (score, other's score, streak, other's streak)."""
    offers = {dice: rolls(rules, dice) for dice in range(1, 7)}
    streak = rules.farkle_streak if rules.streak_penalty else 0
    wins = {(0, 0, 0, 0): guess(0, 0, 0, 0)}

    def passed(me, them, mine, theirs):
        game = them, me, theirs, mine
        return 0 if them >= rules.target else 1 - wins.setdefault(game, guess(*game))

    def farkle(me, them, mine, theirs):
        if streak and mine + 1 == streak:
            lost = me if rules.streak_penalty == "all" else rules.streak_penalty
            return passed(max(me - lost, rules.score_floor), them, 0, theirs)
        return passed(me, them, mine + 1 if streak else 0, theirs)

    @functools.cache
    def bank(me, them, theirs, total, left):
        me += total
        if them >= rules.target or (me >= rules.target and not rules.final_round):
            return 1 if me > them else 0.5 if me == them else 0
        best = roll((them, me, theirs, 0), 0, 6, False)
        if rules.press and min(me, them) > 0 and (left or rules.press_hot_dice):
            best = max(best, roll((them, me, theirs, 0), total, left or 6, False))
        return 1 - best

    @functools.cache
    def after(game, total, left, qualified):
        me, them, _, theirs = game
        opens = qualified if rules.opening_counts == "roll" else total >= rules.opening
        may_bank = total >= rules.min_bank and (me > 0 or opens)
        may_roll = left or (rules.hot_dice != "off" and total >= rules.hot_dice_from)
        if not left and may_roll and rules.hot_dice == "forced":
            may_bank = False
        values = [bank(me, them, theirs, total, left)] if may_bank else []
        if may_roll and values != [1] and total < HIGHEST_TOTAL:
            values.append(roll(game, total, left or 6, qualified))
        return max(values) if values else passed(me, them, 0, theirs)

    @functools.cache
    def roll(game, total, dice, qualified):
        chance = 0
        for options, share in offers[dice]:
            values = [
                after(game, total + points, left, qualified or points >= rules.opening)
                for points, left in options
            ]
            chance += share * (max(values) if values else farkle(*game))
        return chance

    while True:
        before = dict(wins)
        for function in (bank, after, roll):
            function.cache_clear()
        wins.update({game: roll(game, 0, 6, False) for game in before})
        if all(abs(value - before.get(game, 9)) < tolerance for game, value in wins.items()):
            return wins
