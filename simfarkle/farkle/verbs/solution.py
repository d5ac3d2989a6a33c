"""Perfect two-player play: the chance of winning, and when to bank and to press for it."""

import functools

import numpy as np

from simfarkle.core.arrays import Bools, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, reads_switches
from simfarkle.core.report.digits import chance_digits
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.options import resolve_workers
from simfarkle.farkle.model.game import House, house_of, is_opened, room_at
from simfarkle.farkle.model.graph import BANK, FREE, NO_OFFER, ROLL, may_bank, turn_graph
from simfarkle.farkle.model.reachable import least_totals
from simfarkle.farkle.model.standing import Counts, Standing, parse_standing, why_not_banked
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.turn.keep_tree import TIE
from simfarkle.farkle.verbs.charts import wins as charts
from simfarkle.farkle.verbs.questions import notes_on_game, standing_text
from simfarkle.farkle.wins.grid import seat_at, turn_number
from simfarkle.farkle.wins.values import best_turn, best_values, fresh_chances
from simfarkle.farkle.wording import bank_limits, ranges_text, switches

_LEADS = 20
"""About how many of the mover's scores `by_lead` shows."""


@reads_switches
def solve(
    rules: RulesLike = None,
    *,
    scores: Counts | None = None,
    farkles: Counts | None = None,
    seat: Count | None = None,
    by_lead: bool = False,
    workers: Count | None = None,
) -> Result:
    """The mover's chance of winning on a fresh turn, when both players play perfectly.

    The rows give the turn totals at which to bank and to press at these `scores` (the mover's,
    then the other's). With `by_lead` they give them for a range of the mover's scores instead,
    against the other's score, or against half the target if there are no `scores`.
    """
    rules = Rules.load(rules)
    standing = parse_standing(rules, (0, 0) if scores is None else scores, farkles, seat, False)
    if len(standing.scores) != 2:
        raise SimfarkleError(
            f"Only two players can be solved, not {len(standing.scores)}. "
            "For more, advise and press estimate the chances by rollouts."
        )
    grid, values = best_values(rules, resolve_workers(workers))
    graph, house, mover = turn_graph(rules), grid.house, seat_at(grid, *standing)
    win = float(values.wins[turn_number(grid, mover)])
    if mover.last and mover.other - mover.score > grid.deficits and not rules.instant_win:
        win = 0.0

    who = "The first player" if standing == ((0, 0), (0, 0), 0) else "The player to move"
    verdict = f"{who} wins {win:{chance_digits('.4%', win)}} of games when both play perfectly."
    least, step = least_totals(rules), graph.bank_step
    notes = notes_on_game(rules, standing)
    if limits := bank_limits(rules):
        notes.append(f"You may bank only {limits}.")
    if rules.exact_target:
        notes.append("Besides these, a total that lands on the target is always banked.")
    if by_lead:
        against = house.target // 2 * house.unit if scores is None else standing.scores[1]
        rows = _by_lead(rules, house, against, standing)
        title = f"Perfect play against a score of {against:,}"
        title += f", in seat {standing.place + 1}" * rules.equal_turns
        columns = [Column("score", format=","), Column("lead", format="+,")]
        chart = functools.partial(charts.draw_thresholds_by_lead, step, least)
    else:
        rows, columns = _thresholds(rules, standing), []
        title = f"Perfect play at {standing_text(rules, standing)}"
        chances = fresh_chances(rules, standing.farkles, standing.place)
        chart = functools.partial(charts.draw_wins, *chances, house.unit, standing)
        if not is_opened(mover.score):
            notes += _before_opening(rules)
            least = [
                max(total, rules.opening * (rules.opening_counts == "roll")) for total in least
            ]

    def column(key: str, heading: str) -> Column:
        return Column(key, heading, lambda row: ranges_text(row[key], step, least[row.dice - 1]))

    columns += [Column("dice", "Dice to roll"), column("bank_switches", "Bank")]
    if any(row.press_switches for row in rows):
        columns.append(column("press_switches", "Press"))
    if any(len(row.bank_switches) > 1 for row in rows):
        notes.append("Banking does not stay best as the total grows: outside its ranges, roll.")
    return Result(
        rules=rules,
        title=title,
        rows=rows,
        columns=columns,
        headline={"objective": "win", "win": win},
        notes=notes,
        verdict=verdict,
        chart=chart,
    )


