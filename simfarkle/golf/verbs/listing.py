"""A row for each match of a tournament."""

from typing import Any

from simfarkle.core.games.listing import Listing, Scoring
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.results import Result
from simfarkle.golf.play.simulate import matches_job
from simfarkle.golf.policies.text import PoliciesLike, seat_policies
from simfarkle.golf.rules import RulesLike

_SCORING = Scoring("match", "matches", lowest_wins=True)


def games(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 3_000,
    output: PathLike | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
) -> Result:
    """A row for each match that `tournament` plays. Scores and turns are totals of all its holes.

    `to_frame()` gives them all. With `output`, a .csv or .parquet file, they are streamed there.
    """
    listing = Listing(games, output, seed, workers, executor)
    field, names, rules = seat_policies(policies, rules)
    return listing.play(rules, names, matches_job(field, rules, listing.games), _SCORING)
