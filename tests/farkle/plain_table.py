"""One turn at a table of any size, from the text of the rules, as plain recursion.

Values are everybody's chances, from the mover. A final round is worked out in full; any other
position that a turn leads to without a press is looked up in `between`.
"""

import functools
from typing import NamedTuple

import numpy as np

from tests.farkle import plain
from tests.farkle.plain_duel import HIGHEST_TOTAL, WIN, rolls

TIE = 1e-12


class Game(NamedTuple):
    scores: tuple
    streaks: tuple
    seat: int = 0
    left: int = 0
    """Last turns; under `rounds`, all that are to come."""


class PlainTable:
    def __init__(self, rules, between=None):
        self.rules, self.between = rules, between
        self.offers = {dice: rolls(rules, dice) for dice in range(1, rules.dice + 1)}
        self.roll, self.after = functools.cache(self.roll), functools.cache(self.after)
        self.end = functools.cache(self.end)

    def fresh(self, game):
        return self.roll(game, 0, self.rules.dice, False)

    def end(self, game, how, total=0, dice=0):
        rules, (score, *others), players = self.rules, game.scores, len(game.scores)
        counts = rules.farkle_streak and rules.streak_penalty
        streak, score = game.streaks[0] + 1 if counts and how == "farkle" else 0, score + total
        if counts and streak == rules.farkle_streak:
            lost = score if rules.streak_penalty == "all" else rules.streak_penalty
            score, streak = max(score - lost, rules.score_floor), 0
        left = game.left - 1
        if not game.left:
            later = players - 1 - game.seat * rules.equal_turns if rules.final_round else 0
            left = later if score >= rules.target else None
        if left == 0:
            leaders = np.array([score, *others]) == max(score, *others)
            return leaders / leaders.sum()
        seat = (game.seat + 1) % players * rules.equal_turns
        then = Game((*others, score), (*game.streaks[1:], streak), seat, left or 0)
        best = self.fresh(then) if left else np.array(self.between(then))
        allowed = plain.may_press(rules, others[0], then.scores)
        fits = not rules.exact_target or others[0] + total < rules.target
        if how == "bank" and allowed and fits and (dice or rules.press_hot_dice):
            pressed = self.roll(then, total, dice or rules.dice, False)
            best = pressed if pressed[0] > best[0] + TIE else best
        return np.roll(best, 1)

    def after(self, game, total, left, bankable, qualified):
        rules, score = self.rules, game.scores[0]
        opens = qualified if rules.opening_counts == "roll" else total >= rules.opening
        may_bank = bankable and total >= rules.min_bank and total % (rules.bank_step or 1) == 0
        may_bank = may_bank and (score > 0 or opens or not rules.opening)
        may_roll = left or (rules.hot_dice != "off" and total >= rules.hot_dice_from)
        may_bank = may_bank and (left or not may_roll or rules.hot_dice != "forced")
        if rules.exact_target and score + total == rules.target:
            may_bank, may_roll = True, False
        if not may_roll or total >= HIGHEST_TOTAL:
            return self.end(game, "bank", total, left) if may_bank else self.end(game, "stop")
        banked = self.end(game, "bank", total, left) if may_bank else [0]
        if banked[0] == 1:
            return banked
        rolled = self.roll(game, total, left or rules.dice, qualified)
        return banked if banked[0] > max(rolled[0] - TIE, 0) else rolled

    def roll(self, game, total, dice, qualified):
        rules, chances = self.rules, np.zeros(len(game.scores))
        for options, share in self.offers[dice]:
            if options == WIN:
                chances[0] += share
                continue
            values = [
                self.after(
                    game, total + points, left, bankable, qualified or points >= rules.opening
                )
                for points, left, bankable in sorted(options, reverse=True)
                if not rules.exact_target or game.scores[0] + total + points <= rules.target
            ]
            best = max((value[0] for value in values), default=0)
            good = (value for value in values if value[0] >= best - TIE)
            chances += share * (next(good) if values else self.end(game, "farkle"))
        return chances
