"""A row for each game of a tournament."""

from typing import Any

from simfarkle.core.games.listing import Listing
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, reads_switches
from simfarkle.core.report.results import Result
from simfarkle.farkle.model.standing import Counts
from simfarkle.farkle.play.tables import table_job
from simfarkle.farkle.policies.defaults import default_notes
from simfarkle.farkle.policies.text import PoliciesLike, many_policies
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.verbs.head_starts import parse_start, start_note, start_text


@reads_switches
def games(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    output: PathLike | None = None,
    shuffle: bool = False,
    scores: Counts | None = None,
    seat: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
) -> Result:
    """A row for each game that `tournament` plays with these arguments.

    `to_frame()` gives them all. With `output`, a .csv or .parquet file, they are streamed there.
    """
    rules, listing = Rules.load(rules), Listing(games, output, seed, workers, executor)
    field, names = many_policies(policies)
    standing = parse_start(rules, len(field), scores, seat, shuffle)
    job = table_job(rules, field, listing.games, shuffle, standing)
    notes = default_notes(rules, field)
    if standing:
        asked = {"scores": list(standing.scores), "seat": standing.place + 1}
        setting, notes = start_text(rules, standing), [start_note(names[0]), *notes]
        return listing.play(rules, names, job, setting=setting, asked=asked, notes=notes)
    if shuffle:
        return listing.play(
            rules, names, job, setting="the seats drawn anew", asked={"shuffle": True}, notes=notes
        )
    return listing.play(rules, names, job, notes=notes)
