"""A policy compiled to a table for an opened player's fresh turn, with its exact outcome.

One pass up the turn totals carries the chance of each position forward, and asks the policy
about a position only once it has been reached.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.errors import quoted
from simfarkle.core.policies.base import ask, ask_yes_or_no, inconsistent, misbehaved
from simfarkle.farkle.model.scoring import Keep, score_table
from simfarkle.farkle.policies.built_in import Policy, Random
from simfarkle.farkle.policies.tabulation import is_built_in, keeps_of
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import ROLLED_NEXT, choices, reach

_RECHECKED_KEEPS = 5000


@dataclass(frozen=True, eq=False)
class Plan:
    """A turn that reaches `len(keeps)` levels counts as lost; see `turn.CUT_OFF`."""

    keeps: Ints
    """`[level, class]`: the keep made, as its place among the class's keeps."""
    banks: Bools
    """`[level, dice left]`, as is `rolls`. Where both hold, a coin decides."""
    rolls: Bools
    random: bool
    """Every keep is equally likely, whatever `keeps` says."""
    read_game: bool
    """The policy looked at the scores, and so was judged at `stand_in_score` alone."""
    points: Floats
    chances: Floats
    """Of scoring each of `points`; a farkle scores 0."""
    farkle_chance: float

    @property
    def mean(self) -> float:
        return float(self.chances @ self.points)

    @property
    def sd(self) -> float:
        return float(np.sqrt(self.chances @ (self.points - self.mean) ** 2))


def stand_in_score(rules: Rules) -> int:
    """Each player's score when a turn is played outside a game: the least that has opened."""
    table = score_table(rules)
    return table.levels(max(rules.opening, rules.min_bank, 1)) * table.step


def ask_keep(policy: Policy, turn: Turn, options: Sequence[Keep]) -> int:
    """The place, among the options, of the keep that the policy makes."""
    answer = ask(policy, "keep", turn, list(options))
    for place, option in enumerate(options):
        if answer is option:
            return place
    if isinstance(answer, Keep) and answer in options:
        return options.index(answer)
    offered = ", ".join("".join(map(str, option.dice)) for option in options)
    problem = f"returned {quoted(answer)}, which is not one of its options ({offered})"
    raise misbehaved(policy, "keep", turn, problem)


class _Interview:
    """Puts questions to a policy, and remembers enough to put them again."""

    def __init__(self, policy: Policy, rules: Rules) -> None:
        self.policy, self.rules, self.table = policy, rules, score_table(rules)
        self.score = stand_in_score(rules)
        built_in = is_built_in(policy, "keep")
        self.known_keeps = keeps_of(policy, rules, reach(rules)) if built_in else None
        self.read_game = False
        self.banks_given: list[tuple[Turn, bool]] = []
        self.keeps_given: list[tuple[Turn, int, int]] = []

    def turn(self, level: int, dice: int) -> Turn:
        total = level * self.table.step
        return Turn(total, dice, score=self.score, opponents=(self.score,), rules=self.rules)

    def banks(self, level: int, left: int) -> bool:
        turn = self.turn(level, left or 6)
        answer = ask_yes_or_no(self.policy, "bank", turn)
        self.banks_given.append((turn, answer))
        self.read_game |= bool(turn._game_read)
        return answer

    def fill_keeps(self, level: int, dice_counts: Ints, keeps: Ints) -> None:
        table = self.table
        if self.known_keeps is not None:
            keeps[:] = self.known_keeps[level]
            return
        for dice in dice_counts.tolist():
            turn = self.turn(level, dice)
            for roll_class in range(table.class_start[dice], table.class_start[dice + 1]):
                if options := table.keeps[roll_class]:
                    keeps[roll_class] = place = ask_keep(self.policy, turn, options)
                    if len(self.keeps_given) < _RECHECKED_KEEPS:
                        self.keeps_given.append((turn, roll_class, place))
            self.read_game |= bool(turn._game_read)

    def cross_examine(self) -> None:
        """Ask again in another order, and often enough to catch a coin or a counter."""
        repeats = 1 + 200 // max(len(self.banks_given), 1)
        for turn, answer in self.banks_given[::-1] * repeats:
            if ask_yes_or_no(self.policy, "bank", turn) != answer:
                raise inconsistent(self.policy, "bank", turn)
        for turn, roll_class, place in reversed(self.keeps_given):
            if ask_keep(self.policy, turn, self.table.keeps[roll_class]) != place:
                raise inconsistent(self.policy, "keep", turn)


def make_plan(policy: Policy, rules: Rules) -> Plan:
    table, levels = score_table(rules), reach(rules)
    size = levels + int(table.keep_gain.max())
    banks, rolls = choices(rules, size, rules.min_bank)
    banks[levels:] = rolls[levels:] = False
    keeps = np.zeros((levels, len(table.keeps)), np.uint8)
    random = isinstance(policy, Random)
    interview = _Interview(policy, rules)

    lands = table.keep_gain * 6 + table.keep_left
    keep_dice = table.class_dice[table.keep_class]
    keep_chance = table.class_chance[table.keep_class]
    if random:
        keep_chance = keep_chance / np.diff(table.keep_start)[table.keep_class]
    made = np.arange(len(lands))

    arrived = np.zeros((size, 6))  # the chance of having kept to [level, dice left]
    chances, farkle_chance = np.zeros(size), 0.0
    rolling = np.array([0, 0, 0, 0, 0, 0, 1.0])  # the chance of rolling n dice from this level
    for level in range(levels):
        if level:
            if not arrived[level].any():
                continue
            bank, roll = banks[level], rolls[level]
            for left in () if random else np.flatnonzero(bank & roll & (arrived[level] > 0)):
                bank[left] = interview.banks(level, int(left))
                roll[left] = not bank[left]
            share = arrived[level] / (1 + (bank & roll))
            chances[level] = share @ bank
            chances[0] += share @ ~(bank | roll)
            rolling[ROLLED_NEXT] = share * roll
        if not rolling.any():
            continue
        farkle_chance += rolling @ table.farkle_chance
        if not random:
            interview.fill_keeps(level, np.flatnonzero(rolling), keeps[level])
            made = (table.keep_start[:-1] + keeps[level])[table.scoring]
        flow = rolling[keep_dice[made]] * keep_chance[made]
        np.add.at(arrived.reshape(-1), level * 6 + lands[made], flow)
    interview.cross_examine()

    chances[0] += farkle_chance + arrived[levels:].sum()
    possible = np.flatnonzero(chances)
    return Plan(
        keeps=keeps,
        banks=banks,
        rolls=rolls,
        random=random,
        read_game=interview.read_game,
        points=possible.astype(np.float64) * table.step,
        chances=chances[possible],
        farkle_chance=float(farkle_chance),
    )
