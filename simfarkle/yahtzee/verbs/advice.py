"""Which box to fill and which dice to keep."""

import numpy as np

from simfarkle.core.inputs.dice import Dice, dice_text, parse_dice
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, reads_switches
from simfarkle.core.report.digits import FINEST, chance_digits, enough_digits
from simfarkle.core.report.results import Advice
from simfarkle.core.report.table import Column, Row
from simfarkle.yahtzee.boxes import Boxes, box_label
from simfarkle.yahtzee.model.keeps import ROLL_NUMBER
from simfarkle.yahtzee.model.scorecard import (
    open_boxes,
    parse_need,
    parse_rolls_left,
    parse_scorecard,
)
from simfarkle.yahtzee.model.tables import FIVE_OF, box_bit, game_tables, legal_fills
from simfarkle.yahtzee.ranking import (
    Positions,
    move_names,
    rank,
)
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.verbs import charts
from simfarkle.yahtzee.wording import counted, fill_in_words, keep_in_words, listed

_TIE = 1e-10


@reads_switches
def advise(
    dice: Dice,
    rules: RulesLike = None,
    *,
    rolls_left: Count = 0,
    open: Boxes | None = None,
    filled: Boxes | None = None,
    upper: Count | None = None,
    has_yahtzee: bool = False,
    need: Count | None = None,
) -> Advice:
    """Every legal move, best first: by the points to come, or by the chance of `need` more."""
    if hasattr(dice, "columns"):
        raise SimfarkleError("advise takes one roll. For a DataFrame of positions use advise_many.")
    rules, faces = Rules.load(rules), parse_dice(dice, 5, 5)
    left = parse_rolls_left(rules, rolls_left)
    card, subtotal = parse_scorecard(rules, open, filled, upper, has_yahtzee)
    needed = None if need is None else parse_need(need)
    roll, game = ROLL_NUMBER[faces], game_tables(rules)
    ranking = rank(rules, Positions(*np.array([[card], [subtotal], [roll], [left], [needed or 0]])))
    names, rows = move_names(rules), list[Row]()
    for move, value, loss in zip(*(column.tolist() for column in ranking[1:]), strict=True):
        action, keep, box = names[move]
        rows.append(
            Row(
                action=action,
                keep=None if keep is None else list(keep),
                box=box,
                value=value,
                loss=loss,
            )
        )
    scores = game.fill_points[legal_fills(game, card, roll)[0]].tolist()

    def in_words(row: Row) -> str:
        if row.action == "keep":
            return keep_in_words(row.keep)
        return fill_in_words(row.box, scores[rules.boxes.index(row.box)])

    heading, spec = (f"Chance of {needed:,}", ".3%") if needed else ("Points to come", ",.2f")
    spec = enough_digits(spec, [row.value for row in rows])
    spec = chance_digits(spec, rows[0].value) if needed else spec
    return Advice(
        rules=rules,
        title=f"{dice_text(faces)} with {counted(left, 'roll')} left; {_card_in_words(rules, card)}"
        + ("" if upper is None else f"; upper subtotal {subtotal}"),
        rows=rows,
        columns=[
            Column("action", "Move", in_words),
            Column("value", heading, spec),
            Column("loss", format=spec),
        ],
        headline={"objective": "need" if needed else "points", "need": needed},
        notes=_yahtzee_notes(rules, card, roll),
        verdict=_verdict(rows, [in_words(row) for row in rows[:2]], needed, spec),
        chart=lambda result, ax: charts.draw_moves(
            result, ax, list(map(in_words, result.rows)), spec
        ),
    )


def _card_in_words(rules: Rules, card: int) -> str:
    boxes = open_boxes(rules, card)
    filled = [box for box in rules.boxes if box not in boxes]
    if not filled:
        return "an empty card"
    shorter, state = (filled, "filled") if len(filled) < len(boxes) else (list(boxes), "open")
    return f"{listed([box_label(box) for box in shorter])} {state}"


def _yahtzee_notes(rules: Rules, card: int, roll: int) -> list[str]:
    game, notes = game_tables(rules), []
    if "yahtzee" not in rules.boxes or card & box_bit(rules, "yahtzee"):
        return []
    if rules.yahtzee_bonus and card < game.yahtzee_bit:
        notes.append("The Yahtzee box is taken to hold 0; if it does not, add --has-yahtzee.")
    elif rules.yahtzee_bonus and FIVE_OF[roll]:
        notes.append(f"These dice also earn the Yahtzee bonus of {rules.yahtzee_bonus:,}.")
    if game.allowed[card, FIVE_OF[roll]] != game.allowed[card, 0]:
        notes.append("The forced joker rules out the other boxes.")
    return notes


def _verdict(rows: list[Row], moves: list[str], need: int | None, spec: str) -> str:
    best, value = moves[0][0].upper() + moves[0][1:], rows[0].value
    if need and not value:
        return f"No play can make {counted(need, 'more point')}. For the most points, {moves[0]}."
    if need:
        chance = format(value, spec) if value >= FINEST else f"{100 * value:.3g}%"
        chance = f"over {1 - FINEST:.5%}" if value > 1 - FINEST else chance
        odds = "certain" if value > 1 - 1e-13 else f"a chance of {chance}"
        return f"{best}: making {counted(need, 'more point')} is then {odds}."
    if len(rows) == 1:
        return f"{best}: it is the only move."
    if rows[1].loss < _TIE:
        return f"{best}, or {moves[1]}: they are equally good."
    if rows[1].loss < FINEST:
        return f"{best}, or {moves[1]}: too close to call."
    return f"{best}: it is worth {rows[1].loss:{spec}} points more than the next best."
