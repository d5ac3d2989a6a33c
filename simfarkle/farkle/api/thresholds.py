"""When to bank and when to press, for the most points."""

import functools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from simfarkle.core.arrays import Bools
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, reads_switches
from simfarkle.core.report.phrases import number_word
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.api import weighted_charts
from simfarkle.farkle.api.charts import draw_thresholds
from simfarkle.farkle.api.questions import (
    farkle_cost_and_note,
    hand_columns,
    hand_of,
    hand_rows,
    long_run_of,
    notes_on_need,
    parse_need,
    parse_own_streak,
    parse_stage,
    with_loadouts,
)
from simfarkle.farkle.keys import has_streak_penalty
from simfarkle.farkle.model.graph import FREE, NEVER, UNOPENED
from simfarkle.farkle.model.loadouts import LoadoutsLike, first_pool, parse_loadouts
from simfarkle.farkle.model.pools import FAIR
from simfarkle.farkle.model.position import last_total, least_totals, within_the_game
from simfarkle.farkle.model.state import Counts
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.turn.points import BestPoints, solve_thresholds
from simfarkle.farkle.wording import (
    bank_limits,
    dice_count,
    points_caution,
    ranges_text,
    switches,
    threshold_text,
)


@reads_switches
def thresholds(
    rules: RulesLike = None,
    *,
    unopened: bool = False,
    qualified: bool = False,
    farkles: Counts | None = None,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
    cap: Count | None = None,
) -> Result:
    """For each number of dice, the turn totals from which to bank and to press.

    With a `loadout`, there is a row for each `hand` of its dice. `cap` is the points still needed.
    """
    rules = Rules.load(rules)
    need, streak = parse_need(rules, cap), parse_own_streak(rules, farkles)
    pool = first_pool(loadouts := parse_loadouts(rules, loadout, catalogue))
    stage, last = parse_stage(rules, unopened, qualified), last_total(rules, unopened)
    presses = not unopened or (rules.press_unopened is True and not qualified)
    cost, notes = farkle_cost_and_note(rules, streak, pool)
    solution = followed = solve_thresholds(rules, not unopened, cost, pool, need)
    notes += _limits_on_banking(rules, stage, last)
    if streaks := long_run_of(rules, pool):
        if streak is None:
            cost = streaks[1][0]
            followed = solve_thresholds(rules, not unopened, cost, pool, need)
            notes.append("The table is for no farkles in a row; for more, give --farkles.")
        notes.append(f"Minding the streak, the best long-run mean is {streaks[0]:,.2f} a turn.")

    # Programs get the thresholds of a turn alone, and people those of a turn in a game.
    graph = solution.graph
    rows, shown = hand_rows(graph, loadouts), hand_rows(graph, loadouts)
    end = min(need, last) if need and rules.exact_target else last
    for table, solved, stop in ((rows, solution, NEVER), (shown, followed, end)):
        bank_at = within_the_game(graph, stage, solved.bank_at(stage), stop)
        for row, bank, press in zip(table, bank_at, solved.press_from(stage), strict=True):
            row.update(bank_at=bank, press_from=press if presses and (press or 0) < stop else None)
    least = [max(total, rules.opening * qualified) for total in least_totals(rules, pool)]
    banks = followed.banks() & (followed.forced[: followed.levels] == FREE)
    banks[followed.room :] = True  # a total that lands ends no range
    remarks = _lower_ranges("bank", followed, banks[:, graph.by_dice(stage)], shown, least, end)
    if presses:
        remarks += _lower_ranges("press", followed, followed.presses(stage), shown, least, end)
    if (
        last == NEVER
        and not rules.rounds
        and any((row.bank_at or 0) > rules.target for row in shown)
    ):
        notes.append(f"Once a bank would bring you to {rules.target:,}, the scores decide instead.")
    cells = {hand_of(row): (row, total) for row, total in zip(shown, least, strict=True)}
    if pool:
        rows, shown = (
            [row for row, total in zip(table, least, strict=True) if total < math.inf]
            for table in (rows, shown)
        )
        notes = notes if remarks else [*_whichever_dice(shown), *notes]
    if not unopened:
        remedy = "use solve" if pool else "follow the card (simfarkle farkle card)"
        remarks += points_caution(rules, f"to win, {remedy}")

    def column(key: str) -> Column:
        def text(row: Row) -> str:
            cell, lowest = cells[hand_of(row)]
            return threshold_text(cell[key], lowest)

        return Column(key, format=text)

    chart = functools.partial(draw_thresholds, shown, least, " ".join(remarks))
    if pool:
        fair = solve_thresholds(rules, not unopened, cost, FAIR, need)
        fair_at = within_the_game(fair.graph, stage, fair.bank_at(stage), end)
        chart = functools.partial(weighted_charts.draw_thresholds, shown, fair_at)
    pressed = any(row.press_from for row in shown)
    before = ", before penalties" if has_streak_penalty(rules) and streak is None else ""
    result = Result(
        rules=rules,
        title="When to bank" + (", before opening" if unopened else ""),
        rows=rows,
        columns=[
            *hand_columns(graph, "Dice to roll"),
            *(column(key) for key in ("bank_at", "press_from")[: 1 + pressed]),
        ],
        headline={
            "objective": "points",
            "expected": solution.expected,
            "long_run": streaks[0] if streaks else None,
        }
        | ({"cap": need} if need else {}),
        notes=notes + notes_on_need(rules, need) + remarks,
        verdict=f"Best play averages {solution.expected:,.2f} points a turn{before}.",
        chart=chart,
    )
    return with_loadouts(result, loadouts)


def _limits_on_banking(rules: Rules, stage: int, last: int) -> Iterator[str]:
    if limits := bank_limits(rules):
        yield f"You may bank only {limits}."
    if stage == UNOPENED and rules.opening_counts == "roll":
        yield f"Banking needs a keep of {rules.opening:,} first; after one, use --qualified."
    if rules.hot_dice == "off":
        yield f"Hot dice end the turn, so {number_word(rules.dice)} dice leave no choice."
    elif rules.hot_dice_from:
        yield f"Below {rules.hot_dice_from:,}, hot dice end the turn."
    if last < NEVER and not rules.exact_target:
        yield f"Always take a bank that brings your score to {rules.target:,}: it wins."


def _whichever_dice(rows: Sequence[Row]) -> list[str]:
    """What a player can remember, so as to need the table only in between."""
    notes = []
    for dice in sorted({row.dice for row in rows}):
        totals = [row.bank_at or math.inf for row in rows if row.dice == dice]
        if min(totals) < max(totals):
            always = f", and from {max(totals):,} always bank" * (max(totals) < math.inf)
            notes.append(f"  With any {dice_count(dice)}: below {min(totals):,} roll{always}.")
    return ["Whichever dice are left:", *notes] if notes else []


def _lower_ranges(
    verb: str,
    solution: BestPoints,
    pays: Bools,
    rows: Sequence[Row],
    least: Sequence[float],
    end: int,
) -> list[str]:
    """Where a move `pays`, by `[level, hand]`, below its threshold, and then stops paying."""
    step, notes = solution.graph.bank_step, []
    for row, lowest, by_total in zip(rows, least, pays[:: solution.graph.period].T, strict=True):
        turns = switches(np.arange(len(by_total)) * step, by_total)
        ranges = zip(turns[::2], turns[1::2], strict=False)
        turns = [total for low, stop in ranges if low < end for total in (low, stop)]
        if (text := ranges_text(turns, step, lowest)) != "never":
            dice = row.get("hand") or dice_count(row.dice)
            notes.append(f"With {dice}, also {verb} at these totals: {text}.")
    return notes
