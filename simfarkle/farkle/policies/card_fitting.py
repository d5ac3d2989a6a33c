"""The card's thresholds where presses make points a poor guide: those that lose the fewest wins.

Against `max-wins`, a policy's shortfall is the sum of what its turns lose against perfect ones.
So a table is judged by one turn under `keep=simple`, valued by the two-player solution and
averaged over many pairs of scores. That is exact and takes milliseconds, where simulated games
would need millions to tell neighbouring thresholds apart.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.progress import progress
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import ROLLED_NEXT, solve_turn
from simfarkle.farkle.wins.values import best_turn

_STAGES, _MOST_APART = 10, 3
"""Scores are taken from each tenth of the way to the target, at most three tenths apart."""
_OTHER_STARTS = 0.01
"""The weight, beside a fresh turn, of turns begun anywhere. Some totals follow only a press."""
_LEAST_GAIN = 1e-12
_MOST_ROUNDS = 8


class Margins(NamedTuple):
    """Each is by the dice to roll, from one. A threshold past the last level is never."""

    bank_at: Ints
    bank: Floats
    """`[level, dice]`: by how much banking beats rolling; NaN where there is no choice."""
    press: Floats
    """`[level, dice]`: by how much pressing beats a fresh turn."""


def sampled_scores(rules: Rules) -> list[tuple[int, int]]:
    """The mover's and the other's. Empty if no opened player can be short of the target."""
    step = score_table(rules).step
    scores = [rules.target * (2 * stage + 1) // (2 * _STAGES) for stage in range(_STAGES)]
    scores = [max(score // step, 1) * step for score in scores]
    return [
        (mine, theirs)
        for stage, mine in enumerate(scores)
        for theirs in scores[max(stage - _MOST_APART, 0) : stage + _MOST_APART + 1]
        if max(mine, theirs) < rules.target
    ]


class _Judge:
    """Arrays are by `[level, dice left, pair of scores]`. Every turn stops at level `top`."""

    def __init__(self, rules: Rules) -> None:
        table, scores = score_table(rules), sampled_scores(rules)
        self.top = table.levels(rules.target + max(rules.min_bank, rules.hot_dice_from))
        self.top += table.levels(round(4 * solve_turn(rules).expected))
        size = self.top + table.largest_gain + 1
        turns = [best_turn(rules, pair, (0, 0), highest=size * table.step) for pair in scores]
        self.bank = np.stack([turn.bank[:size] for turn in turns], axis=-1)
        self.may_bank, self.may_roll = turns[0].may_bank[:size], turns[0].may_roll[:size]
        self.farkles = np.outer(table.farkle_chance[ROLLED_NEXT], [turn.farkle for turn in turns])
        reached = np.arange(size)[:, None] * table.step + np.array(scores)[:, 0] >= rules.target
        self.wins = self.may_bank[:, :, None] & reached[:, None] & (not rules.final_round)

        most = table.keep_start[table.scoring]
        sizes = [[len(keep.dice) for keep in keeps] for keeps in table.keeps if keeps]
        fewest = most + np.array([np.argmin(offered) for offered in sizes])
        lands = 6 * table.keep_gain + table.keep_left
        self.most, self.fewest, self.hot = lands[most], lands[fewest], table.keep_left[most] == 0
        rolled = table.class_dice[table.scoring]
        self.chances = table.class_chance[table.scoring] * (rolled == ROLLED_NEXT[:, None])

    def rolling(self, bank_at: Ints) -> Floats:
        """The chance of winning when about to roll, if the rest of the turn follows the table."""
        pairs = self.bank.shape[-1]
        banks = self.may_bank & (np.arange(len(self.bank))[:, None] >= np.roll(bank_at, 1))
        stops = self.wins | (banks | ~self.may_roll)[:, :, None]
        levels = 6 * np.arange(self.top)[:, None]
        takes_most = self.hot | banks.take(levels + self.most)
        keeps = levels + np.where(takes_most, self.most, self.fewest)
        after, roll = np.maximum(self.bank, 0), np.zeros((self.top, 6, pairs))
        flat, flat_wins = after.reshape(-1, pairs), self.wins.reshape(-1, pairs)
        can_win = self.wins.any()
        for level in range(self.top - 1, -1, -1):
            values = flat[keeps[level]]
            if can_win:
                values[flat_wins[levels[level] + self.most]] = 1
            roll[level] = self.chances @ values + self.farkles
            np.copyto(after[level], roll[level], where=~stops[level])
        return roll

    def worth(self, bank_at: Ints) -> float:
        roll = self.rolling(bank_at)
        return float(roll[0, 0].mean() + _OTHER_STARTS * roll.mean())


def margins_by_wins(rules: Rules) -> Margins:
    """Climbs from the best thresholds by points, one at a time, until none can be improved."""
    judge, step = _Judge(rules), score_table(rules).step
    start = [judge.top if n is None else n // step for n in solve_turn(rules).bank_at()]
    best = np.minimum(start, judge.top)
    value = judge.worth(best)
    with progress("Choosing the card's thresholds", _MOST_ROUNDS) as advance:
        for _ in range(_MOST_ROUNDS):
            before = value
            for dice in range(5, -1, -1):
                best, value = _improved(judge, best, value, dice)
            advance(1)
            if value == before:
                break

    by_dice = np.argsort(ROLLED_NEXT)
    roll = judge.rolling(best).mean(axis=-1)
    free = (judge.may_bank & judge.may_roll)[: judge.top]
    banking = np.where(free, judge.bank[: judge.top].mean(axis=-1) - roll, np.nan)
    return Margins(best, banking[:, by_dice], (roll - roll[0, 0])[:, by_dice])


def _improved(judge: _Judge, best: Ints, value: float, dice: int) -> tuple[Ints, float]:
    """Tries one threshold nearer and nearer, up and down, keeping each move that gains."""
    stride = max(int(best[dice]) // 2, 1)
    while stride:
        for move in (-stride, stride):
            trial = best.copy()
            trial[dice] = np.clip(best[dice] + move, 1, judge.top)
            if (tried := judge.worth(trial)) > value + _LEAST_GAIN:
                best, value = trial, tried
                break
        stride //= 2
    return best, value
