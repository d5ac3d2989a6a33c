"""Where a match stands, as `--scores` and `--hole` give it."""

from collections.abc import Iterable
from typing import Any

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_count, parse_counts
from simfarkle.core.report.phrases import listed
from simfarkle.golf.engine import Standing
from simfarkle.golf.keys import MAX_TOTAL
from simfarkle.golf.rules import Rules

Scores = Iterable[Count] | str


def parse_standing(rules: Rules, scores: Scores | None, hole: Count | None) -> Standing | None:
    if scores is None and hole is None:
        return None
    if scores is None or hole is None:
        raise SimfarkleError(
            "--scores and --hole go together: the totals before that hole, and its number, from 1."
        )
    totals = parse_counts(scores, "scores", -MAX_TOTAL, MAX_TOTAL)
    if len(totals) != rules.players:
        raise SimfarkleError(f"Give a score for each player: {rules.players}, not {len(totals)}.")
    if 0 < rules.score_limit <= max(totals):
        raise SimfarkleError(
            f"A total of {max(totals):,} has reached the score_limit of {rules.score_limit:,}, "
            "so this match is over."
        )
    return Standing(parse_count(hole, "hole", 1, rules.holes) - 1, totals)


def as_asked(standing: Standing | None) -> dict[str, Any]:
    """For a result's keys, and a checkpoint's."""
    return {"scores": list(standing.totals), "hole": standing.played + 1} if standing else {}


def standing_text(standing: Standing) -> str:
    totals = listed(f"{total:,}".replace("-", "−") for total in standing.totals)
    return f"at {totals} before hole {standing.played + 1}"
