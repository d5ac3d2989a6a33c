"""What a column scores."""

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.golf.rules import Rules

SLOTS, COLUMNS = 6, 3


def column_points(rules: Rules) -> Ints:
    """The score of a column by its two ranks. A face-down card adds nothing here."""
    values = np.array([0, *rules.values])
    points: Ints = values[:, None] + values
    np.fill_diagonal(points, 0)
    points[2, 2] = rules.pair_of_twos
    return points
