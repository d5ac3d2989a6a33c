"""A player who knows the rules, and otherwise only the words on the Farkle card."""

import math
import re

from simfarkle import farkle
from tests.farkle import plain

NUMBER = r"(\d[\d,]*\d|\d)"


def text_of(printed):
    return "\n".join(line for part in printed.sections for line in [part.heading, *part.lines])


def figure(pattern, text, otherwise=None):
    """The number in the place of `#`."""
    found = re.search(pattern.replace("#", NUMBER), text)
    return int(found[1].replace(",", "")) if found else otherwise


def by_dice(words, dice):
    """From such as "400 with 1 or 2 dice; 900 with 3; never bank with 4 dice"."""
    for points, listed in re.findall(r"([\d,]+|never bank) with ((?:\d, )*(?:\d or )?\d)\b", words):
        if str(dice) in listed:
            return math.inf if points == "never bank" else int(points.replace(",", ""))
    return None


class Reader(farkle.Policy):
    def __init__(self, text):
        self.text, self.followed = text, set()
        self.lines = re.findall(r"^\d\. ((?:You|A rival|The leader).*?): (.*)", text, re.MULTILINE)

    def cell(self, column, dice):
        cell = re.search(rf"Dice to roll: {dice};.*{column}: (any|[\d,]*)", self.text)[1]
        return -math.inf if cell == "any" else figure("#", cell, math.inf)

    def line(self, turn):
        best, trail = max(turn.opponents), max(turn.opponents) - turn.score
        for when, changes in self.lines if not turn.last_turn else ():
            if (
                best >= figure("(?:rival|leader) has #", when, -math.inf)
                and max(best, turn.score) >= figure("someone has #", when, -math.inf)
                and trail >= figure("trail.* by (?:at least )?#", when, -math.inf)
                and -trail >= figure("You lead by #", when, -math.inf)
                and ("no score" not in when or min(turn.opponents) <= 0)
            ):
                self.followed.add(when)
                return changes
        return ""

    def still_to_play(self, turn):
        """Their scores, if this turn ends on or past the target."""
        rules, scores = turn.rules, list(turn.opponents)
        if rules.equal_turns:
            return scores[: len(scores) + 1 - turn.seat]
        there = [place for place, score in enumerate(scores) if score >= rules.target]
        return scores[: min(there, default=len(scores))] * rules.final_round

    def may_bank(self, turn, keep):
        rules, total = turn.rules, turn.total + keep.points
        counted = keep.points if rules.opening_counts == "roll" else total
        forced = rules.hot_dice == "forced" and not keep.dice_left and total >= rules.hot_dice_from
        opens = turn.opened or turn.qualified or counted >= rules.opening
        return opens and plain.may_bank_after(rules, total, keep.dice, turn.dice) and not forced

    def wins(self, turn, total):
        target = figure("enough to reach #, take it and bank", self.text, math.inf)
        return not turn.last_turn and not self.still_to_play(turn) and turn.score + total >= target

    def banks(self, turn, total, dice):
        score, chasers = turn.score + total, self.still_to_play(turn)
        if turn.last_turn and "roll until you land" in self.text:
            return False
        if (
            "under “Lead to finish”" in self.text
            and chasers
            and (turn.last_turn or score >= turn.rules.target)
        ):
            lead = self.cell("Lead to finish", dice)
            return score > max(turn.opponents) and score - max(chasers) >= lead
        if turn.last_turn and "roll until you are ahead of everyone" in self.text:
            return score > max(turn.opponents)
        least = by_dice(self.line(turn), dice) or self.cell("Bank from", dice)
        return self.wins(turn, total) or total >= least

    def keep(self, turn, options):
        for keep in options:
            total = turn.total + keep.points
            lands = "lands on it" in self.text and turn.score + total == turn.rules.target
            if lands or (self.may_bank(turn, keep) and self.wins(turn, total)):
                return keep
        most = max(options, key=lambda keep: keep.points)
        if (
            "keep every die that scores" in self.text
            or most.dice_left <= figure("most if it leaves # di", self.text, 0)
            or most.points >= figure("or scores # or more", self.text, math.inf)
        ):
            return most
        total = turn.total + most.points
        short = turn.score + total < figure("do that only to reach #", self.text, math.inf)
        unless = short and turn.dice > figure("If you rolled # di", self.text, math.inf)
        if not unless and self.may_bank(turn, most) and self.banks(turn, total, most.dice_left):
            return most
        return min(options, key=lambda keep: (len(keep.dice), -keep.points))

    def bank(self, turn):
        return self.banks(turn, turn.total, turn.dice)

    def press(self, turn):
        least = figure("Press as usual if you trail by #", self.text, 0)
        if turn.last_turn and max(turn.opponents) - turn.score < least:
            return False
        line = self.line(turn)
        shift = figure("press from # more", line, 0) - figure("press from # less", line, 0)
        return turn.total >= self.cell("Press from", turn.dice) + shift
