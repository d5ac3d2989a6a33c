"""What a page is given: its game's constants, and what is slow to solve under the site's rules."""

import json

import numpy as np

from simfarkle import farkle, yahtzee
from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.rules import GameRules
from simfarkle.farkle.value.estimate import general, model
from simfarkle.farkle.value.estimate import values as estimate
from simfarkle.golf.policies.survey import HOLE_MEAN, HOLE_VARIANCE
from simfarkle.publish.companion.duel import duel_tables
from simfarkle.publish.companion.packing import MOST, MOST_LETTERS, Data, packed
from simfarkle.yahtzee.model.tables import cards_by_round, game_tables
from simfarkle.yahtzee.value.chances import ERROR_AT_EVENS
from simfarkle.yahtzee.value.pages import best_pages, endings
from simfarkle.yahtzee.value.points import best_values, bonus_chances, fill_outcomes


def inputs_of(game: str) -> Data:
    if game == "farkle":
        return _writer()
    if game == "yahtzee":
        return {"error": ERROR_AT_EVENS}
    return {"hole_mean": HOLE_MEAN, "hole_variance": HOLE_VARIANCE} if game == "golf" else {}


def solved_for(rules: GameRules) -> Data:
    """By task. What is too large here is left to the page, as under any other rules."""
    solved: Data = {}
    try:
        if isinstance(rules, farkle.Rules):
            solved["duel"] = duel_tables(rules)
        elif isinstance(rules, yahtzee.Rules) and not game_tables(rules).is_large:
            solved["points"] = _point_tables(rules)
    except SimfarkleError:
        return {}
    return solved if len(json.dumps(solved)) <= MOST_LETTERS else {}


def _writer() -> Data:
    writer = general.fitted_writer()
    return {
        "weights": packed(np.concatenate(writer, axis=None).astype(np.float16).view(np.uint16)),
        "sizes": [*writer.first.shape[::-1], *writer.last.shape[::-1]],
        "features": model.FEATURES,
        "offer_traits": general.OFFER_TRAITS,
        "probes": estimate.PROBES,
        "gaps": estimate.GAPS,
        "counted_turns": estimate.COUNTED_TURNS,
        "least_error": estimate.LEAST_ERROR,
        "error_by_move": estimate.ERROR_BY_MOVE,
    }


def _point_tables(rules: yahtzee.Rules) -> Data:
    values = best_values(rules)
    unit = max(float(values.max()), 1.0) / MOST
    spreads = packed(np.rint(_spreads(rules)))
    chances = bonus_chances(rules)
    bonus = packed(np.rint(1000 * chances).clip(chances > 1e-5, 1000 - (chances < 1 - 1e-5)))
    return {
        "values": packed(np.rint(values / unit)),
        "unit": unit,
        "bonus": bonus,
        "spreads": spreads,
    }


def _spreads(rules: yahtzee.Rules) -> Floats:
    """By card: the standard deviation of the points to come, once the upper bonus is settled."""
    game, values = game_tables(rules), best_values(rules)
    variances = np.zeros(len(values))
    for cards in reversed(cards_by_round(game)[:-1]):
        rows = game.first_row[cards].astype(np.int64)
        points, after = fill_outcomes(game, cards, game.row_upper[rows].astype(np.int64))
        squares = (points + values[after] - values[rows]) ** 2 + variances[after]
        chances = endings(game, best_pages(game, cards, rows, values))
        variances[rows] = (chances * squares.T).sum(axis=1)
    return np.sqrt(variances[np.minimum(game.first_row[:-1], len(values) - 1)])
