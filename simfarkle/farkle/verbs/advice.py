"""When to bank, what to keep and whether to press: for points, or given the scores, to win."""

import functools
from typing import Any

import numpy as np

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.dice import Dice, dice_text, parse_dice
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, parse_count, parse_counts, reads_switches
from simfarkle.core.report.digits import enough_digits, lead, too_close
from simfarkle.core.report.results import Advice, Column, Result, Row, ranked
from simfarkle.farkle.model.reachable import can_offer, can_roll, least_totals
from simfarkle.farkle.model.scoring import Faces, Keep, score_table
from simfarkle.farkle.model.standing import Counts, Standing, check_offer, parse_standing
from simfarkle.farkle.rules import Rules, RulesLike, has_streak_penalty
from simfarkle.farkle.turn.points import TurnSolution, solve_turn
from simfarkle.farkle.turn.streaks import farkle_cost, long_run, parse_streak
from simfarkle.farkle.verbs import duel_advice
from simfarkle.farkle.verbs.charts import turns as charts
from simfarkle.farkle.wording import (
    dice_count,
    points_caution,
    ranges_text,
    switches,
    threshold_text,
)

_CANNOT_ARISE = "This position cannot arise under these rules"
_TO_WIN = "to win, give --scores"


@reads_switches
def thresholds(
    rules: RulesLike = None,
    *,
    unopened: bool = False,
    qualified: bool = False,
    farkles: Counts | None = None,
) -> Result:
    """For each number of dice, the turn totals from which to bank and to press."""
    rules = Rules.load(rules)
    solution, notes = _solve(rules, unopened, qualified, farkles, 0)
    bank_at = solution.bank_at()
    press_from = [None] * 6 if unopened else solution.press_from()
    if solution.qualified:
        notes.append(
            f"Banking needs a keep of {rules.opening:,} first; after one, use --qualified."
        )
    if rules.hot_dice == "off":
        notes.append("Hot dice end the turn, so six dice leave no choice.")
    elif rules.hot_dice_from:
        notes.append(f"Below {rules.hot_dice_from:,}, hot dice end the turn.")
    least = [max(total, rules.opening * qualified) for total in least_totals(rules)]
    remarks = _lower_ranges(solution, least)
    if not unopened:
        remarks += points_caution(rules, "to win, follow the card (simfarkle farkle card)")
    streaks = long_run(rules)
    if streaks:
        notes.append(f"Minding the streak, the best long-run mean is {streaks[0]:,.2f} a turn.")
    expected = solution.expected
    if qualified:  # a turn starts with no keep, whatever this one has made since
        expected = _solve(rules, unopened, False, farkles, 0)[0].expected

    def column(key: str) -> Column:
        return Column(key, format=lambda row: threshold_text(row[key], least[row.dice - 1]))

    return Result(
        rules=rules,
        title="When to bank" + (", before opening" if unopened else ""),
        rows=[
            {"dice": dice, "bank_at": bank_at[dice - 1], "press_from": press_from[dice - 1]}
            for dice in range(1, 7)
        ],
        columns=[
            Column("dice", "Dice to roll"),
            *(column(key) for key in ("bank_at", "press_from")[: 1 + any(press_from)]),
        ],
        headline={
            "objective": "points",
            "expected": expected,
            "long_run": streaks[0] if streaks else None,
        },
        notes=notes + remarks,
        verdict=f"Best play averages {expected:,.2f} points a turn.",
        chart=functools.partial(charts.draw_thresholds, least, " ".join(remarks)),
    )


