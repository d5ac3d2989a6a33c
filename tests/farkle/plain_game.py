"""A whole game of Farkle from the text of its rules, on the dice that the kernel meets.

Policies are asked directly, at every decision; no table of answers is involved.
"""

import itertools

from simfarkle import farkle
from tests import plain_streams
from tests.farkle import plain

BUILT_IN = (farkle.Table, farkle.MaxPoints)


def inherits(policy, bases, *methods):
    """Whether it is one of these built-in policies, with these methods unchanged."""
    ours = [getattr(policy, name).__module__.startswith("simfarkle") for name in methods]
    return isinstance(policy, bases) and all(ours)


class PlainGame:
    def __init__(self, rules, policies, seed, number, scores=None, farkles=None):
        self.rules, self.policies = rules, policies
        self.stream = plain_streams.draw(plain_streams.trial_stream(seed, number), 0)
        self.scores = list(scores or [0] * len(policies))
        self.farkles = list(farkles or [0] * len(policies))
        self.mover = 0 if scores else number % len(policies)
        self.turns, self.offer, self.rolls = 0, None, []
        reached = [seat for seat, score in enumerate(self.scores) if score >= rules.target]
        self.finisher = reached[0] if reached else None

    def play(self, first_turn=None, most_rounds=1000):
        """The winning seats. `first_turn` stands in for `turn` once."""
        while self.finisher is not None or self.turns < most_rounds * len(self.policies):
            self.settle(*(first_turn if first_turn and not self.turns else self.turn)())
            if self.finisher is None and self.scores[self.mover] >= self.rules.target:
                self.finisher = self.mover
            self.mover, self.turns = (self.mover + 1) % len(self.policies), self.turns + 1
            if self.finisher is not None and (
                not self.rules.final_round or self.mover == self.finisher
            ):
                return [seat for seat, n in enumerate(self.scores) if n == max(self.scores)]
        return []

    def settle(self, ending, total, left):
        rules, me = self.rules, self.mover
        self.offer = None
        self.farkles[me] = self.farkles[me] + 1 if ending == "farkle" else 0
        if not (rules.farkle_streak and rules.streak_penalty):
            self.farkles[me] = 0
        elif self.farkles[me] == rules.farkle_streak:
            lost = self.scores[me] if rules.streak_penalty == "all" else rules.streak_penalty
            self.scores[me], self.farkles[me] = max(self.scores[me] - lost, rules.score_floor), 0
        if ending == "bank":
            self.scores[me] += total
            if rules.press and min(self.scores) > 0 and (left or rules.press_hot_dice):
                self.offer = total, left or 6

    def others(self, values):
        return values[self.mover + 1 :] + values[: self.mover]

    def opened(self):
        return self.scores[self.mover] > 0 or not self.rules.opening

    def view(self, total, dice, qualified):
        return farkle.Turn(
            total,
            dice,
            score=self.scores[self.mover],
            opponents=self.others(self.scores),
            opened=self.opened(),
            qualified=qualified,
            last_turn=self.finisher is not None,
            farkles=self.farkles[self.mover],
            opponent_farkles=self.others(self.farkles),
            rules=self.rules,
        )

    def qualifies(self, keep):
        by_roll = self.rules.opening_counts == "roll" and not self.opened()
        return by_roll and keep.points >= self.rules.opening

    def legal(self, total, left, qualified):
        """Whether one may bank, and may roll."""
        rules = self.rules
        opens = qualified if rules.opening_counts == "roll" else total >= rules.opening
        may_bank = total >= rules.min_bank and (self.opened() or opens)
        if left:
            return may_bank, True
        if rules.hot_dice == "off" or total < rules.hot_dice_from:
            return may_bank, False
        return may_bank and rules.hot_dice != "forced", True

    def turn(self, total=0, dice=6, qualified=False):
        """How the turn ends, its total, and the dice left."""
        rules, policy, score = self.rules, self.policies[self.mover], self.scores[self.mover]
        stream = self.stream + self.turns * (2**24 + 43) * plain_streams.GOLDEN
        random = {name: inherits(policy, farkle.Random, name) for name in ("keep", "bank", "press")}
        takes_a_win = inherits(policy, BUILT_IN, "keep", "bank") and not rules.final_round

        def chance(depth, question, count):
            bits = plain_streams.draw(stream, 2**23 + 3 * depth + question)
            return plain_streams.below(bits, count)

        if self.offer and (
            chance(0, 2, 2) if random["press"] else policy.press(self.view(*self.offer, False))
        ):
            total, dice = self.offer
        for depth in itertools.count():
            roll = plain_streams.faces(plain_streams.draw(stream, depth), dice)
            self.rolls.append(list(roll))
            options = [
                farkle.Keep(kept, points, dice - len(kept))
                for kept, points in plain.keeps(rules, roll).items()
            ]
            if not options:
                return "farkle", 0, 0
            options.sort(key=lambda keep: (-keep.points, -(keep.dice_left or 6), keep.dice))
            for keep in options if takes_a_win else ():
                after = total + keep.points
                may_bank, _ = self.legal(after, keep.dice_left, qualified or self.qualifies(keep))
                if may_bank and score + after >= rules.target:
                    return "bank", after, keep.dice_left
            if random["keep"]:
                keep = options[chance(depth, 0, len(options))]
            else:
                keep = policy.keep(self.view(total, dice, qualified), options)
            total, dice = total + keep.points, keep.dice_left or 6
            qualified = qualified or self.qualifies(keep)
            banks, may_roll = self.legal(total, keep.dice_left, qualified)
            if banks and may_roll:
                built_in = inherits(policy, BUILT_IN, "bank")
                if random["bank"]:
                    banks = chance(depth, 1, 2)
                elif built_in and self.finisher is not None:
                    banks = score + total > max(self.others(self.scores))
                elif built_in and not rules.final_round and score + total >= rules.target:
                    banks = True
                else:
                    banks = policy.bank(self.view(total, dice, qualified))
            if banks or not may_roll:
                return "bank" if banks else "stop", total, keep.dice_left
