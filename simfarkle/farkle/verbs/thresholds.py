"""When to bank and when to press, for the most points."""

import contextlib
import functools
import math
from collections.abc import Sequence

import numpy as np

from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, reads_switches
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.model.graph import FREE, UNOPENED
from simfarkle.farkle.model.loadouts import LoadoutsLike, first_pool, parse_loadouts
from simfarkle.farkle.model.reachable import least_totals
from simfarkle.farkle.model.standing import Counts
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.turn.points import BestPoints, solve_thresholds, solve_turn
from simfarkle.farkle.turn.reach import EndlessTurnError
from simfarkle.farkle.turn.streaks import long_run
from simfarkle.farkle.verbs.charts import hands
from simfarkle.farkle.verbs.charts.turns import draw_thresholds
from simfarkle.farkle.verbs.hands import hand_columns, hand_rows, with_loadouts
from simfarkle.farkle.verbs.questions import cap_note, parse_cap, parse_farkle_cost, parse_stage
from simfarkle.farkle.wording import (
    bank_limits,
    dice_count,
    far_from_the_end,
    number_word,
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

    With a `loadout`, there is a row for each `hand` of its dice. A turn counts for at most `cap`.
    """
    rules, most = Rules.load(rules), parse_cap(cap)
    pool = first_pool(loadouts := parse_loadouts(rules, loadout, catalogue))
    stage, (cost, notes) = (
        parse_stage(rules, unopened, qualified),
        parse_farkle_cost(rules, farkles, pool),
    )
    solution = solve_thresholds(rules, not unopened, cost, pool, most)
    bank_at = solution.bank_at(stage)
    presses = not unopened or (rules.press_unopened and not qualified)
    press_from = solution.press_from(stage) if presses else [None] * len(bank_at)
    if limits := bank_limits(rules):
        notes.append(f"You may bank only {limits}.")
    if stage == UNOPENED and rules.opening_counts == "roll":
        notes.append(
            f"Banking needs a keep of {rules.opening:,} first; after one, use --qualified."
        )
    if rules.hot_dice == "off":
        notes.append(f"Hot dice end the turn, so {number_word(rules.dice)} dice leave no choice.")
    elif rules.hot_dice_from:
        notes.append(f"Below {rules.hot_dice_from:,}, hot dice end the turn.")
    least = [max(total, rules.opening * qualified) for total in least_totals(rules, pool)]
    rows = hand_rows(solution.graph, loadouts)
    for row, *found in zip(rows, bank_at, press_from, strict=True):
        row["bank_at"], row["press_from"] = found
    remarks = _lower_ranges(solution, stage, rows, least)
    lowest = {(row.dice, row.get("hand")): total for row, total in zip(rows, least, strict=True)}
    if pool:
        rows = [row for row, total in zip(rows, least, strict=True) if total < math.inf]
        notes = [*_whichever_dice(rows) * (not remarks), *notes]
    if not unopened:
        remedy = "use solve" if pool else "follow the card (simfarkle farkle card)"
        remarks += points_caution(rules, f"to win, {remedy}")
    streaks = None
    with contextlib.suppress(EndlessTurnError):  # only a cap lets such dice come this far
        streaks = long_run(rules, pool)
    if streaks:
        notes.append(f"Minding the streak, the best long-run mean is {streaks[0]:,.2f} a turn.")

    def column(key: str) -> Column:
        return Column(
            key, format=lambda row: threshold_text(row[key], lowest[row.dice, row.get("hand")])
        )

    chart = functools.partial(draw_thresholds, least, " ".join(remarks))
    if pool:
        fair = solve_turn(rules, not unopened, cost, cap=most).bank_at(stage)
        chart = functools.partial(hands.draw_thresholds, fair)
    result = Result(
        rules=rules,
        title="When to bank" + (", before opening" if unopened else ""),
        rows=rows,
        columns=[
            *hand_columns(solution.graph, "Dice to roll"),
            *(column(key) for key in ("bank_at", "press_from")[: 1 + any(press_from)]),
        ],
        headline={
            "objective": "points",
            "expected": solution.expected,
            "long_run": streaks[0] if streaks else None,
        }
        | ({"cap": most} if most else {}),
        notes=notes + cap_note(most) + far_from_the_end(rules) + remarks,
        verdict=f"Best play averages {solution.expected:,.2f} points a turn.",
        chart=chart,
    )
    return with_loadouts(result, loadouts)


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
    solution: BestPoints, stage: int, rows: Sequence[Row], least: list[float]
) -> list[str]:
    """Where banking is the better choice below its threshold, and then stops being so."""
    step, notes = solution.graph.bank_step, []
    chosen = solution.banks() & (solution.forced[: solution.levels] == FREE)
    chosen = chosen[:: solution.graph.period]
    for row, lowest, phase in zip(rows, least, solution.graph.by_dice(stage), strict=True):
        turns = switches(np.arange(len(chosen)) * step, chosen[:, phase])
        if (text := ranges_text(turns[: len(turns) // 2 * 2], step, lowest)) != "never":
            dice = row.get("hand") or dice_count(row.dice)
            notes.append(f"With {dice}, also bank at these totals: {text}.")
    return notes
