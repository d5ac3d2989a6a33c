"""Which box to fill and which dice to keep."""

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import Dice, dice_text, parse_dice
from simfarkle.core.inputs.parsing import Count, parse_choice, reads_switches
from simfarkle.core.report.phrases import (
    FINEST,
    chance_digits,
    counted,
    enough_digits,
    rounded_chance,
)
from simfarkle.core.report.results import Advice
from simfarkle.core.report.table import Column, Row
from simfarkle.yahtzee.api import charts
from simfarkle.yahtzee.api.positions import (
    card_in_words,
    chance_in_words,
    is_certain,
    method_note,
    position_in_words,
    zero_notes,
)
from simfarkle.yahtzee.boxes import Boxes
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.state import (
    Rivals,
    parse_need,
    parse_rolls_left,
    parse_scorecard,
    parse_table,
)
from simfarkle.yahtzee.model.tables import box_bit, game_tables, hand_of, legal_fills, open_to
from simfarkle.yahtzee.ranking import (
    Positions,
    move_names,
    rank,
    rank_for_the_turn,
    rank_to_win,
    split_points,
)
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.value.chances import LEAST_ESTIMATE, standard_error, table_chances
from simfarkle.yahtzee.wording import fill_in_words, keep_in_words

_TIE, _SAME_CHANCE = 1e-10, 1e-12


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
    score: Count | None = None,
    rivals: Rivals | None = None,
    by: str | None = None,
) -> Advice:
    """Every legal move, best first: by the points to come, or by the chance of `need` more.

    With your `score` and your `rivals`, starting with the next to move: by the chance of winning.
    With `by="turn"`: by the points of this turn alone.
    """
    if hasattr(dice, "columns"):
        raise SimfarkleError("advise takes one roll. For a DataFrame of positions use advise_many.")
    rules = Rules.load(rules)
    faces, left = parse_dice(dice, rules.dice, rules.dice), parse_rolls_left(rules, rolls_left)
    own = parse_scorecard(rules, open, filled, upper, has_yahtzee)
    card, table = own.card, parse_table(rules, own, score, rivals)
    if table and need is not None:
        raise SimfarkleError("Give --need or --rival, not both: rivals decide what you need.")
    needed = None if need is None else parse_need(need)
    objective = _objective(by, bool(needed), bool(table))
    roll, game = dice_sets(rules.dice).roll_number[faces], game_tables(rules)
    position = Positions(*np.array([[card], [own.upper], [roll], [left], [needed or 0]]))
    chances = table_chances(rules, table) if table else None
    if chances:
        ranking = rank_to_win(rules, position, chances.worths)
    else:
        ranking = (rank_for_the_turn if objective == "turn" else rank)(rules, position)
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
    if objective == "points":
        now, bonus = split_points(rules, position)
        for row, move in zip(rows, ranking.move, strict=True):
            row.update(now=float(now[move]), later=row.value - float(now[move]))
            row["bonus_chance"] = None if bonus is None else round(float(bonus[move]), 6)
    scores = game.fill_points[legal_fills(game, card, hand_of(game, roll, left))[0]].tolist()

    def in_words(row: Row) -> str:
        if row.action == "keep":
            return keep_in_words(row.keep, rules.dice)
        return fill_in_words(row.box, scores[rules.boxes.index(row.box)])

    heading, spec = (f"Chance of {needed:,}", ".3%") if needed else ("Points to come", ",.2f")
    method, best, notes = "exact", rows[0].value, _yahtzee_notes(rules, card, roll)
    if objective == "turn":
        heading = "Points this turn"
        notes.append(
            "Only this turn counts, with any bonus that it earns: not the boxes left for later."
        )
    if chances:
        heading, spec, method = "Chance to win", ".2%", chances.method
        notes += [
            f"Rival {number} has {rival.score:,}, with {card_in_words(rules, rival.card)}."
            for number, rival in enumerate(table[1:], 1)
        ]
        notes.append(method_note(method, best))
    if method == "exact":
        spec = enough_digits(spec, [row.value for row in rows])
        spec = spec if objective in ("points", "turn") else chance_digits(spec, best)
    moves = [in_words(row) for row in rows[:2]]
    title = f"{dice_text(faces)} with {counted(left, 'roll')} left"
    if table:
        verdict = _win_verdict(rows, moves, method, spec)
    else:
        verdict = _verdict(rows, moves, needed, spec, objective == "turn")
    why = _why(rows, moves) if objective == "points" else ""
    return Advice(
        rules=rules,
        title=f"{title}; {position_in_words(rules, own, table)}",
        rows=rows,
        columns=[
            Column("action", "Move", in_words),
            Column("value", heading, spec),
            Column("loss", format=spec),
        ],
        headline={
            "objective": objective,
            "need": needed,
            "method": method,
            "se": standard_error(method, best),
        },
        notes=[*zero_notes(rules, card, table[1:]), *notes],
        verdict=f"{verdict} {why}".strip(),
        chart=lambda result, ax: charts.draw_moves(
            result, ax, list(map(in_words, result.rows)), spec, verdict
        ),
    )


