"""Whole games between policies: who wins, each game as a row, and what a rule changes."""

from collections.abc import Iterable, Sequence
from typing import Any

from simfarkle.core.games.contests import Contest, Figures, Game, games_of_each
from simfarkle.core.games.listing import Listing
from simfarkle.core.games.tournaments import play_tournament
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.files import PathLike, guards_inputs
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.estimates import Paired
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Row
from simfarkle.core.run.jobs import Tally, keeps_to_workers
from simfarkle.core.run.seating import Seating
from simfarkle.core.studies.measures import Design, Measure, Pairing, Solved
from simfarkle.core.studies.sweeping import Sweep
from simfarkle.yahtzee.engine.simulate import YahtzeeEngine
from simfarkle.yahtzee.policies.built_in import (
    PoliciesLike,
    Policy,
    PolicyLike,
    ToWin,
    many_policies,
    one_policy,
    own_methods,
    seat_players,
)
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.value.points import optimum


def _engine(rules: Rules, field: Sequence[Policy], players: int) -> YahtzeeEngine:
    return YahtzeeEngine(seat_players(field, rules, together=True))


def _figures(rules: Rules, tally: Tally, games: int, seating: Seating) -> Figures:
    scores = Paired(games_of_each(tally), tally["sums"], tally["products"])
    spec = scores.digits(",.1f")
    listed = ", ".join(scores.estimate(policy).text(spec) for policy in range(seating.policies))
    return Figures({}, [f"Mean scores, by policy: {listed}."])


def _solve(sets: Sequence[Rules]) -> Solved:
    best = Measure(
        "expected", "Best mean", "Best mean (points a game)", name="the best mean", unit=" points"
    )
    rows = [Row(expected=optimum(rules)) for rules in sets]
    return Solved(rows, [best], notes=["The best mean score is exact."])


def _fixed_turns(rules: Rules, policy: Policy) -> int | None:
    """Players who never look at each other's cards gain nothing from any seat."""
    return None if isinstance(policy, ToWin) or own_methods(policy) else len(rules.boxes)


YAHTZEE = Game(
    rules=Rules,
    one_policy=one_policy,
    many_policies=many_policies,
    most_players=limits.DICE_PLAYERS,
    engine=_engine,
    figures=_figures,
)
_DESIGN = Design(
    YAHTZEE,
    Pairing("optimal", "greedy", 100_000),
    units={"rolls": "in a turn", "dice": ""},
    solve=_solve,
    fixed_turns=_fixed_turns,
)


@keeps_to_workers
def tournament(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    players: Count | None = None,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Each policy's share of the wins. Tied players share a win.

    Three or more draw their seats anew for each game, unless `shuffle` is false. With fewer
    `players` than policies, every table of so many plays equally often.
    """
    contest = Contest(
        YAHTZEE, policies, rules, players=players, shuffle=shuffle, checkpoint=checkpoint
    )
    return play_tournament(contest, games, seed, workers, executor, checkpoint)


@guards_inputs()
@keeps_to_workers
def games(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    output: PathLike | None = None,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
) -> Result:
    """A row for each game that `tournament` plays with these arguments.

    `to_frame()` gives them all. With `output`, a .csv or .parquet file, they are streamed there.
    """
    listing = Listing(games, output, seed, workers, executor)
    return listing.play(Contest(YAHTZEE, policies, rules, shuffle=shuffle))


@keeps_to_workers
def sweep(
    parameter: str,
    values: str | Iterable[Any],
    rules: RulesLike = None,
    *,
    policy: PolicyLike | None = None,
    against: PoliciesLike | None = None,
    players: Count | None = None,
    games: Count = 100_000,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """A row for each value of a rule key, of `players`, or of `rules` (presets and files).

    `turns` and `first_seat` are for a table that all play `policy` (by default `optimal`), and
    `skill` is its share of the wins `against` a habit (`greedy`).
    """
    rules = Rules.load(rules)
    swept = Sweep(_DESIGN, rules, parameter, values, policy, against, players, checkpoint)
    return swept.played(games, shuffle, seed, executor)
