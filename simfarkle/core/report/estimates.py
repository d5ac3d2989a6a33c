"""Means, standard errors and paired differences, from exact integer sums."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, Self

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.report.phrases import enough_digits
from simfarkle.core.report.table import Row

Z95 = 1.959963984540054
FEWEST_TRIALS = 30
"""With fewer, a standard error means too little to call anything by."""
_RARE = 10


def critical_z(comparisons: int) -> float:
    """The standard errors that chance exceeds, in any of so many comparisons, one time in 20."""
    return NormalDist().inv_cdf(1 - 0.025 / max(comparisons, 1))


def share_error(sd: float, trials: int) -> float:
    """The standard error of a share of wins.

    Where under ten trials went the rarer way, their spread says too little: 50 wins in 50 have
    none. The error is then wide enough to cover Wilson's interval.
    """
    error, rare = sd / math.sqrt(trials), min(trials * sd**2, trials / 2)
    if rare >= _RARE:
        return error
    reach = Z95 * math.sqrt(rare * (1 - rare / trials) + Z95**2 / 4)
    highest = (rare + Z95**2 / 2 + reach) / (trials + Z95**2)
    return max(error, (highest - rare / trials) / Z95)


def with_margin(key: str, error: str, spec: str) -> Callable[[Row], str]:
    """A column's format: a figure, and half its 95% interval from its standard error."""
    return lambda row: Estimate(row[key], 0.0, row[error]).text(spec)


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

    def text(self, spec: str) -> str:
        """With its margin, unless the trials were too few or too alike to give one."""
        if not self.se:
            return format(self.mean, spec)
        return f"{self.mean:{spec}} ± {self.margin:{spec}}"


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

    def among(self, chosen: Sequence[int]) -> Self:
        """These quantities alone, in this order."""
        products = np.tril(self.products) + np.tril(self.products, -1).T
        return replace(self, sums=self.sums[chosen], products=products[np.ix_(chosen, chosen)])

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
        """The format, widened to tell the leader from the runner-up, and to show every margin."""
        estimates = [self.estimate(index) for index in self.ranking(lowest_wins)]
        spec = enough_digits(spec, [each.mean for each in estimates[:2]])
        return enough_digits(spec, (min(each.margin for each in estimates), 0))

    def verdict(
        self,
        names: Sequence[str],
        spec: str,
        unit: str,
        lowest_wins: bool = False,
        claim: str = "is best",
    ) -> str:
        """Whether the leader is clear of all the others, as a sentence."""
        best, *others = self.ranking(lowest_wins)
        spec = self.digits(spec, lowest_wins)
        if not others:
            return f"{names[best]} averages {self.estimate(best).text(spec)} {unit}."
        close = [other for other in others if not self.is_clear(best, other)]
        rival = (close or others)[0]
        gap = self.difference(best, rival)
        by = f"{replace(gap, mean=abs(gap.mean)).text(spec)} {unit}"
        if not close:
            return f"{names[best]} {claim}, ahead of {names[rival]} by {by}."
        tie = f"{names[best]} and {names[rival]} are too close to call: {by} apart"
        if self.trials < FEWEST_TRIALS:
            return f"{tie}, on too few trials to judge by."
        if abs(gap.mean) > gap.margin:
            return f"{tie}, which chance can give the best of {len(names)}."
        return f"{tie}."

    def is_clear(self, index: int, against: int) -> bool:
        """Whether the gap is beyond chance, given that the leader is the pick of so many."""
        gap, needed = self.difference(index, against), critical_z(len(self.sums) - 1)
        return self.trials >= FEWEST_TRIALS and abs(gap.mean) > needed * gap.se


class Shares(Paired):
    """Shares of the wins, which run from 0 to 1 in each trial."""

    def estimate(self, index: int) -> Estimate:
        share = super().estimate(index)
        return replace(share, se=share_error(share.sd, self.trials))

    def difference(self, index: int, against: int) -> Estimate:
        gap = super().difference(index, against)
        upset = 1 + abs(gap.mean)  # how far from the mean a trial that goes the other way lies
        return replace(gap, se=upset * share_error(gap.sd / upset, self.trials))
