"""A whole game of Farkle from the text of its rules, on the dice that the kernel meets.

Policies are asked directly, at every decision; no table of answers is involved.
"""

import collections
import functools
import itertools
import math

from simfarkle import farkle
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.pools import FAIR, pool_classes, roll_faces, spelled_out
from simfarkle.farkle.turn.playing import alias_table
from tests import plain_streams
from tests.farkle import plain

BUILT_IN = (farkle.Table, farkle.MaxPoints)


def inherits(policy, bases, *methods):
    """Whether it is one of these built-in policies, with these methods unchanged."""
    ours = [getattr(policy, name).__module__.startswith("simfarkle") for name in methods]
    return isinstance(policy, bases) and all(ours)


@functools.lru_cache(maxsize=8)
def _classes(rules):
    graph, pool = turn_graph(rules, opened=True), spelled_out(FAIR, rules.dice)
    rolls = collections.defaultdict(list)
    for faces, rolled in zip(
        roll_faces(pool).T.tolist(), pool_classes(rules, pool).roll_class, strict=True
    ):
        rolls[rolled].append(tuple(filter(None, faces)))
    return graph, alias_table(graph).tolist(), rolls


def drawn_roll(rules, dice, bits):
    """The kernel draws a class of rolls. Any roll of it must play alike, so the bits pick one."""
    graph, aliases, rolls = _classes(rules)
    classes = graph.classes(graph.phase(dice))
    slot, rest = divmod(bits * len(classes), 2**64)
    below, choices = aliases[classes[slot]]
    alike = rolls[choices[int(rest >> 32 >= below)]]
    return alike[bits % len(alike)]