def _lower_ranges(solution: TurnSolution, least: list[float]) -> list[str]:
    """Where banking is the better choice below its threshold, and then stops being so."""
    step, notes = solution.table.step, []
    chosen = solution.banks() & solution.may_roll[: solution.levels]
    for dice in range(1, 7):
        turns = switches(np.arange(solution.levels) * step, chosen[:, dice % 6])
        if (text := ranges_text(turns[: len(turns) // 2 * 2], step, least[dice - 1])) != "never":
            notes.append(f"With {dice_count(dice)}, also bank at these totals: {text}.")
    return notes


def _value_columns(moves: list[Row]) -> list[Column]:
    spec = enough_digits(",.2f", [move.value for move in moves])
    return [Column("value", "Expected points", spec), Column("loss", format=spec)]


@reads_switches
def advise(
    dice: Dice,
    rules: RulesLike = None,
    *,
    turn_total: Count = 0,
    unopened: bool = False,
    qualified: bool = False,
    scores: Counts | None = None,
    farkles: Counts | None = None,
    rollouts: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Advice:
    """Every legal move after a roll, best first. `turn_total` is the total before this roll.

    Moves are ranked by expected points. With `scores` (yours first, in turn order) they are ranked
    by the chance of winning: exactly for two players, and by `rollouts` for more.
    """
    rules, faces = Rules.load(rules), parse_dice(dice, 1, 6)
    total = _parse_total(rules, turn_total)
    if qualified and total < rules.opening:
        raise SimfarkleError(
            f"After a keep of {rules.opening:,}, the turn total cannot be {total:,}. "
            "Give --turn-total, or leave out --qualified."
        )
    if unopened and scores is not None:
        raise SimfarkleError("The scores say who has opened, so leave out --unopened.")
    run = {"seed": seed, "workers": workers, "executor": executor, "checkpoint": checkpoint}
    if standing := _parse_game(rules, scores, farkles, rollouts, run):
        _check_qualified(rules, standing.scores[0] <= 0, qualified)
    if not standing:
        advice = _advise_for_points(rules, faces, total, unopened, qualified, farkles)
    elif len(standing.scores) == 2:
        advice = duel_advice.advise_to_win(rules, faces, total, qualified, standing, workers)
    else:
        from simfarkle.farkle.play.rollouts import advise_by_rollouts

        advice = advise_by_rollouts(
            rules, faces, total, qualified, *standing, rollouts=rollouts, **run
        )
    if len(faces) < 6 and not total:
        advice._notes.append(
            "The turn total is taken as 0; give the points already kept as --turn-total."
        )
    elif not can_roll(rules, total, len(faces)):
        roll = f"nobody rolls {dice_count(len(faces))} on a turn total of {total:,}"
        advice._notes.append(f"{_CANNOT_ARISE}: {roll}.")
    return advice


def _advise_for_points(
    rules: Rules, faces: Faces, total: int, unopened: bool, qualified: bool, farkles: Counts | None
) -> Advice:
    solution, notes = _solve(rules, unopened, qualified, farkles, total)
    keeps = solution.table.keeps[solution.table.class_of(faces)]
    moves = ranked([move for keep in keeps for move in _moves(solution, total, keep)])
    verdict = "Farkle: nothing scores, and the turn is over."
    if moves:
        best = moves[0]
        ending = f"bank {best.value:,.0f}"
        if best.action == "roll":
            ending = f"roll {dice_count(len(faces) - len(best.keep) or 6)}"
        elif not best.value:
            ending = "end the turn: hot dice stop it, short of the least bank"
        verdict = f"Keep {dice_text(best.keep)} and {ending}."
        notes += points_caution(rules, _TO_WIN) * (len(moves) > 1 and not unopened)
    return Advice(
        rules=rules,
        title=f"{dice_text(faces)} on a turn total of {total:,}" + (", unopened" * unopened),
        rows=moves,
        columns=[Column("keep"), Column("action"), *_value_columns(moves)],
        headline={"objective": "points"},
        notes=notes,
        verdict=verdict,
    )


def _moves(solution: TurnSolution, total: int, keep: Keep) -> list[dict[str, Any]]:
    solution, total = solution.following(keep.points), total + keep.points
    place = total // solution.table.step, keep.dice_left
    values = {}
    if solution.may_bank[place] or not solution.may_roll[place]:
        values["bank"] = total * solution.may_bank[place]
    if solution.may_roll[place]:
        values["roll"] = solution.roll[place[0], keep.dice_left or 6]
    return [
        {"keep": list(keep.dice), "action": action, "value": float(value)}
        for action, value in values.items()
    ]


def press(
    dice: Count,
    turn_total: Count,
    rules: RulesLike = None,
    *,
    scores: Counts | None = None,
    farkles: Counts | None = None,
    rollouts: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Advice:
    """Whether to take over a bank of `turn_total` that left `dice` dice, or start fresh.

    `scores` are as for `advise`; the last is the banker's, with that bank included.
    """
    rules = Rules.load(rules)
    count, total = parse_count(dice, "dice", 1, 6), _parse_total(rules, turn_total)
    if not rules.press:
        raise SimfarkleError(f"The rules {rules.name!r} have no press. Add it: --set press=true.")
    if count == 6 and not rules.press_hot_dice:
        raise SimfarkleError("Hot dice cannot be pressed. Give 1 to 5 dice, or set press_hot_dice.")
    if total < max(rules.min_bank, 1):
        raise SimfarkleError(f"A turn total of {total:,} cannot have been banked, so not pressed.")
    run = {"seed": seed, "workers": workers, "executor": executor, "checkpoint": checkpoint}
    if standing := _parse_game(rules, scores, farkles, rollouts, run):
        check_offer(rules, standing, count, total)
    if not standing:
        advice = _press_for_points(rules, count, total, farkles)
    elif len(standing.scores) == 2:
        advice = duel_advice.press_to_win(rules, count, total, standing, workers)
    else:
        from simfarkle.farkle.play.rollouts import press_by_rollouts

        advice = press_by_rollouts(rules, count, total, *standing, rollouts=rollouts, **run)
    if not can_offer(rules, total, count):
        advice._notes.append(f"{_CANNOT_ARISE}: no bank of {total:,} leaves {dice_count(count)}.")
    return advice


def _press_for_points(rules: Rules, count: int, total: int, farkles: Counts | None) -> Advice:
    solution, notes = _solve(rules, False, False, farkles, total)
    pressing = float(solution.roll[total // solution.table.step, count])
    moves = ranked(
        [Row(action="press", value=pressing), Row(action="fresh", value=solution.expected)]
    )
    choice = "Press" if moves[0].action == "press" else "Start fresh"
    values = [move.value for move in moves]
    verdict = f"{choice}: it is worth {lead(values):{enough_digits(',.2f', values)}} points more."
    if too_close(values):
        verdict = f"Too close to call: either is worth {pressing:,.2f} points."
    return Advice(
        rules=rules,
        title=f"Press {total:,} with {dice_count(count)}, or start fresh?",
        rows=moves,
        columns=[Column("action"), *_value_columns(moves)],
        headline={"objective": "points"},
        notes=notes + points_caution(rules, _TO_WIN),
        verdict=verdict,
    )


def _parse_total(rules: Rules, turn_total: Count) -> int:
    total, step = parse_count(turn_total, "turn total", 0, limits.POINTS), score_table(rules).step
    if total % step:
        raise SimfarkleError(
            f"A turn total of {total:,} is impossible: these rules score in steps of {step:,}."
        )
    return total


def _parse_game(
    rules: Rules,
    scores: Counts | None,
    farkles: Counts | None,
    rollouts: Count | None,
    run: dict[str, Any],
) -> Standing | None:
    """None without scores. Exact advice needs no options of a simulation, but they are checked."""
    if rollouts is not None:
        parse_count(rollouts, "rollouts", 1, limits.TRIALS)
    if run["seed"] is not None:
        parse_count(run["seed"], "seed", 0, limits.SEED)
    if run["workers"] is not None:
        parse_count(run["workers"], "workers", 1, limits.WORKERS)
    return None if scores is None else parse_standing(rules, scores, farkles)


def _check_qualified(rules: Rules, unopened: bool, qualified: bool) -> None:
    if qualified and not (unopened and rules.opening_counts == "roll"):
        raise SimfarkleError("--qualified is for an unopened player under opening_counts=roll.")


def _solve(
    rules: Rules, unopened: bool, qualified: bool, farkles: Counts | None, total: int
) -> tuple[TurnSolution, list[str]]:
    """The solution for a player's situation, and what a reader should know about it."""
    _check_qualified(rules, unopened, qualified)
    streak, notes = None, []
    if farkles is not None:
        streaks = [parse_streak(rules, n) for n in parse_counts(farkles, "farkles", 0, 1000)]
        streak = streaks[0] if streaks else None
    cost = farkle_cost(rules, streak)
    if cost:
        notes.append(f"With {streak} farkles in a row, values count the next as {-cost:,.2f}.")
    elif has_streak_penalty(rules):
        notes.append("The penalty for a streak of farkles is ignored here.")
    return solve_turn(rules, qualified or not unopened, cost, total), notes
