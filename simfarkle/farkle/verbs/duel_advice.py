"""Moves ranked by the exact chance of beating one perfect opponent."""

from typing import Any

from simfarkle.core.inputs.dice import dice_text
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.digits import chance_digits, enough_digits, too_close
from simfarkle.core.report.results import Advice, Column, Row, ranked
from simfarkle.farkle.model.scoring import Faces, Keep, score_table
from simfarkle.farkle.model.standing import Standing
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.wins.values import TIE, BestTurn, best_turn, best_values
from simfarkle.farkle.wording import dice_count


def _digits(moves: list[Row]) -> str:
    spec = enough_digits(".4%", [move.value for move in moves])
    return chance_digits(spec, moves[0].value) if moves else spec


def _value_columns(spec: str) -> list[Column]:
    return [Column("value", "Chance of winning", spec), Column("loss", format=spec)]


def standing_text(standing: Standing) -> str:
    text = "{:,} against {:,}".format(*standing.scores)
    if any(standing.farkles):
        text += ", with {} and {} farkles in a row".format(*standing.farkles)
    return text


def notes_on_game(rules: Rules, standing: Standing) -> list[str]:
    mine, theirs = standing.scores
    if theirs >= rules.target:
        return [f"This is your last turn: {theirs - mine:,} points tie, and more win."]
    return ["The chances are exact, if both players play perfectly from here on."]


def advise_to_win(
    rules: Rules,
    faces: Faces,
    total: int,
    qualified: bool,
    standing: Standing,
    workers: Count | None,
) -> Advice:
    best_values(rules, workers)
    turn, table = best_turn(rules, *standing, total, total, qualified), score_table(rules)
    keeps = table.keeps[table.class_of(faces)]
    moves = ranked([move for keep in keeps for move in _moves(turn, total, keep)])
    spec, left = _digits(moves), format(turn.farkle, chance_digits(".2%", turn.farkle))
    verdict = f"Farkle: nothing scores, and your chance of winning is now {left}."
    if moves:
        best = moves[0]
        keep = next(keep for keep in keeps if list(keep.dice) == best.keep)
        ending, later = f"bank {total + keep.points:,}", turn.following(keep)
        if best.action == "roll":
            ending = f"roll {dice_count(keep.dice_left or 6)}"
        elif not later.may_bank[later.place(total + keep.points), keep.dice_left]:
            ending = "end the turn, since hot dice stop it before you may bank"
        wins = f"you win {best.value:{spec}} of the time"
        verdict = f"Keep {dice_text(best.keep)} and {ending}: {wins}."
    return Advice(
        rules=rules,
        title=f"{dice_text(faces)} on a turn total of {total:,}, at {standing_text(standing)}",
        rows=moves,
        columns=[Column("keep"), Column("action"), *_value_columns(spec)],
        headline={"objective": "win"},
        notes=notes_on_game(rules, standing),
        verdict=verdict,
    )


def _moves(turn: BestTurn, total: int, keep: Keep) -> list[dict[str, Any]]:
    turn = turn.following(keep)
    place = turn.place(total + keep.points), keep.dice_left
    values = {}
    if turn.may_bank[place] or not turn.may_roll[place]:
        values["bank"] = turn.bank[place]
    if turn.may_roll[place]:
        values["roll"] = turn.roll[place]
    return [
        {"keep": list(keep.dice), "action": action, "value": min(max(float(value), 0.0), 1.0)}
        for action, value in values.items()
    ]


def press_to_win(
    rules: Rules, dice: int, total: int, standing: Standing, workers: Count | None
) -> Advice:
    best_values(rules, workers)
    fresh = float(best_turn(rules, *standing).roll[0, 0])
    pressing = float(best_turn(rules, *standing, total, total).roll[0, dice % 6])
    moves = ranked([Row(action="fresh", value=fresh), Row(action="press", value=pressing)])
    choice = "Press" if moves[0].action == "press" else "Start fresh"
    spec, (best, other) = _digits(moves), (move.value for move in moves)
    verdict = f"{choice}: you win {best:{spec}} of the time, against {other:{spec}}."
    if too_close((best, other)):
        call = "It makes no difference" if best - other <= TIE else "Too close to call"
        verdict = f"{call}: either way you win {best:{spec}} of the time."
    return Advice(
        rules=rules,
        title=f"Press {total:,} with {dice_count(dice)} at {standing_text(standing)}?",
        rows=moves,
        columns=[Column("action"), *_value_columns(spec)],
        headline={"objective": "win"},
        notes=notes_on_game(rules, standing),
        verdict=verdict,
    )
