"""Whole games between policies, each with its own dice."""

from collections.abc import Sequence
from typing import Any

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.report.estimates import Paired
from simfarkle.core.report.results import Result
from simfarkle.core.report.tournaments import tournament_result
from simfarkle.core.run.jobs import Job
from simfarkle.core.run.options import check_run, parse_trials
from simfarkle.core.run.runner import simulate
from simfarkle.yahtzee.play.simulate import Match
from simfarkle.yahtzee.policies.built_in import Policy, seat_players
from simfarkle.yahtzee.policies.text import PoliciesLike, many_policies
from simfarkle.yahtzee.rules import Rules, RulesLike


def tournament(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Each policy's share of the wins, one seat each. Tied players share a win."""
    rules, games = Rules.load(rules), parse_trials(games, "games")
    check_run(seed, workers, checkpoint)
    field, names = many_policies(policies)
    job = table_job(rules, field, games)
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)
    scores = Paired(run.trials, run.tally["sums"], run.tally["products"])
    means = [scores.estimate(index) for index in range(len(field))]
    spec = scores.digits(",.1f")
    listing = ", ".join(f"{score.mean:{spec}} ± {score.margin:{spec}}" for score in means)
    return tournament_result(rules, names, run, notes=[f"Mean scores, by policy: {listing}."])


def table_job(rules: Rules, field: Sequence[Policy], games: int) -> Job:
    if not 2 <= len(field) <= limits.DICE_PLAYERS:
        raise SimfarkleError(
            f"A tournament seats 2 to {limits.DICE_PLAYERS} policies, not {len(field)}."
        )
    arguments = job_arguments("tournament", rules, field)
    return Job(
        Match(seat_players(field, rules, together=True), own_dice=True), games, "games", arguments
    )
