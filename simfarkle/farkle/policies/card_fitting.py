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
from simfarkle.farkle.model.game import house_of, needed_to_finish
from simfarkle.farkle.model.graph import BANK, FREE, TurnGraph, may_bank, turn_graph
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Choices, Endings, backward, chosen
from simfarkle.farkle.turn.keep_rules import first_legal_keeps, most_lands, simple_keeps
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.wins.grid import Seat, places
from simfarkle.farkle.wins.values import best_values, win_endings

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
    step, target = turn_graph(rules).step, house_of(rules, 2).points
    scores = [target * (2 * stage + 1) // (2 * _STAGES) for stage in range(_STAGES)]
    scores = [max(score // step, 1) * step for score in scores]
    return [
        (mine, theirs)
        for stage, mine in enumerate(scores)
        for theirs in scores[max(stage - _MOST_APART, 0) : stage + _MOST_APART + 1]
        if max(mine, theirs) < target
    ]


class _Judge:
    """Arrays are by `[pair of scores, level, phase]`. Every turn stops at level `top`."""

    def __init__(self, rules: Rules) -> None:
        self.graph = graph = turn_graph(rules, opened=True)
        grid, values = best_values(rules)
        self.top = graph.levels(grid.house.points + graph.gate)
        self.top += graph.levels(round(4 * solve_turn(rules).expected))
        self._levels = np.arange(self.top + graph.longest)
        scores = np.transpose(sampled_scores(rules)) // grid.house.unit
        place = np.repeat(np.arange(places(grid)), scores.shape[1])[:, None]
        score, other = np.tile(scores, places(grid))[..., None]
        seat = Seat(score, other, place=place)
        bank, farkle, stop, win, room = win_endings(graph, grid, values, seat, self._levels)
        self.endings = Endings(bank, farkle[:, 0], stop[:, 0], win, room[:, 0])
        self.forced = graph.forced(len(self._levels))
        wins = self._levels * grid.house.step >= needed_to_finish(grid.house, score, place, 0)
        self._wins = wins[..., None] & may_bank(graph.phases, self._levels[:, None])
        self._most_wins = self._wins.reshape(len(bank), -1)[:, most_lands(graph, self.top)]
        self._first_legal: Ints = np.zeros_like(self._most_wins, np.uint8)
        if grid.house.exact:
            self._first_legal, self._most_wins = first_legal_keeps(
                graph, room - self._levels[: self.top]
            )

    def rolling(self, bank_at: Ints) -> Floats:
        """The chance of winning when about to roll, if the rest of the turn follows the table."""
        actions = chosen(
            self.forced, self._levels[:, None] >= bank_at[self.graph.phases["dice"] - 1]
        )
        choices = Choices(simple_keeps(self.graph, actions), actions)
        if self._wins.any():
            keeps = np.maximum(choices.keeps * ~self._most_wins, self._first_legal)
            choices = Choices(keeps, np.where(self._wins, BANK, actions))
        return backward(self.graph, self.endings, 0, choices).roll[:, : self.top]

    def worth(self, bank_at: Ints) -> float:
        roll = self.rolling(bank_at)
        return float(roll[:, 0, 0].mean() + _OTHER_STARTS * roll.mean())


def margins_by_wins(rules: Rules) -> Margins:
    """Climbs from the best thresholds by points, one at a time, until none can be improved."""
    judge, step = _Judge(rules), turn_graph(rules).step
    start = [judge.top if n is None else n // step for n in solve_turn(rules).bank_at()]
    best = np.minimum(start, judge.top)
    value = judge.worth(best)
    with progress("Choosing the card's thresholds", _MOST_ROUNDS) as advance:
        for _ in range(_MOST_ROUNDS):
            before = value
            for dice in reversed(range(len(best))):
                best, value = _improved(judge, best, value, dice)
            advance(1)
            if value == before:
                break

    bank = judge.endings.bank[:, : judge.top].mean(axis=0)
    return margins_of(judge.graph, best, bank, judge.rolling(best).mean(axis=0))


def margins_of(graph: TurnGraph, bank_at: Ints, bank: Floats, roll: Floats) -> Margins:
    """From the values of banking and of rolling, by `[level, phase]`."""
    banking = np.where(graph.forced(len(roll)) == FREE, bank - roll, np.nan)
    return Margins(bank_at, banking[:, graph.by_dice()], (roll - roll[0, 0])[:, graph.by_dice()])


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
