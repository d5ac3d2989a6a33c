"""The numbers behind the heat map: the mover's chance at every pair of scores."""

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.model.standing import Standing
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.wins.value_function import ESTIMATE
from simfarkle.farkle.wins.values import fresh_chances

_MOST_SHOWN = 10
"""Scores along each side of the table for people."""


def check_grid(players: int, method: str, by_lead: bool) -> None:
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
        title=title + f", in seat {standing.place + 1}" * rules.equal_turns,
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