class PlainGame:
    def __init__(self, rules, policies, seed, number, scores=None, farkles=None, seat=1):
        self.rules, self.policies = rules, policies
        self.stream = plain_streams.draw(plain_streams.trial_stream(seed, number), 0)
        self.scores = list(scores or [0] * len(policies))
        self.farkles = list(farkles or [0] * len(policies))
        self.mover = 0 if scores else number % len(policies)
        self.starter = (self.mover - seat + 1) % len(policies)
        self.turns, self.offer, self.rolls = 0, None, []
        reached = [seat for seat, score in enumerate(self.scores) if score >= rules.target]
        self.finisher = reached[0] if reached else None

    def play(self, first_turn=None, most_rounds=1000):
        """The winning seats. `first_turn` stands in for `turn` once."""
        while self.finisher is not None or self.turns < most_rounds * len(self.policies):
            ending = (first_turn if first_turn and not self.turns else self.turn)()
            if ending[0] == "win":
                self.turns += 1
                return [self.mover]
            self.settle(*ending)
            if self.rules.rounds:
                self.mover, self.turns = (self.mover + 1) % len(self.policies), self.turns + 1
                if self.turns == self.rules.rounds * len(self.policies):
                    return self.leaders()
                continue
            if self.finisher is None and self.scores[self.mover] >= self.rules.target:
                self.finisher = self.mover
            self.mover, self.turns = (self.mover + 1) % len(self.policies), self.turns + 1
            stops_at = self.starter if self.rules.equal_turns else self.finisher
            if self.finisher is not None and (not self.rules.final_round or self.mover == stops_at):
                return self.leaders()
        return []

    def leaders(self):
        return [seat for seat, score in enumerate(self.scores) if score == max(self.scores)]

    def best_rival(self):
        return max(self.others(self.scores))

    def lead_is_enough(self):
        """For a built-in policy."""
        return self.is_last_turn() and (not self.rules.rounds or self.seat() == len(self.policies))

    def round(self):
        return self.turns // len(self.policies) + 1 if self.rules.rounds else None

    def is_last_turn(self):
        return self.finisher is not None or self.round() == self.rules.rounds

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
            allowed = plain.may_press(rules, self.others(self.scores)[0], self.scores)
            fits = not rules.exact_target or self.others(self.scores)[0] + total < rules.target
            if allowed and fits and (left or rules.press_hot_dice):
                self.offer = total, left or rules.dice

    def seat(self):
        return (self.mover - self.starter) % len(self.policies) + 1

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
            seat=self.seat(),
            last_turn=self.is_last_turn(),
            round=self.round() or 1,
            farkles=self.farkles[self.mover],
            opponent_farkles=self.others(self.farkles),
            rules=self.rules,
        )

    def qualifies(self, keep):
        by_roll = self.rules.opening_counts == "roll" and not self.opened()
        return by_roll and keep.points >= self.rules.opening

    def legal(self, total, keep, qualified):
        """Whether one may bank, and may roll."""
        rules, left = self.rules, keep.dice_left
        if rules.exact_target and self.scores[self.mover] + total == rules.target:
            return True, False
        opens = qualified if rules.opening_counts == "roll" else total >= rules.opening
        may_bank = plain.may_bank_after(rules, total, keep.dice, len(keep.dice) + left)
        may_bank = may_bank and (self.opened() or opens)
        if left:
            return may_bank, True
        if rules.hot_dice == "off" or total < rules.hot_dice_from:
            return may_bank, False
        return may_bank and rules.hot_dice != "forced", True

    def turn(self, total=0, dice=None, qualified=False):
        """How the turn ends, its total, and the dice left."""
        rules, policy, score = self.rules, self.policies[self.mover], self.scores[self.mover]
        stream = self.stream + self.turns * (2**24 + 43) * plain_streams.GOLDEN
        random = {name: inherits(policy, farkle.Random, name) for name in ("keep", "bank", "press")}
        last_seat = rules.equal_turns and self.seat() == len(self.policies)
        outright = self.finisher is None and (last_seat or not rules.final_round)
        outright = outright and not rules.rounds
        takes_a_win = inherits(policy, BUILT_IN, "keep", "bank") and (
            outright or rules.exact_target
        )
        dice = dice or rules.dice

        def chance(depth, question, count):
            bits = plain_streams.draw(stream, 2**23 + 3 * depth + question)
            return plain_streams.below(bits, count)

        if self.offer and (
            chance(0, 2, 2) if random["press"] else policy.press(self.view(*self.offer, False))
        ):
            total, dice = self.offer
        for depth in itertools.count():
            roll = drawn_roll(rules, dice, plain_streams.draw(stream, depth))
            self.rolls.append(list(roll))
            if plain.wins_at_once(rules, roll):
                return "win", total, 0
            every = [
                farkle.Keep(kept, points, dice - len(kept))
                for kept, points in plain.keeps(rules, roll).items()
            ]
            every.sort(key=lambda keep: (-keep.points, -(keep.dice_left or 9), keep.dice))
            spare = rules.target - score - total if rules.exact_target else math.inf
            if not (options := [keep for keep in every if keep.points <= spare]):
                return "farkle", 0, 0
            for keep in options if takes_a_win else ():
                after = total + keep.points
                may_bank, _ = self.legal(after, keep, qualified or self.qualifies(keep))
                if may_bank and score + after >= rules.target:
                    return "bank", after, keep.dice_left
            if random["keep"]:
                keep = options[chance(depth, 0, len(options))]
            elif inherits(policy, BUILT_IN, "keep"):
                keep = policy.keep(self.view(total, dice, qualified), every)
                keep = keep if keep in options else options[0]
            else:
                keep = policy.keep(self.view(total, dice, qualified), options)
            total, dice = total + keep.points, keep.dice_left or rules.dice
            qualified = qualified or self.qualifies(keep)
            banks, may_roll = self.legal(total, keep, qualified)
            if banks and may_roll:
                built_in = inherits(policy, BUILT_IN, "bank")
                reaches = score + total >= rules.target
                if random["bank"]:
                    banks = chance(depth, 1, 2)
                elif built_in and self.is_last_turn() and score + total <= self.best_rival():
                    banks = False
                elif built_in and (self.lead_is_enough() or (outright and reaches)):
                    banks = True
                else:
                    banks = policy.bank(self.view(total, dice, qualified))
            if banks or not may_roll:
                return "bank" if banks else "stop", total, keep.dice_left
