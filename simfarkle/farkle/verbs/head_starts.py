"""Games that start from given scores: the checks, and who goes on to win."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from simfarkle.core.games.tournaments import unfinished_note
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report import charts
from simfarkle.core.report.digits import chance_digits
from simfarkle.core.report.estimates import Z95
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.model.standing import Counts, Standing, parse_standing
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.verbs.questions import standing_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def parse_start(
    rules: Rules, players: int, scores: Counts | None, seat: Count | None, shuffle: bool
) -> Standing | None:
    if scores is None:
        if seat is not None:
            raise SimfarkleError("--seat goes with --scores. Without them, the starter rotates.")
        return None
    if shuffle:
        raise SimfarkleError("With --scores, the first policy moves first. Leave out --shuffle.")
    standing = parse_standing(rules, scores, None, seat)
    if len(standing.scores) != players:
        raise SimfarkleError(
            f"Give a score for each policy: {players}, not {len(standing.scores)}."
        )
    return standing


def start_text(rules: Rules, standing: Standing) -> str:
    return f"from {standing_text(rules, standing)}"


def start_note(mover: str) -> str:
    return f"{mover} always moves first, with nothing to press. Turns are counted from there."


def start_arguments(standing: Standing | None) -> dict[str, Any]:
    return {"scores": list(standing.scores), "seat": standing.place + 1} if standing else {}


def head_start_result(level: Result, standing: Standing) -> Result:
    """A tournament's figures. Nobody is called best, since the start is not level."""
    rules, mover = level.rules, level.rows[0]
    spec = chance_digits(chance_digits(".2%", mover.win_share), Z95 * mover.se)
    notes = [start_note(mover.policy), f"The rest of a game lasts {level.turns:,.1f} turns."]
    if level.unfinished:
        notes.append(unfinished_note(level.unfinished))
    start = start_text(rules, standing)
    share = f"{mover.win_share:{spec}} ± {Z95 * mover.se:{spec}}"
    verdict = f"Moving first {start}, {mover.policy} wins {share} of the games."
    return Result(
        rules=rules,
        title=f"Tournament of {level.games:,} games {start} (seed {level.seed})",
        rows=[
            Row(row, score=score) for row, score in zip(level.rows, standing.scores, strict=True)
        ],
        columns=[
            Column("policy"),
            Column("score", "Starts on", ","),
            Column("win_share", format=spec),
            Column("se", "± (95%)", lambda row: f"{Z95 * row.se:{spec}}"),
        ],
        headline=level._headline | {"scores": list(standing.scores)},
        notes=notes,
        verdict=level.verdict if level.unfinished == level.games else verdict,
        chart=functools.partial(_draw, spec),
    )


def _draw(spec: str, result: Result, ax: Axes) -> None:
    names = [f"{row.policy}, on {row.score:,}" for row in result.rows]
    shares, margins = zip(*((row.win_share, Z95 * row.se) for row in result.rows), strict=True)
    charts.estimate_bars(ax, names, shares, margins, spec)
    ax.xaxis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
    ax.set_xlabel("Share of the wins, with 95% intervals")
    charts.headline(ax, result.verdict.rstrip("."), result)
