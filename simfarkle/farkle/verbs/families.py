"""The families of policies that `search` looks through, and the steps between their members."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.play.state import mean_first_roll
from simfarkle.farkle.policies.built_in import BankAt, Table
from simfarkle.farkle.policies.threshold_tables import Thresholds
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import reach, solve_turn

FAMILIES = ("threshold", "roll-with", "per-dice")
_ROUND_MULTIPLES = (*range(1, 13), 14, 16, 18, 20, 24, 30, 40, 50, 60, 80, 100, 140, 200, 400)


@dataclass(frozen=True)
class Candidate:
    family: str
    keep: str
    numbers: Thresholds
    """One threshold; or six to bank from, then perhaps five to press from."""
    roll_with: int | None = None

    def policy(self) -> Table:
        if self.family != "per-dice":
            return BankAt(self.numbers[0] or 0, self.roll_with, keep=self.keep)
        return Table(self.numbers[:6], keep=self.keep, press=self.numbers[6:] or None)


class Ladder:
    """The thresholds worth trying, lowest first. Simulation could not tell close ones apart, so
    by wins they are round numbers, further apart as they rise."""

    def __init__(self, rules: Rules, by_wins: bool) -> None:
        step = score_table(rules).step
        wanted = mean_first_roll(rules) / 9
        power = 10 ** max(int(math.log10(wanted)), 0)
        nice = min((power * n for n in (1, 2, 5, 10)), key=lambda n: abs(math.log(n / wanted)))
        self.round = [max(nice, step) * multiple for multiple in _ROUND_MULTIPLES]
        self._rungs = self.round if by_wins else range(step, (reach(rules) + 1) * step, step)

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
    if family == "per-dice":
        solution = solve_turn(rules)
        numbers = solution.bank_at() + solution.press_from()[:5] * (by_wins and rules.press)
        return [Candidate(family, keep, tuple(map(ladder.nearest, numbers)))]
    counts: Sequence[int | None] = [None] if family == "threshold" else [None, 6, 5, 4, 3, 2]
    return [Candidate(family, keep, (n,), count) for count in counts for n in ladder.round]


def neighbours(candidate: Candidate, index: int, ladder: Ladder) -> Iterator[Candidate]:
    """The candidates that differ from this one in its number at `index`."""
    numbers = candidate.numbers
    never = [None] * (candidate.family == "per-dice" and numbers[index] is not None)
    for points in (*never, *ladder.around(numbers[index])):
        yield replace(candidate, numbers=(*numbers[:index], points, *numbers[index + 1 :]))
