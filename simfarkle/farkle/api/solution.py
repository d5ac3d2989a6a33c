"""Playing to win: everybody's chance, and when to bank and to press."""

import copy
import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Bools, Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, parse_count, reads_switches
from simfarkle.core.report.phrases import chance_digits
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import resolve_workers
from simfarkle.farkle.api import charts
from simfarkle.farkle.api.questions import (
    alone_objective,
    hand_columns,
    hand_of,
    hand_rows,
    notes_on_game,
    place_text,
    standing_text,
    with_loadouts,
)
from simfarkle.farkle.model.graph import BANK, FREE, NO_OFFER, ROLL, may_bank, turn_graph
from simfarkle.farkle.model.loadouts import (
    Loadout,
    LoadoutsLike,
    first_pool,
    parse_loadouts,
    pools_of,
)
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.model.position import least_totals
from simfarkle.farkle.model.state import (
    Counts,
    House,
    Standing,
    house_of,
    is_opened,
    open_to_press,
    parse_standing,
    room_at,
    state_of,
    why_not_banked,
)
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.turn.keep_tree import TIE
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.alone import Alone
from simfarkle.farkle.value.methods import parse_method, value_function, value_function_at
from simfarkle.farkle.value.two.values import fresh_chances
from simfarkle.farkle.value.value_function import ESTIMATE, EXACT, ValueFunction
from simfarkle.farkle.wording import bank_limits, ranges_text, switches

_MOST_SHOWN = 10
"""Scores along each side of the table for people."""

_LEADS = 20
"""About how many of the mover's scores `by_lead` shows."""


def check_grid(rules: Rules, players: int, method: str, by_lead: bool) -> None:
    if rules.rounds:
        raise SimfarkleError("--grid is for a game to a target. Under rounds, try --by-lead.")
    if by_lead:
        raise SimfarkleError("--grid and --by-lead are two tables. Ask for one at a time.")
    if players != 2:
        raise SimfarkleError(f"--grid is for two players, not {players}. Leave it out.")
    if method == ESTIMATE:
        raise SimfarkleError("--grid gives the exact chances. Leave out --method estimate.")


