"""What a column scores."""

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.notation import JOKER, SUITS
from simfarkle.golf.rules import Rules, joker_pair_points

SLOTS, COLUMNS = 6, 3


def rank_values(rules: Rules) -> tuple[int, ...]:
    """The points of each rank in the deck, from the ace."""
    return (*rules.values, rules.joker_value) if rules.jokers else rules.values


def card_values(rules: Rules) -> Ints:
    """The points by rank, with none for a face-down card, and a joker's even if there is none."""
    return np.array([0, *rules.values, rules.joker_value if rules.jokers else 0])


def mean_and_spread(rules: Rules) -> tuple[float, float]:
    """Of the points of a card from a full deck."""
    jokers = (rules.joker_value,) * rules.jokers
    cards = rules.values * SUITS + jokers if jokers else rules.values
    return float(np.mean(cards)), float(np.std(cards))


def column_points(rules: Rules) -> Ints:
    """The score of a column by its two ranks. A face-down card adds nothing here."""
    values = card_values(rules)
    points: Ints = values[:, None] + values
    np.fill_diagonal(points, 0)
    points[2, 2], points[JOKER, JOKER] = rules.pair_of_twos, joker_pair_points(rules)
    return points