def _objective(by: str | None, has_need: bool, has_rivals: bool) -> str:
    implied = "win" if has_rivals else "need" if has_need else "points"
    if by is None:
        return implied
    by = parse_choice(by, "--by", ("points", "turn", "wins"))
    if by == "wins" and not has_rivals:
        raise SimfarkleError("--by wins needs your --score and a --rival.")
    if by != "wins" and implied != "points":
        option = "--rival" if has_rivals else "--need"
        raise SimfarkleError(f"Give --by {by} or {option}, not both: each says what to play for.")
    return by if by == "turn" else implied


def _why(rows: list[Row], moves: list[str]) -> str:
    """The phone page has the same words, in `yahtzee/reasons.js`."""
    if len(rows) < 2 or rows[1].loss < FINEST:
        return ""
    best, second = rows[:2]
    now, later = (_more_or_fewer(best[key] - second[key]) for key in ("now", "later"))
    why = f"Against “{moves[1]}”, it makes {now} points this turn and {later} later"
    if best.bonus_chance is None:
        return f"{why}."
    before, after = rounded_chance(second.bonus_chance), rounded_chance(best.bonus_chance)
    if before == after:
        return f"{why}."
    return f"{why}, and the chance of the upper bonus goes from {before} to {after}."


def _more_or_fewer(gain: float) -> str:
    if abs(gain) < 0.05:
        return "as many"
    return f"{abs(gain):.1f} {'more' if gain > 0 else 'fewer'}"


def _yahtzee_notes(rules: Rules, card: int, roll: int) -> list[str]:
    game, notes = game_tables(rules), []
    if "yahtzee" not in rules.boxes or card & box_bit(rules, "yahtzee"):
        return []
    if card & game.yahtzee_bit and game.five_of[roll]:
        notes.append(f"These dice also earn the Yahtzee bonus of {rules.yahtzee_bonus:,}.")
    if open_to(game, card, roll)[0] != card & (game.yahtzee_bit - 1):
        notes.append("The forced joker rules out the other boxes.")
    return notes


def _win_verdict(rows: list[Row], moves: list[str], method: str, spec: str) -> str:
    best, value, exact = moves[0][0].upper() + moves[0][1:], rows[0].value, method == "exact"
    if exact and not value:
        return f"No play can win or tie. For the most points, {moves[0]}."
    odds = "certain" if exact and is_certain(value) else chance_in_words(value, spec, method)
    chance = "the win is certain" if odds == "certain" else f"your chance to win is {odds}"
    if len(rows) == 1:
        return f"{best}: it is the only move, and {chance}."
    if rows[1].loss < _SAME_CHANCE:
        return f"{best}: {chance}. Other moves win as often, but none of them makes more points."
    if rows[1].loss < (FINEST if exact else LEAST_ESTIMATE):
        return f"{best}, or {moves[1]}: too close to call. Either way, {chance}."
    return f"{best}: {chance}, against {rows[1].value:{spec}} after the next best."


def _verdict(rows: list[Row], moves: list[str], need: int | None, spec: str, for_turn: bool) -> str:
    best, value = moves[0][0].upper() + moves[0][1:], rows[0].value
    if need and not value:
        return f"No play can make {counted(need, 'more point')}. For the most points, {moves[0]}."
    if need:
        odds = "certain" if is_certain(value) else f"a chance of {chance_in_words(value, spec)}"
        return f"{best}: making {counted(need, 'more point')} is then {odds}."
    if len(rows) == 1:
        return f"{best}: it is the only move."
    if rows[1].loss < _TIE:
        return f"{best}, or {moves[1]}: they are equally good."
    if rows[1].loss < FINEST:
        return f"{best}, or {moves[1]}: too close to call."
    if for_turn:
        return (
            f"{best}: it is worth {value:{spec}} points this turn, "
            f"against {rows[1].value:{spec}} for the next best."
        )
    return f"{best}: it is worth {rows[1].loss:{spec}} points more than the next best."
