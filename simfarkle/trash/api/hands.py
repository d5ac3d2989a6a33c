"""Single hands, simulated: between any policies, or in place of a solution."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from simfarkle.core.games.contests import Contest, Games, seat_shares, win_shares
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.report.estimates import Z95, Estimate
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run import runner
from simfarkle.core.run.jobs import Job, parse_trials
from simfarkle.trash.api.charts import draw_hands
from simfarkle.trash.api.matches import contest_of
from simfarkle.trash.engine import TrashEngine
from simfarkle.trash.policies import PoliciesLike
from simfarkle.trash.rules import Rules, RulesLike, notes_on_sizes, parse_sizes

_HANDS_TO_SOLVE, _HANDS_A_MATCH = 400_000, 8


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
    """Single hands, which the first policy starts. By default, all play `take`."""
    contest = contest_of(policies, rules, shuffle=False)
    sizes = parse_sizes(cards, contest.rules)
    job = _job(contest, sizes, hands)
    run = runner.simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)
    title = f"{run.trials:,} hands, which {contest.names[0]} starts (seed {run.seed})"
    return _result(contest, sizes, run, title, {"hands": run.trials}, [])


def estimate(
    rules: Rules, cards: object, hands: Count | None, workers: Count | None, **shared: Any
) -> Result:
    """What `solve` gives where it cannot be exact."""
    contest, sizes = contest_of(None, rules, shuffle=False), parse_sizes(cards, rules)
    job = _job(contest, sizes, _HANDS_TO_SOLVE if hands is None else hands)
    arguments = job_arguments("solve", rules, [], cards=list(sizes), hands=job.trials)
    with runner.one_command(arguments, **shared) as command:
        run, matches = (
            runner.simulate(each, workers=workers, **vars(command))
            for each in (job, contest.job(-(-job.trials // _HANDS_A_MATCH)))
        )
    first = seat_shares(matches.tally).estimate(0)
    length = int(matches.tally["hands"][0]) / matches.trials
    figures = {"exact": False, "simulated_hands": run.trials, "hands": length}
    figures |= {"match_win": first.mean, "match_win_se": first.se}
    notes = [
        f"The first starter wins {first.text('.2%')} of {matches.trials:,} matches, "
        f"which average {length:.1f} hands.",
        "These figures are simulated. Exact ones need two players, and wilds that move on.",
    ]
    title = f"{run.trials:,} hands, all taking every discard that fits (seed {run.seed})"
    return _result(contest, sizes, run, title, figures, notes)


def _job(contest: Contest, sizes: Sequence[int], hands: Count) -> Job:
    rules, field = contest.rules, contest.field
    play = Games(TrashEngine(rules, field, rules.players, sizes), contest.seating)
    arguments = job_arguments("simulate", rules, field, cards=list(sizes))
    return Job(play, parse_trials(hands, "hands"), "hands", arguments)


def _result(
    contest: Contest,
    sizes: Sequence[int],
    run: runner.Run,
    title: str,
    figures: Mapping[str, Any],
    notes: Sequence[str],
) -> Result:
    rules, tally, shares = contest.rules, run.tally, win_shares(run.tally)
    wins, spec = [shares.estimate(seat) for seat in range(rules.players)], shares.digits(".2%")
    turns = Estimate.from_sums(run.trials, tally["turns"][0], tally["turn_squares"][0])
    several = int(tally["shared"][0]) if rules.last_turn else 0
    shared = Estimate.from_sums(run.trials, several, several)
    about = [f"A hand takes {turns.text('.2f')} turns, counting everybody's."]
    if rules.last_turn:
        about.append(f"Somebody else fills their layout too in {shared.text('.2%')} of hands.")
    verdict = f"The starter wins {wins[0].text(spec)} of hands"
    if rules.players > 2:
        verdict += f"; an equal share would be {1 / rules.players:{spec}}"
    elif not shares.is_clear(0, 1):
        verdict += ": too close to call"
    return Result(
        rules=rules,
        title=title,
        rows=[
            Row(policy=name, cards=size, win=share.mean, se=share.se)
            for name, size, share in zip(contest.names, sizes, wins, strict=True)
        ],
        columns=[
            Column("policy"),
            Column("cards", "Slots"),
            Column("win", "Wins", spec),
            Column("se", "± (95%)", lambda row: f"{Z95 * row.se:{spec}}"),
        ],
        headline={
            "objective": "win",
            **figures,
            "win": wins[0].mean,
            "se": wins[0].se,
            "wins": [each.mean for each in wins],
            "wins_se": [each.se for each in wins],
            "shared": shared.mean,
            "turns": turns.mean,
            "turns_se": turns.se,
            **run.headline(),
        },
        notes=[*about, *notes, *notes_on_sizes(rules, sizes)],
        verdict=f"{verdict}.",
        chart=functools.partial(draw_hands, spec, run.trials),
    )