def grid_result(
    rules: Rules, standing: Standing, solved: Result, pools: tuple[Pool, ...] = ()
) -> Result:
    """`solved`, with a row for each pair of scores short of the target in place of its own."""
    every, wins = fresh_chances(rules, standing.farkles, standing.place, pools)
    scores, chances = every.tolist(), wins.tolist()
    stride = -(-len(scores) // _MOST_SHOWN)
    shown = range(scores.index(0) % stride, len(scores), stride)
    title = "The mover's chance of winning, at the start of a fresh turn"
    if any(standing.farkles):
        title += f", with {standing.farkles[0]} and {standing.farkles[1]} farkles in a row"
    notes = ["The chances are exact, if both players play perfectly from here on."]
    if stride > 1:
        notes.append(f"--format csv gives all {len(scores) ** 2:,} pairs of scores.")
    return Result(
        rules=rules,
        title=title + place_text(rules, standing),
        rows=[
            Row(score=score, rival_score=rival, win=win)
            for score, row in zip(scores, chances, strict=True)
            for rival, win in zip(scores, row, strict=True)
        ],
        shown=[
            Row({str(rival): chances[own][rival] for rival in shown}, score=scores[own])
            for own in shown
        ],
        columns=[
            Column("score", "Mover \\ rival", ","),
            *(Column(str(rival), f"{scores[rival]:,}", ".1%") for rival in shown),
        ],
        headline=solved._headline,
        notes=notes,
        verdict=solved.verdict,
        chart=solved._chart,
    )


@reads_switches
def solve(
    rules: RulesLike = None,
    *,
    scores: Counts | None = None,
    farkles: Counts | None = None,
    players: Count | None = None,
    seat: Count | None = None,
    round: Count | None = None,
    method: str = "auto",
    by_lead: bool = False,
    grid: bool = False,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
    workers: Count | None = None,
) -> Result:
    """Everybody's chance of winning as the mover starts a fresh turn, when all play to win.

    The rows give the turn totals at which to bank and to press at these `scores` (in turn order,
    from the mover), or at the start of a game for so many `players`. With `by_lead` they give them
    for a range of the mover's scores instead, against the others' scores, or against half the
    target if there are no `scores`. `method` is "exact", "estimate", or exact where that is quick.
    With `grid`, the rows give the mover's chance at every pair of scores, for two players.
    `loadout` is both players' dice, or a list of the mover's and the other's.

    Under `rounds`, the game stands at this `round` and `seat`. One player plays alone, for the
    fewest `turns`; or under `rounds`, for the most points, of which `expected` are still to come.
    """
    rules, method = Rules.load(rules), parse_method(method)
    count = 2 if players is None else parse_count(players, "players", 1, limits.DICE_PLAYERS)
    standing = parse_standing(
        rules, (0,) * count if scores is None else scores, farkles, seat, False, round, fewest=1
    )
    if players is not None and len(standing.scores) != count:
        raise SimfarkleError(f"{count} players need {count} scores, not {len(standing.scores)}.")
    count = len(standing.scores)
    if grid:
        check_grid(rules, count, method, by_lead)
    if by_lead and count == 1:
        raise SimfarkleError("One player has no lead. Leave out --by-lead, and give --scores N.")
    loadouts = parse_loadouts(rules, loadout, catalogue, count)
    pools, highest = pools_of(loadouts), _highest(rules, standing)
    state = state_of(rules, standing)
    values = value_function_at(rules, state, highest, method, resolve_workers(workers), pools)
    if isinstance(values, Alone):
        return _alone_result(rules, standing, values)
    graph, house = turn_graph(rules, pool=first_pool(loadouts)), values.house
    wins, accuracy = values.wins(state), values.accuracy

    starts = (
        not any(standing.scores + standing.farkles) and not standing.place and standing.round < 2
    )
    perfect, estimated = count == 2 and accuracy.method == EXACT, accuracy.method == ESTIMATE
    spec = chance_digits(".1%" if estimated else ".4%", wins[0])
    verdict = "The first player" if starts else "The player to move"
    verdict += f" wins {'about ' * estimated}{wins[0]:{spec}} of games when "
    verdict += "both play perfectly." if perfect else "everybody plays to win."
    play = "Perfect play" if perfect else "Playing to win"
    least, step = least_totals(rules, graph.pool), graph.bank_step
    notes = notes_on_game(rules, standing, accuracy)
    if count > 2:
        notes.insert(0, f"Chances in turn order: {', '.join(format(win, spec) for win in wins)}.")
    if starts and len({*pools}) > 1 and not rules.equal_turns:
        second = value_function(rules, count, method, pools=pools[::-1]).wins(state)[1]
        notes.append(f"Going second, the same dice win {second:{chance_digits(spec, second)}}.")
    if only := bank_limits(rules):
        notes.append(f"You may bank only {only}.")
    if rules.exact_target:
        notes.append("Besides these, a total that lands on the target is always banked.")
    if by_lead:
        against = standing.scores[1:]
        if scores is None:
            against = (_score_range(rules, house, standing) // 2 * house.unit,) * (count - 1)
        rows = _by_lead(rules, house, standing._replace(scores=(0, *against)), method, loadouts)
        title = f"{play} against {'a score' if count == 2 else 'a best score'} of {max(against):,}"
        title += place_text(rules, standing)
        columns = [Column("score", format=","), Column("lead", format="+,")]
        chart = functools.partial(charts.draw_thresholds_by_lead, step, least)
        if graph.pool:
            chart = functools.partial(_draw_best_hands, step, hand_rows(graph, loadouts), least)
    else:
        rows, columns = _thresholds(rules, standing, values, loadouts), []
        title = f"{play} at {standing_text(rules, standing)}"
        chart = functools.partial(charts.draw_chances, standing, accuracy.error, spec)
        if perfect and not rules.rounds:
            chances = fresh_chances(rules, standing.farkles, standing.place, pools)
            chart = functools.partial(charts.draw_wins, *chances, house.unit, standing)
        if not is_opened(standing.scores[0]):
            notes += _before_opening(rules)
            least = [
                max(total, rules.opening * (rules.opening_counts == "roll")) for total in least
            ]

    lowest = dict(zip(map(hand_of, hand_rows(graph, loadouts)), least, strict=True))
    if graph.pool:
        rows = [row for row in rows if lowest[hand_of(row)] < math.inf]

    def column(key: str, heading: str) -> Column:
        return Column(key, heading, lambda row: ranges_text(row[key], step, lowest[hand_of(row)]))

    columns += [*hand_columns(graph, "Dice to roll"), column("bank_switches", "Bank")]
    if any(row.press_switches for row in rows):
        columns.append(column("press_switches", "Press"))
    if any(len(row.bank_switches) > 1 for row in rows):
        notes.append("Banking does not stay best as the total grows: outside its ranges, roll.")
    solved = Result(
        rules=rules,
        title=title,
        rows=rows,
        columns=columns,
        headline={
            "objective": "win",
            "win": wins[0],
            "wins": wins,
            "method": accuracy.method,
            "se": accuracy.error,
            "unsettled": accuracy.unsettled,
        },
        notes=notes,
        verdict=verdict,
        chart=chart,
    )
    return with_loadouts(grid_result(rules, standing, solved, pools) if grid else solved, loadouts)


def _alone_result(rules: Rules, standing: Standing, alone: Alone) -> Result:
    (score,), state = standing.scores, state_of(rules, standing)
    figure = alone.figure(alone.wins(state)[0], state)
    rows = _thresholds(rules, standing, alone, ())
    least, step = least_totals(rules), alone.graph.bank_step
    headline: dict[str, float] = {"turns": figure}
    turns = f"{figure:,.2f} {'more ' * bool(score)}turns"
    verdict = f"Best play takes {turns} on average to reach {rules.target:,}."
    if rules.rounds:
        headline = {"expected": figure}
        verdict = f"Best play ends on {score + figure:,.2f} points on average."
    bank = Column(
        "bank_switches",
        "Bank",
        lambda row: ranges_text(row.bank_switches, step, least[row.dice - 1]),
    )
    notes = [f"You may bank only {only}."] if (only := bank_limits(rules)) else []
    if not is_opened(score) and rules.opening:
        notes.append(f"{_before_opening(rules)[0]} For later turns, give --scores.")
    return Result(
        rules=rules,
        title=f"Best play alone, at {standing_text(rules, standing)}",
        rows=rows,
        columns=[Column("dice", "Dice to roll"), bank],
        headline={"objective": alone_objective(rules)[0], **headline, "method": EXACT, "se": 0.0},
        notes=["The figures are exact.", *notes],
        verdict=verdict,
        chart=functools.partial(charts.draw_alone, least),
    )


def _draw_best_hands(
    step: int, hands: Sequence[Row], least: Sequence[float], result: Result, ax: Any
) -> None:
    """The chart has a line for each number of dice, so it shows the first hand of each."""
    firsts: dict[int, int] = {}
    for place, hand in sorted(enumerate(hands), key=lambda each: least[each[0]] == math.inf):
        firsts.setdefault(hand.dice, place)
    found, shown = {(row.score, row.hand): row for row in result.rows}, copy.copy(result)
    places = [firsts[dice] for dice in sorted(firsts)]
    never = Row(bank_switches=[], press_switches=[])
    shown.rows = [
        found.get((score, hands[place].hand), Row(hands[place], lead=lead, **never))
        for score, lead in {row.score: row.lead for row in result.rows}.items()
        for place in places
    ]
    shown._title += ", with the dice left that most often show a 1 or a 5"
    charts.draw_thresholds_by_lead(step, [least[place] for place in places], shown, ax)


def _before_opening(rules: Rules) -> list[str]:
    where = "one keep" if rules.opening_counts == "roll" else "the turn"
    needs = f", and needs {rules.opening:,} in {where} to bank" * bool(rules.opening)
    note = f"These rows are for a player who has yet to open{needs}."
    return [note, "For later turns, give --scores or --by-lead."] * bool(needs or rules.press)


def _highest(rules: Rules, standing: Standing) -> int:
    """The last turn total that the rows cover."""
    mine, *others = standing.scores
    best = max(standing.scores)
    highest = max(rules.target, best) - min(mine, 0)
    if len(others) > 1 or rules.rounds:  # further up would take long, and never be needed
        needed = (best - mine) * bool(best >= rules.target or rules.rounds)
        far = needed + reach(rules, 1e-4) * turn_graph(rules).step
        highest = far if rules.rounds else min(highest, far)
    return highest + max(rules.min_bank, rules.opening)


def _thresholds(
    rules: Rules, standing: Standing, values: ValueFunction, loadouts: Sequence[Loadout]
) -> list[Row]:
    """For each hand of dice: the least total worth banking, the next that is worth rolling on
    from after all, and the least worth pressing. More points can be worse, so the switches
    list every change."""
    (mine, *others), highest = standing.scores, _highest(rules, standing)
    graph = turn_graph(rules, pool=first_pool(loadouts))
    house = house_of(rules, len(standing.scores))
    lowest = max(max(standing.scores) - mine - 2 * house.points, 0) // graph.step
    turn = values.turn(state_of(rules, standing), lowest * graph.step, highest)
    room = room_at(house, mine // graph.step)
    levels = np.arange(lowest, min(highest // graph.step + 1, room))
    levels = levels[levels % graph.period == 0]
    totals, stage = levels * graph.step, graph.stage(is_opened(mine), qualified=True)
    banked = np.array(
        [not why_not_banked(rules, standing.scores[-1], n) for n in totals.tolist()], bool
    )
    first_stage, rows = graph.stage(is_opened(mine)), []
    fresh = 0 if lowest else turn.roll[0, graph.phase(graph.dice, first_stage)]
    may_press = bool(others and open_to_press(house, mine, is_opened(min(others))))
    stages = graph.by_dice(stage), graph.by_dice(), graph.by_dice(first_stage)
    for hand, phase, offered, pressed in zip(hand_rows(graph, loadouts), *stages, strict=True):
        forced, bank, roll = (
            each[levels - lowest, phase] for each in (turn.forced, turn.end, turn.roll)
        )
        # Where the game is as good as lost, banking ties with rolling but is no advice.
        banks = np.where(forced == FREE, (bank + TIE > roll) & (bank > 0), forced == BANK)
        again = np.isin(forced, (FREE, ROLL)) & (roll > bank + TIE)
        offering = graph.phases[offered]
        pressing = turn.roll[levels - lowest, pressed]
        pays = (pressing > fresh + TIE) & (levels >= offering["bank_from"]) & may_press
        pays &= offering["offer"] != NO_OFFER
        bank_from = _first(totals, banks)
        rows.append(
            Row(
                hand,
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


def _score_range(rules: Rules, house: House, standing: Standing) -> int:
    """In units. In a game of rounds, it is twice what the rivals have, or might by now."""
    if not rules.rounds:
        return house.target
    usual = max(standing.round - 1, 2) * solve_turn(rules).expected
    return 2 * int(max(usual, *standing.scores[1:]) // house.unit)


def _by_lead(
    rules: Rules, house: House, standing: Standing, method: str, loadouts: Sequence[Loadout]
) -> list[Row]:
    period = turn_graph(rules).period
    stop = _score_range(rules, house, standing)
    stride = max(stop // _LEADS // period, 1) * period
    scores = [score * house.unit for score in range(stride, stop, stride)] or [0]
    others, rows = standing.scores[1:], []
    for score in scores:
        there = standing._replace(scores=(score, *others))
        state, highest = state_of(rules, there), _highest(rules, there)
        values = value_function_at(rules, state, highest, method, pools=pools_of(loadouts))
        found = _thresholds(rules, there, values, loadouts)
        rows += [Row(score=score, lead=score - max(others), **row) for row in found]
    return rows
