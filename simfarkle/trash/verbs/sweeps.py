"""What a rule, or a whole set of them, does to the match."""

from collections.abc import Iterable
from typing import Any

from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.results import Result
from simfarkle.core.run.played import with_lengths
from simfarkle.core.sweeps.design import Design
from simfarkle.core.sweeps.sweeping import Sweep
from simfarkle.trash.play import matches_job
from simfarkle.trash.policies import PoliciesLike, PolicyLike, one_policy
from simfarkle.trash.rules import Rules, RulesLike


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
    swept = Sweep(_DESIGN, Rules.load(rules), parameter, values, policy, against, players)
    return swept.played(games, seed, workers, executor, checkpoint)


_DESIGN = Design(
    strong="take",
    habit="draw",
    one_policy=one_policy,
    most_players=2,
    job=lambda rules, field, games: with_lengths(matches_job(rules, field, games)),
    noun="match",
    plural="matches",
    units={"cards": "slots", "goal": "slots"},
)
