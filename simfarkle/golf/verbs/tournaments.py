"""Whole matches between policies: who wins, each match as a row, and what a rule changes."""

from collections.abc import Iterable
from typing import Any

from simfarkle.core.games.contests import Contest, Figures, Game
from simfarkle.core.games.listing import Listing
from simfarkle.core.games.shares import games_of_each
from simfarkle.core.games.tournaments import play_tournament
from simfarkle.core.inputs.claims import guards_inputs
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.estimates import Paired
from simfarkle.core.report.results import Result
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.options import keeps_to_workers
from simfarkle.core.run.seating import Seating
from simfarkle.core.sweeps.design import Design, Pairing
from simfarkle.core.sweeps.sweeping import Sweep
from simfarkle.golf.keys import MOST_PLAYERS
from simfarkle.golf.play.simulate import GolfEngine
from simfarkle.golf.policies.text import PoliciesLike, PolicyLike, many_policies, one_policy
from simfarkle.golf.rules import Rules, RulesLike, seating
from simfarkle.golf.wording import stalled_notes


def _figures(rules: Rules, tally: Tally, games: int, seats: Seating) -> Figures:
    points = Paired(games_of_each(tally), tally["sums"], tally["products"], 1 / rules.holes)
    means = [points.estimate(policy) for policy in range(seats.policies)]
    spec, stalled = points.digits(".2f", lowest_wins=True), int(tally["stalled"][0])
    headline = {
        "stalled": stalled,
        "means": [each.mean for each in means],
        "means_se": [each.se for each in means],
    }
    listed = ", ".join(each.text(spec) for each in means)
    return Figures(
        headline, [f"Points a hole, by policy: {listed}.", *stalled_notes(stalled, rules)]
    )


GOLF = Game(
    rules=Rules,
    one_policy=one_policy,
    many_policies=many_policies,
    most_players=MOST_PLAYERS,
    engine=GolfEngine,
    figures=_figures,
    noun="match",
    plural="matches",
    lowest_wins=True,
    for_players=lambda rules, players: seating(rules, players, "that number"),
)
_DESIGN = Design(
    GOLF,
    Pairing("strong", "threshold:4", 3_000),
    units={
        "decks": "of 52 cards",
        "holes": "in a match",
        "jokers": "in a deck",
        "turn_up": "cards",
        "max_turns": "in a hole",
    },
)


@keeps_to_workers
def tournament(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 3_000,
    players: Count | None = None,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Each policy's share of the wins in whole matches.

    Three or more draw their seats anew for each match, unless `shuffle` is false. With fewer
    `players` than policies, every table of so many plays equally often.
    """
    contest = Contest(
        GOLF, policies, rules, players=players, shuffle=shuffle, checkpoint=checkpoint
    )
    return play_tournament(contest, games, seed, workers, executor, checkpoint)


@guards_inputs()
@keeps_to_workers
def games(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 3_000,
    output: PathLike | None = None,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
) -> Result:
    """A row for each match that `tournament` plays. Scores and turns are totals of all its holes.

    `to_frame()` gives them all. With `output`, a .csv or .parquet file, they are streamed there.
    """
    listing = Listing(games, output, seed, workers, executor)
    return listing.play(Contest(GOLF, policies, rules, shuffle=shuffle))


@keeps_to_workers
def sweep(
    parameter: str,
    values: str | Iterable[Any],
    rules: RulesLike = None,
    *,
    policy: PolicyLike | None = None,
    against: PoliciesLike | None = None,
    players: Count | None = None,
    games: Count = 3_000,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """A row for each value of a rule key, of `players`, or of `rules` (presets and files).

    `turns` and `first_seat` are for a table that all play `policy` (by default `strong`), and
    `skill` is its share of the wins `against` a habit (`threshold:4`).
    """
    rules = Rules.load(rules)
    swept = Sweep(_DESIGN, rules, parameter, values, policy, against, players, checkpoint)
    return swept.played(games, shuffle, seed, executor)
