"""A row for each match of a tournament."""

from typing import Any

from simfarkle.core.games.listing import Listing, Scoring
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.results import Result
from simfarkle.trash.play import matches_job
from simfarkle.trash.policies import PoliciesLike, two_policies
from simfarkle.trash.rules import Rules, RulesLike

_SCORING = Scoring("match", "matches", "slot", lowest_wins=True)


def games(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    output: PathLike | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
) -> Result:
    """A row for each match that `tournament` plays. A score is the slots left at its end.

    `to_frame()` gives them all. With `output`, a .csv or .parquet file, they are streamed there.
    """
    rules, listing = Rules.load(rules), Listing(games, output, seed, workers, executor)
    field, names = two_policies(policies)
    job, notes = matches_job(rules, field, listing.games), ["A score is the slots left."]
    return listing.play(rules, names, job, _SCORING, notes=notes)
