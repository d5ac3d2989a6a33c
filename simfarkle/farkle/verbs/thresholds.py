"""When to bank and when to press, for the most points."""

import functools

import numpy as np

from simfarkle.core.inputs.parsing import reads_switches
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column
from simfarkle.farkle.model.graph import FREE, UNOPENED
from simfarkle.farkle.model.reachable import least_totals
from simfarkle.farkle.model.standing import Counts
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.turn.points import BestPoints, solve_turn
from simfarkle.farkle.turn.streaks import long_run
from simfarkle.farkle.verbs.charts.turns import draw_thresholds
from simfarkle.farkle.verbs.questions import parse_farkle_cost, parse_stage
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
) -> Result:
    """For each number of dice, the turn totals from which to bank and to press."""
    rules = Rules.load(rules)
    stage, (cost, notes) = (
        parse_stage(rules, unopened, qualified),
        parse_farkle_cost(rules, farkles),
    )
    solution = solve_turn(rules, not unopened, cost)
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
    least = [max(total, rules.opening * qualified) for total in least_totals(rules)]
    remarks = _lower_ranges(solution, stage, least)
    if not unopened:
        remarks += points_caution(rules, "to win, follow the card (simfarkle farkle card)")
    streaks = long_run(rules)
    if streaks:
        notes.append(f"Minding the streak, the best long-run mean is {streaks[0]:,.2f} a turn.")

    def column(key: str) -> Column:
        return Column(key, format=lambda row: threshold_text(row[key], least[row.dice - 1]))

    return Result(
        rules=rules,
        title="When to bank" + (", before opening" if unopened else ""),
        rows=[
            {"dice": dice, "bank_at": bank_at[dice - 1], "press_from": press_from[dice - 1]}
            for dice in range(1, len(bank_at) + 1)
        ],
        columns=[
            Column("dice", "Dice to roll"),
            *(column(key) for key in ("bank_at", "press_from")[: 1 + any(press_from)]),
        ],
        headline={
            "objective": "points",
            "expected": solution.expected,
            "long_run": streaks[0] if streaks else None,
        },
        notes=notes + far_from_the_end(rules) + remarks,
        verdict=f"Best play averages {solution.expected:,.2f} points a turn.",
        chart=functools.partial(draw_thresholds, least, " ".join(remarks)),
    )


def _lower_ranges(solution: BestPoints, stage: int, least: list[float]) -> list[str]:
    """Where banking is the better choice below its threshold, and then stops being so."""
    step, notes = solution.graph.bank_step, []
    chosen = solution.banks() & (solution.forced[: solution.levels] == FREE)
    chosen = chosen[:: solution.graph.period]
    for dice, phase in enumerate(solution.graph.by_dice(stage), 1):
        turns = switches(np.arange(len(chosen)) * step, chosen[:, phase])
        if (text := ranges_text(turns[: len(turns) // 2 * 2], step, least[dice - 1])) != "never":
            notes.append(f"With {dice_count(dice)}, also bank at these totals: {text}.")
    return notes
