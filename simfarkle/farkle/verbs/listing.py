"""A row for each game of a tournament."""

from typing import Any

from simfarkle.core.games.listing import Listing
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, reads_switches
from simfarkle.core.report.results import Result
from simfarkle.farkle.model.loadouts import LoadoutsLike, parse_loadouts, pools_of
from simfarkle.farkle.model.standing import Counts
from simfarkle.farkle.play.tables import table_job
from simfarkle.farkle.policies.defaults import default_notes
from simfarkle.farkle.policies.text import PoliciesLike, many_policies
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.verbs.hands import with_dice, with_loadouts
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
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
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
    pools = pools_of(loadouts := parse_loadouts(rules, loadout, catalogue, len(field)))
    job = table_job(rules, field, listing.games, shuffle, standing, pools)
    names, notes = with_dice(names, field, loadouts), default_notes(rules, field)
    asked, said = (
        dict[str, Any]({"loadouts": [*map(str, loadouts)]} if pools else {}),
        dict[str, Any](),
    )
    if standing:
        asked |= {"scores": list(standing.scores), "seat": standing.place + 1}
        said, notes = {"setting": start_text(rules, standing)}, [start_note(names[0]), *notes]
    elif shuffle:
        asked, said = asked | {"shuffle": True}, {"setting": "the seats drawn anew"}
    listed = listing.play(rules, names, job, asked=asked, notes=notes, **said)
    return with_loadouts(listed, loadouts)
