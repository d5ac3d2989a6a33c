"""A policy's exact results over whole games."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import cached
from simfarkle.yahtzee.rules import Rules, cache_key


@dataclass(frozen=True)
class Outcome:
    moments: Floats
    """The mean of the final score, and of its square."""
    fills: Floats
    """`[round, fill]`: its chance, its chance with the upper bonus, and with a Yahtzee bonus."""
    distribution: Floats
    """The chance of each final score; empty if not asked for, or too large to hold."""

    @property
    def mean(self) -> float:
        return float(self.moments[0])

    @property
    def sd(self) -> float:
        return math.sqrt(max(self.moments[1] - self.moments[0] ** 2, 0))

    @property
    def median(self) -> int | None:
        if not self.distribution.size:
            return None
        return int(np.searchsorted(np.cumsum(self.distribution), 0.5 - 1e-12))


def stored_outcome(
    name: str, rules: Rules, distribution: bool, follow: Callable[[], Outcome]
) -> Outcome:
    key = cache_key(rules, policy=name, distribution=distribution)
    return Outcome(
        **cached("yahtzee-outcome", key, f"{name}, {rules_label(rules)}", lambda: vars(follow()))
    )
