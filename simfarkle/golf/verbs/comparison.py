"""Policies at one table: their points in a hole, and their wins over whole matches."""

import functools
from collections.abc import Sequence
from typing import Any

from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.policies.lineups import Lineup
from simfarkle.core.report.estimates import Z95, Paired
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column
from simfarkle.core.report.tournaments import tournament_result
from simfarkle.core.run.jobs import Job
from simfarkle.core.run.options import parse_trials
from simfarkle.core.run.runner import Run, simulate
from simfarkle.golf.play.simulate import MatchPlayer, matches_job
from simfarkle.golf.policies.built_in import Policy
from simfarkle.golf.policies.text import PoliciesLike, seat_policies
from simfarkle.golf.rules import Rules, RulesLike
from simfarkle.golf.verbs import charts
from simfarkle.golf.wording import stalled_notes


def holes_job(field: Sequence[Policy], rules: Rules, deals: Count) -> Job:
    trials = parse_trials(deals, "deals")
    play = MatchPlayer(rules, Lineup(field, rules), whole_matches=False)
    return Job(play, trials, "deals", job_arguments("compare", rules, field))


def points_of_run(run: Run, holes: int = 1) -> Paired:
    """Each player's points a hole."""
    return Paired(run.trials, run.tally["sums"], run.tally["products"], 1 / holes)


def compare(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    deals: Count = 20_000,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Points a hole for each seat. The seats are as given, and the first starts every hole."""
    field, names, rules = seat_policies(policies, rules)
    job = holes_job(field, rules, deals)
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)
    points, stalled = points_of_run(run), int(run.tally["stalled"][0])
    estimates = [points.estimate(seat) for seat in range(len(names))]
    spec = points.digits(".3f", lowest_wins=True)
    turns = int(run.tally["turns"][0]) / run.trials
    return Result(
        rules=rules,
        title=f"Points a hole over {run.trials:,} deals, in turn order (seed {run.seed})",
        rows=[
            {"policy": name, "mean": estimate.mean, "se": estimate.se}
            for name, estimate in zip(names, estimates, strict=True)
        ],
        columns=[
            Column("policy"),
            Column("mean", format=spec),
            Column("se", "± (95%)", lambda row: f"{Z95 * row.se:{spec}}"),
        ],
        headline={
            "objective": "points",
            "deals": run.trials,
            "stalled": stalled,
            "turns": turns,
            "differences": points.differences(names),
            **run.headline(),
        },
        notes=[
            f"A hole lasts {turns:,.1f} turns, {turns / len(names):,.1f} each.",
            "The seats do not rotate here, and a seat is worth points: see tournament.",
            *stalled_notes(stalled, rules),
        ],
        verdict=points.verdict(names, spec, "points a hole", lowest_wins=True),
        chart=functools.partial(charts.draw_comparison, spec),
    )


def tournament(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 3_000,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Each policy's share of the wins in whole matches, the first starter rotating."""
    field, names, rules = seat_policies(policies, rules)
    job = matches_job(field, rules, games)
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)
    points, stalled = points_of_run(run, rules.holes), int(run.tally["stalled"][0])
    estimates = [points.estimate(seat) for seat in range(len(names))]
    spec = points.digits(".2f", lowest_wins=True)
    means = ", ".join(f"{each.mean:{spec}} ± {each.margin:{spec}}" for each in estimates)
    return tournament_result(
        rules,
        names,
        run,
        unit="matches",
        headline={
            "stalled": stalled,
            "means": [each.mean for each in estimates],
            "means_se": [each.se for each in estimates],
        },
        notes=[f"Points a hole, by policy: {means}.", *stalled_notes(stalled, rules)],
    )
