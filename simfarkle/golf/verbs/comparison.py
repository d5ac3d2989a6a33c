"""What each seat scores in a hole that the first one starts."""

import functools
from collections.abc import Sequence
from typing import Any

from simfarkle.core.games.contests import Contest, Games
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.base import job_arguments, policy_name
from simfarkle.core.report.estimates import Z95, Paired
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column
from simfarkle.core.run.jobs import Job
from simfarkle.core.run.options import parse_trials
from simfarkle.core.run.runner import simulate
from simfarkle.core.run.seating import Seating
from simfarkle.golf.play.simulate import GolfEngine
from simfarkle.golf.policies.built_in import Policy
from simfarkle.golf.policies.text import PoliciesLike
from simfarkle.golf.rules import Rules, RulesLike
from simfarkle.golf.verbs import charts
from simfarkle.golf.verbs.tournaments import GOLF
from simfarkle.golf.wording import stalled_notes


def holes_job(field: Sequence[Policy], rules: Rules, deals: Count) -> Job:
    trials, players = parse_trials(deals, "deals"), len(field)
    play = Games(GolfEngine(rules, field, players, one_hole=True), Seating(players, players))
    return Job(play, trials, "deals", job_arguments("compare", rules, field))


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
    """Points a hole for each seat. The seats are as given, and the first starts every hole.

    A seat is worth points, so this ranks seats. To rank policies, use `tournament`.
    """
    contest = Contest(GOLF, policies, rules)
    names, rules = contest.names, contest.rules
    job = holes_job(contest.field, rules, deals)
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)
    points = Paired(run.trials, run.tally["sums"], run.tally["products"])
    stalled = int(run.tally["stalled"][0])
    seats = [f"seat {seat} ({policy_name(each)})" for seat, each in enumerate(contest.field, 1)]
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
            Column("policy", "Seat", lambda row: str(names.index(row.policy) + 1)),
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
            "This ranks seats, and a seat is worth points. To rank policies, use tournament.",
            *stalled_notes(stalled, rules),
        ],
        verdict="In this order, "
        + points.verdict(seats, spec, "points a hole", lowest_wins=True, claim="scores lowest"),
        chart=functools.partial(charts.draw_comparison, spec),
    )
