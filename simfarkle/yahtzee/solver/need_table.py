"""How the chances of the points needed are laid out."""

from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints


class NeedTable(NamedTuple):
    starts: Ints
    """A row's chances lie from `starts[row]` to `starts[row + 1]`."""
    skipped: Ints
    """By row: the needs, from 1 up, that cannot arise and have no place."""
    chances: Floats

    def chance(self, rows: Any, needs: Any) -> Floats:
        places = self.starts[rows] + needs - 1 - self.skipped[rows]
        within = (places >= self.starts[rows]) & (places < self.starts[rows + 1])
        return np.asarray(np.where(within, self.chances[places * within], needs <= 0))
