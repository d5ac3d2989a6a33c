"""Whole matches between policies: who wins, each match as a row, and what a rule changes."""

from collections.abc import Iterable
from typing import Any

from simfarkle.core.games.contests import Contest, Figures, Game
from simfarkle.core.games.listing import Listing
from simfarkle.core.games.tournaments import play_tournament
from simfarkle.core.inputs.claims import guards_inputs
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.results import Result
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.options import keeps_to_workers
from simfarkle.core.run.seating import Seating
from simfarkle.core.sweeps.design import Design, Pairing
from simfarkle.core.sweeps.sweeping import Sweep
from simfarkle.trash.play import TrashEngine
from simfarkle.trash.policies import PoliciesLike, PolicyLike, many_policies, one_policy
from simfarkle.trash.rules import Rules, RulesLike


def _figures(rules: Rules, tally: Tally, games: int, seating: Seating) -> Figures:
    hands = int(tally["hands"][0]) / games
    return Figures({"hands": hands}, [f"A match averaged {hands:.2f} hands."])


TRASH = Game(
    rules=Rules,
    one_policy=one_policy,
    many_policies=many_policies,
    most_players=2,
    engine=TrashEngine,
    figures=_figures,
    usual_field=("take", "take"),
    noun="match",
    plural="matches",
    score_unit="slot",
    lowest_wins=True,
)
_DESIGN = Design(TRASH, Pairing("take", "draw", 100_000), units={"cards": "slots", "goal": "slots"})


@keeps_to_workers
def tournament(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    players: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Each policy's share of the wins in whole matches, the first starter rotating.

    With `players=2` and more policies, every pair plays equally often.
    """
    contest = Contest(TRASH, policies, rules, players=players, checkpoint=checkpoint)
    return play_tournament(contest, games, seed, workers, executor, checkpoint)


@guards_inputs()
@keeps_to_workers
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
    listing = Listing(games, output, seed, workers, executor)
    return listing.play(Contest(TRASH, policies, rules), notes=["A score is the slots left."])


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
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """A row for each value of a rule key, or of `rules` (presets and files).

    `turns` and `first_seat` are for a table that all play `policy` (by default `take`), and
    `skill` is its share of the wins `against` a habit (`draw`).
    """
    rules = Rules.load(rules)
    swept = Sweep(_DESIGN, rules, parameter, values, policy, against, players, checkpoint)
    return swept.played(games, None, seed, executor)
