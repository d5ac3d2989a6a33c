"""The figures that a sweep follows, whether they really change, and how soon skill shows."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from simfarkle.core.report.digits import FINEST, enough_digits
from simfarkle.core.report.estimates import Z95, critical_z
from simfarkle.core.report.table import Row

_SURE = 0.95
_MOST_COUNTED = 1000


@dataclass(frozen=True)
class Measure:
    """One key of the rows. If it is an estimate, they have its `_se` too."""

    key: str
    heading: str
    axis: str
    """Measures with the same one share a panel."""
    spec: str = ",.2f"
    name: str = ""
    """In a sentence. Without one, the measure is only drawn."""
    unit: str = ""
    legend: str = ""

    @property
    def is_share(self) -> bool:
        """If so, it is judged against par, which falls as the table grows."""
        return self.spec.endswith("%")

    def error(self, row: Row) -> float:
        return float(row.get(f"{self.key}_se", 0.0))

    def changes(self, rows: Sequence[Row]) -> bool:
        """Whether some two rows differ by more than chance would give in one sweep of 20."""
        figures = [self._against_par(row) for row in rows if row[self.key] is not None]
        pairs = list(itertools.combinations(figures, 2))
        errors = critical_z(len(pairs))
        return any(
            abs(one - other) > max(errors * math.hypot(one_se, other_se), FINEST)
            for (one, one_se), (other, other_se) in pairs
        )

    def _against_par(self, row: Row) -> tuple[float, float]:
        scale = row.players if self.is_share else 1
        return row[self.key] * scale, self.error(row) * scale

    def ends(self, rows: Sequence[Row]) -> tuple[Row, Row]:
        """The rows with the lowest and the highest figure, in their own order.

        The first or the last row stands in for one from which it cannot be told apart.
        """
        places = [pick(range(len(rows)), key=lambda n: rows[n][self.key]) for pick in (min, max)]
        one, other = (rows[place] for place in sorted(places))
        for outer in ((rows[0], rows[-1]), (rows[0], other), (one, rows[-1])):
            pairs = zip(outer, (one, other), strict=True)
            if self.changes(outer) and not any(map(self.changes, pairs)):
                return outer
        return one, other

    def digits(self, rows: Sequence[Row]) -> str:
        spec = self.spec
        if self.is_share:
            spec = enough_digits(spec, (Z95 * min(map(self.error, rows)), 0))
        if not self.changes(rows):
            return spec
        return enough_digits(spec, [row[self.key] for row in self.ends(rows)])


def games_to_show(share: float, players: int) -> int | None:
    """The fewest games in which a player with this chance beats par, 19 times in 20."""
    share, par = min(share, 1.0), 1 / players
    if share <= par:
        return None
    roughly = NormalDist().inv_cdf(_SURE) ** 2 * share * (1 - share) / (share - par) ** 2
    if roughly > _MOST_COUNTED:
        return math.ceil(roughly)
    games, by_wins = 0, np.ones(1)
    while by_wins[games // players + 1 :].sum() < _SURE:
        games, by_wins = games + 1, np.convolve(by_wins, (1 - share, share))
    return games
