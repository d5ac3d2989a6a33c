"""A row for each game of a tournament."""

from typing import Any

from simfarkle.core.games.listing import Listing
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.results import Result
from simfarkle.yahtzee.policies.text import PoliciesLike, many_policies
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.verbs.tournaments import table_job


def games(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    output: PathLike | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
) -> Result:
    """A row for each game that `tournament` plays with these arguments.

    `to_frame()` gives them all. With `output`, a .csv or .parquet file, they are streamed there.
    """
    rules, listing = Rules.load(rules), Listing(games, output, seed, workers, executor)
    field, names = many_policies(policies)
    return listing.play(rules, names, table_job(rules, field, listing.games))
