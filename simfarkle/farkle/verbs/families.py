"""The families of policies that `search` looks through, and the steps between their members."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.play.games import mean_first_roll
from simfarkle.farkle.policies.built_in import BankAt, Table
from simfarkle.farkle.policies.threshold_tables import Thresholds
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.turn.reach import reach

FAMILIES = ("threshold", "roll-with", "per-dice")
_ROUND_MULTIPLES = (*range(1, 13), 14, 16, 18, 20, 24, 30, 40, 50, 60, 80, 100, 140, 200, 400)


@dataclass(frozen=True)
class Candidate:
    family: str
    keep: str
    numbers: Thresholds
    """One threshold; or one for each number of `dice` to bank from, then any to press from."""
    dice: int
    roll_with: int | None = None

    def policy(self) -> Table:
        if self.family != "per-dice":
            return BankAt(self.numbers[0] or 0, self.roll_with, keep=self.keep)
        return Table(
            self.numbers[: self.dice], keep=self.keep, press=self.numbers[self.dice :] or None
        )


class Ladder:
    """The thresholds worth trying, lowest first. Simulation could not tell close ones apart, so
    by wins they are round numbers, further apart as they rise."""

    def __init__(self, rules: Rules, by_wins: bool) -> None:
        step = turn_graph(rules).bank_step
        wanted = mean_first_roll(rules) / 9
        power = 10 ** max(int(math.log10(wanted)), 0)
        nice = min((power * n for n in (1, 2, 5, 10)), key=lambda n: abs(math.log(n / wanted)))
        self.round = [max(nice, step) * multiple for multiple in _ROUND_MULTIPLES]
        self._rungs = (
            self.round
            if by_wins
            else range(step, reach(rules) * turn_graph(rules).step + step, step)
        )

    def nearest(self, points: int | None) -> int | None:
        return None if points is None else self._rungs[self._place(points)]

    def around(self, points: int | None) -> list[int]:
        """The rungs 1, 2, 4, 8 ... places away, nearest first."""
        count = len(self._rungs)
        place = count if points is None else self._place(points)
        moves = [sign << power for power in range(count.bit_length() + 1) for sign in (-1, 1)]
        places = [min(max(place + move, 0), count - 1) for move in moves]
        return [self._rungs[other] for other in dict.fromkeys(places) if other != place]

    def _place(self, points: int) -> int:
        return min(range(len(self._rungs)), key=lambda place: abs(self._rungs[place] - points))


def first_candidates(
    family: str, keep: str, rules: Rules, ladder: Ladder, by_wins: bool
) -> list[Candidate]:
    """A small family is scanned whole. The large one starts from the best thresholds by points."""
    solution = solve_turn(rules)
    dice, presses = solution.graph.dice, by_wins and len(solution.graph.edges.offer_phases) > 0
    if family == "per-dice":
        numbers = solution.bank_at() + solution.press_from()[:-1] * presses
        return [Candidate(family, keep, tuple(map(ladder.nearest, numbers)), dice)]
    counts = [None] if family == "threshold" else [None, *range(dice, 1, -1)]
    return [Candidate(family, keep, (n,), dice, count) for count in counts for n in ladder.round]


def neighbours(candidate: Candidate, index: int, ladder: Ladder) -> Iterator[Candidate]:
    """The candidates that differ from this one in its number at `index`."""
    numbers = candidate.numbers
    never = [None] * (candidate.family == "per-dice" and numbers[index] is not None)
    for points in (*never, *ladder.around(numbers[index])):
        yield replace(candidate, numbers=(*numbers[:index], points, *numbers[index + 1 :]))
