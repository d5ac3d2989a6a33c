"""What a rule, or the number of players, does to the game."""

from collections.abc import Iterable, Sequence
from typing import Any

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Row
from simfarkle.core.run.played import with_lengths
from simfarkle.core.sweeps.design import Design, Solved
from simfarkle.core.sweeps.measures import Measure
from simfarkle.core.sweeps.sweeping import Sweep
from simfarkle.yahtzee.policies.built_in import Policy, ToWin, own_methods
from simfarkle.yahtzee.policies.text import PoliciesLike, PolicyLike, one_policy
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.solver.points import optimum
from simfarkle.yahtzee.verbs.tournaments import table_job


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
    """A row for each value of a rule key, of `players`, or of `rules` (presets and files).

    `turns` and `first_seat` are for a table that all play `policy` (by default `optimal`), and
    `skill` is its share of the wins `against` a habit (`greedy`).
    """
    swept = Sweep(_DESIGN, Rules.load(rules), parameter, values, policy, against, players)
    return swept.played(games, seed, workers, executor, checkpoint)


def _solve(sets: Sequence[Rules]) -> Solved:
    best = Measure(
        "expected", "Best mean", "Best mean (points a game)", name="the best mean", unit=" points"
    )
    return Solved(
        [Row(expected=optimum(rules)) for rules in sets],
        [best],
        notes=["The best mean score is exact."],
    )


def _fixed_turns(rules: Rules, policy: Policy) -> int | None:
    """Players who never look at each other's cards gain nothing from any seat."""
    return None if isinstance(policy, ToWin) or own_methods(policy) else len(rules.boxes)


_DESIGN = Design(
    strong="optimal",
    habit="greedy",
    one_policy=one_policy,
    most_players=limits.DICE_PLAYERS,
    job=lambda rules, field, games: with_lengths(table_job(rules, field, games)),
    units={"rolls": "in a turn"},
    solve=_solve,
    fixed_turns=_fixed_turns,
)
