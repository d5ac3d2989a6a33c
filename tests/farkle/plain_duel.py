"""Two-player Farkle by plain value iteration, from the text of the rules. For tiny targets."""

import functools
import itertools
from collections import Counter

from tests.farkle import plain

HIGHEST_TOTAL = 3000
"""Hot dice all but never carry a tiny game's turn this far, even in a final round."""
WIN = "win"


def rolls(rules, dice):
    """The chance of each set of (points, dice left, may be banked) that a roll can offer."""
    found, thrown = Counter(), rules.last_die_tries if dice == 1 else dice
    for roll, count in Counter(
        tuple(sorted(plain.throw(rules, lambda _, faces=faces: faces, dice)))
        for faces in itertools.product(range(1, 7), repeat=thrown)
    ).items():
        options = frozenset(
            (
                points,
                dice - len(kept),
                plain.has_single(rules, kept, dice) >= rules.bank_needs_single,
            )
            for kept, points in plain.keeps(rules, roll).items()
        )
        found[WIN if plain.wins_at_once(rules, roll) else options] += count
    return [(options, count / 6**thrown) for options, count in found.items()]


def solve(rules, tolerance, guess, weighted=None):
    """The mover's chance on a fresh turn, by (score, other's, streak, other's, moves second).

    `weighted` gives each player's `rolls` by the dice left, as `plain_weighted.offers` does.
    """
    offers = weighted or [{dice: rolls(rules, dice) for dice in range(1, rules.dice + 1)}] * 2
    by_seat = bool(rules.equal_turns or weighted)
    streak = rules.farkle_streak if rules.streak_penalty else 0
    wins = {(0, 0, 0, 0, 0): guess(0, 0, 0, 0, 0)}

    def passed(me, them, mine, theirs, second):
        game = them, me, theirs, mine, int(by_seat and not second)
        return 0 if them >= rules.target else 1 - wins.setdefault(game, guess(*game))

    def farkle(me, them, mine, theirs, second):
        if streak and mine + 1 == streak:
            lost = me if rules.streak_penalty == "all" else rules.streak_penalty
            return passed(max(me - lost, rules.score_floor), them, 0, theirs, second)
        return passed(me, them, mine + 1 if streak else 0, theirs, second)

    @functools.cache
    def bank(me, them, theirs, second, total, left):
        me += total
        outright = (second and rules.equal_turns) or not rules.final_round
        if them >= rules.target or (me >= rules.target and outright):
            return 1 if me > them else 0.5 if me == them else 0
        game = them, me, theirs, 0, int(by_seat and not second)
        best = roll(game, 0, rules.dice, False)
        allowed = plain.may_press(rules, them, (me, them))
        fits = not rules.exact_target or them + total < rules.target
        if allowed and fits and (left or rules.press_hot_dice):
            best = max(best, roll(game, total, left or rules.dice, False))
        return 1 - best

    @functools.cache
    def after(game, total, left, bankable, qualified):
        me, them, _, theirs, second = game
        opens = qualified if rules.opening_counts == "roll" else total >= rules.opening
        may_bank = bankable and total >= rules.min_bank and (me > 0 or opens or not rules.opening)
        may_bank = may_bank and total % (rules.bank_step or 1) == 0
        may_roll = left or (rules.hot_dice != "off" and total >= rules.hot_dice_from)
        if not left and may_roll and rules.hot_dice == "forced":
            may_bank = False
        if rules.exact_target and me + total == rules.target:
            may_bank, may_roll = True, False
        values = [bank(me, them, theirs, second, total, left)] if may_bank else []
        if may_roll and values != [1] and total < HIGHEST_TOTAL:
            values.append(roll(game, total, left or rules.dice, qualified))
        return max(values) if values else passed(me, them, 0, theirs, second)

    @functools.cache
    def roll(game, total, dice, qualified):
        chance = 0
        for options, share in offers[game[4]][dice]:
            if options == WIN:
                chance += share
                continue
            values = [
                after(game, total + points, left, bankable, qualified or points >= rules.opening)
                for points, left, bankable in options
                if not rules.exact_target or game[0] + total + points <= rules.target
            ]
            chance += share * (max(values) if values else farkle(*game))
        return chance

    while True:
        before = dict(wins)
        for function in (bank, after, roll):
            function.cache_clear()
        wins.update({game: roll(game, 0, rules.dice, False) for game in before})
        if all(abs(value - before.get(game, 9)) < tolerance for game, value in wins.items()):
            return wins
