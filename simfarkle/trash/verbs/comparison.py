"""Two policies against each other in single hands."""

import functools
from collections.abc import Sequence
from typing import Any

from simfarkle.core.games.contests import Contest, Games
from simfarkle.core.games.shares import win_shares
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.report.estimates import Z95, Estimate
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run import runner
from simfarkle.core.run.jobs import Job
from simfarkle.core.run.options import parse_trials
from simfarkle.trash.play import TrashEngine
from simfarkle.trash.policies import PoliciesLike
from simfarkle.trash.rules import RulesLike, notes_on_sizes, parse_sizes
from simfarkle.trash.verbs import charts
from simfarkle.trash.verbs.tournaments import TRASH


def simulate(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    hands: Count = 1_000_000,
    cards: Sequence[Count] | str | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Single hands, which the first policy starts. By default, both play `take`."""
    contest = Contest(TRASH, policies, rules)
    rules, field, names = contest.rules, contest.field, contest.names
    sizes, trials = parse_sizes(cards, rules), parse_trials(hands, "hands")
    arguments = job_arguments("simulate", rules, field, cards=list(sizes))
    play = Games(TrashEngine(rules, field, 2, sizes), contest.seating)
    job = Job(play, trials, "hands", arguments)
    run = runner.simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)
    shares = win_shares(run.tally)
    starter, other = shares.estimate(0), shares.estimate(1)
    spec = shares.digits(".2%")
    turns = Estimate.from_sums(run.trials, run.tally["turns"][0], run.tally["turn_squares"][0])
    return Result(
        rules=rules,
        title=f"{run.trials:,} hands, which {names[0]} starts (seed {run.seed})",
        rows=[
            Row(policy=name, cards=size, win=share.mean, se=share.se)
            for name, size, share in zip(names, sizes, (starter, other), strict=True)
        ],
        columns=[
            Column("policy"),
            Column("cards", "Slots"),
            Column("win", "Wins", spec),
            Column("se", "± (95%)", lambda row: f"{Z95 * row.se:{spec}}"),
        ],
        headline={
            "objective": "win",
            "hands": run.trials,
            "win": starter.mean,
            "se": starter.se,
            "turns": turns.mean,
            "turns_se": turns.se,
            **run.headline(),
        },
        notes=[
            f"A hand takes {turns.text('.2f')} turns, counting both players.",
            *notes_on_sizes(rules, sizes),
        ],
        verdict=f"The starter wins {starter.mean:{spec}} ± {starter.margin:{spec}} of hands"
        + ("." if shares.is_clear(0, 1) else ": too close to call."),
        chart=functools.partial(charts.draw_hands, spec),
    )
