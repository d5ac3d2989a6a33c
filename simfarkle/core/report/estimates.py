"""Means, standard errors and paired differences, from exact integer sums."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.report.digits import enough_digits
from simfarkle.core.report.table import Row

Z95 = 1.959963984540054
_STUDENT_95 = (12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912)


def student_95(freedom: int) -> float:
    """What stands for `Z95` in a small sample. Past the table, by the Cornish-Fisher series."""
    if freedom <= len(_STUDENT_95):
        return _STUDENT_95[freedom - 1]
    second = (5 * Z95**5 + 16 * Z95**3 + 3 * Z95) / 96
    return Z95 + (Z95**3 + Z95) / 4 / freedom + second / freedom**2


def with_margin(key: str, error: str, spec: str) -> Callable[[Row], str]:
    """A column's format: a figure, and half its 95% interval from its standard error."""
    return lambda row: f"{row[key]:{spec}} ± {Z95 * row[error]:{spec}}"


@dataclass(frozen=True)
class Estimate:
    mean: float
    sd: float
    se: float

    @classmethod
    def from_sums(cls, trials: int, total: Any, squares: Any, unit: float = 1) -> "Estimate":
        """From the sum of a quantity and the sum of its squares, counted in steps of `unit`."""
        total, squares = int(total), int(squares)
        spread = trials * squares - total * total
        sd = unit * math.sqrt(spread / (trials * (trials - 1))) if trials > 1 else 0.0
        return cls(unit * (total / trials), sd, sd / math.sqrt(trials))

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return Z95 * self.se


@dataclass(frozen=True)
class Paired:
    """Several quantities measured on the same trials."""

    trials: int
    sums: Ints
    products: Ints
    """`[i, j]`, for j ≤ i, is the sum over the trials of quantity i times quantity j."""
    unit: float = 1

    def estimate(self, index: int) -> Estimate:
        squares = self.products[index, index]
        return Estimate.from_sums(self.trials, self.sums[index], squares, self.unit)

    def difference(self, index: int, against: int) -> Estimate:
        cross = int(self.products[max(index, against), min(index, against)])
        squares = int(self.products[index, index]) + int(self.products[against, against])
        total = int(self.sums[index]) - int(self.sums[against])
        return Estimate.from_sums(self.trials, total, squares - 2 * cross, self.unit)

    def among(self, chosen: Sequence[int]) -> "Paired":
        """These quantities alone, in this order."""
        products = np.tril(self.products) + np.tril(self.products, -1).T
        return Paired(self.trials, self.sums[chosen], products[np.ix_(chosen, chosen)], self.unit)

    def differences(self, names: Sequence[str]) -> list[Row]:
        """The `differences` of the JSON: each policy against each one listed before it."""
        rows = []
        for against, index in itertools.combinations(range(len(names)), 2):
            gap = self.difference(index, against)
            row = Row(policy=names[index], against=names[against], difference=gap.mean, se=gap.se)
            rows.append(Row(row, low=gap.mean - gap.margin, high=gap.mean + gap.margin))
        return rows

    def ranking(self, lowest_wins: bool = False) -> list[int]:
        """The indices, best first."""
        sums = [int(total) for total in self.sums]
        return sorted(range(len(sums)), key=sums.__getitem__, reverse=not lowest_wins)

    def digits(self, spec: str, lowest_wins: bool = False) -> str:
        """The format, widened to tell the leader from the runner-up."""
        return enough_digits(spec, [self.estimate(n).mean for n in self.ranking(lowest_wins)[:2]])

    def verdict(self, names: Sequence[str], spec: str, unit: str, lowest_wins: bool = False) -> str:
        """Whether the leader is clear of the runner-up, as a sentence."""
        best, *others = self.ranking(lowest_wins)
        spec = self.digits(spec, lowest_wins)
        if not others:
            only = self.estimate(best)
            return f"{names[best]} averages {only.mean:{spec}} ± {only.margin:{spec}} {unit}."
        gap = self.difference(best, others[0])
        by = f"{abs(gap.mean):{spec}} ± {gap.margin:{spec}} {unit}"
        if not self.is_clear(best, others[0]):
            return f"{names[best]} and {names[others[0]]} are too close to call: {by} apart."
        return f"{names[best]} is best, ahead of {names[others[0]]} by {by}."

    def is_clear(self, index: int, against: int) -> bool:
        """Whether the interval excludes zero, on enough trials for it to mean anything."""
        gap = self.difference(index, against)
        return self.trials >= 30 and abs(gap.mean) > gap.margin
