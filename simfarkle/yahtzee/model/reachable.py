"""Whether the filled boxes of a card can add up to a score."""

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.yahtzee.boxes import UPPER
from simfarkle.yahtzee.model.scorecard import Scorecard, nearest, open_boxes
from simfarkle.yahtzee.model.scoring import points_table
from simfarkle.yahtzee.model.tables import game_tables, possible_subtotals
from simfarkle.yahtzee.rules import Rules


def check_score(rules: Rules, scorecard: Scorecard, score: int) -> None:
    boxes = open_boxes(rules, scorecard.card)
    with_zero, with_yahtzee = (_scores(rules, scorecard, held) for held in (False, True))
    # Where bonuses are still to be had, a Yahtzee that is not mentioned is taken not to be there.
    possible = with_zero if boxes and rules.yahtzee_bonus else np.union1d(with_zero, with_yahtzee)
    possible = with_yahtzee if scorecard.has_yahtzee else possible
    if score in possible:
        return
    if len(boxes) == len(rules.boxes):
        raise SimfarkleError(
            f"No box is filled, so the score cannot be {score:,}. List the open boxes with --open."
        )
    upper = f" and an upper subtotal of {scorecard.upper}" * scorecard.upper_known
    card = f"those boxes filled{upper}" if boxes else f"a finished card{upper}"
    fix = f"Check the sum, with its bonuses: the nearest is {nearest(possible, score)}."
    if score in with_yahtzee:
        fix = "If the Yahtzee box holds a Yahtzee, add --has-yahtzee."
    elif not boxes and score < possible[0]:
        fix = "If boxes are still open, list them with --open."
    raise SimfarkleError(f"A score of {score:,} is impossible with {card}. {fix}")


def _scores(rules: Rules, scorecard: Scorecard, has_yahtzee: bool) -> Ints:
    """Every sum of what each filled box can hold. It takes no account of the order of play."""
    game, boxes = game_tables(rules), open_boxes(rules, scorecard.card)
    filled = [box for box in rules.boxes if box not in boxes]
    scores: Ints = np.flatnonzero(possible_subtotals(rules)[scorecard.card & game.upper_bits])
    if scorecard.upper_known:
        scores = np.array([scorecard.upper])
    scores = scores + rules.upper_bonus * (scores >= rules.upper_threshold)
    points = points_table(rules)[: 2 if rules.joker != "none" and "yahtzee" in filled else 1]
    for box in filled:
        held = np.unique(points[:, :, rules.boxes.index(box)])
        if box == "yahtzee":
            held = has_yahtzee * (rules.yahtzee + rules.yahtzee_bonus * np.arange(len(filled)))
        if box not in UPPER:
            scores = np.add.outer(np.unique(scores), held)
    return np.unique(scores)