def _before_opening(rules: Rules) -> list[str]:
    where = "one keep" if rules.opening_counts == "roll" else "the turn"
    needs = f", and needs {rules.opening:,} in {where} to bank" * bool(rules.opening)
    note = f"These rows are for a player who has yet to open{needs}."
    return [note, "For later turns, give --scores or --by-lead."] * bool(needs or rules.press)


def _thresholds(rules: Rules, standing: Standing) -> list[Row]:
    """For each number of dice: the least total worth banking, the next that is worth rolling on
    from after all, and the least worth pressing. More points can be worse, so the switches
    list every change."""
    mine, theirs = standing.scores
    highest = max(rules.target, theirs) - min(mine, 0) + max(rules.min_bank, rules.opening)
    graph = turn_graph(rules)
    lowest = max(theirs - mine - 2 * rules.target, 0) // graph.step
    turn = best_turn(rules, standing, lowest * graph.step, highest)
    room = room_at(house_of(rules, 2), mine // graph.step)
    levels = np.arange(lowest, min(highest // graph.step + 1, room))
    levels = levels[levels % graph.period == 0]
    totals, stage = levels * graph.step, graph.stage(is_opened(mine), qualified=True)
    banked = np.array([not why_not_banked(rules, theirs, total) for total in totals.tolist()])
    first_stage, rows = graph.stage(is_opened(mine)), []
    fresh = 0 if lowest else turn.roll[0, graph.phase(graph.dice, first_stage)]
    may_press = rules.press_unopened or is_opened(min(mine, theirs))
    for dice, phase in enumerate(graph.by_dice(stage), 1):
        forced, bank, roll = (
            each[levels - lowest, phase] for each in (turn.forced, turn.end, turn.roll)
        )
        # Where the game is as good as lost, banking ties with rolling but is no advice.
        banks = np.where(forced == FREE, (bank + TIE > roll) & (bank > 0), forced == BANK)
        again = np.isin(forced, (FREE, ROLL)) & (roll > bank + TIE)
        offering = graph.phases[graph.phase(dice)]
        pressing = turn.roll[levels - lowest, graph.phase(dice, first_stage)]
        pays = (pressing > fresh + TIE) & (levels >= offering["bank_from"]) & may_press
        pays &= offering["offer"] != NO_OFFER
        bank_from = _first(totals, banks)
        rows.append(
            Row(
                dice=dice,
                bank_from=bank_from,
                roll_again_from=bank_from and _first(totals, again & (totals > bank_from)),
                press_from=_first(totals, pays),
                bank_switches=switches(totals, banks),
                press_switches=_offers(totals, pays, banked & may_bank(offering, levels)),
            )
        )
    return rows


def _offers(totals: Ints, pays: Bools, possible: Bools) -> list[int]:
    """Totals that cannot be on offer neither start a range nor end one."""
    return switches(totals[possible], pays[possible])


def _first(totals: Ints, holds: Bools) -> int | None:
    return int(totals[holds.argmax()]) if holds.any() else None


def _by_lead(rules: Rules, house: House, against: int, standing: Standing) -> list[Row]:
    period = turn_graph(rules).period
    stride = max(house.target // _LEADS // period, 1) * period
    scores = [score * house.unit for score in range(stride, house.target, stride)] or [0]
    return [
        Row(score=score, lead=score - against, **row)
        for score in scores
        for row in _thresholds(rules, standing._replace(scores=(score, against)))
    ]
