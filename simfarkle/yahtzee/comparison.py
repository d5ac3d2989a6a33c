"""What policies score in a game: exactly where they allow it, and simulated on the same dice."""

import os
from typing import Any

from simfarkle.core.estimates import Z95, Paired
from simfarkle.core.files import PathLike, check_output
from simfarkle.core.parsing import Count
from simfarkle.core.policies import job_arguments
from simfarkle.core.results import Column, Result, Row
from simfarkle.core.runner import Job, parse_trials, resolve_workers, simulate
from simfarkle.core.streams import resolve_seed
from simfarkle.yahtzee import charts
from simfarkle.yahtzee.exact import NotExactError, built_in_outcome, follow
from simfarkle.yahtzee.players import Player, TargetPlayer
from simfarkle.yahtzee.policies import Policy, own_methods
from simfarkle.yahtzee.policy_text import PoliciesLike, many_policies
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.seating import seat_players
from simfarkle.yahtzee.simulate import Match
from simfarkle.yahtzee.solver import optimum

_USUAL_FIELD = ("optimal", "card", "greedy", "random")
_TIE = 1e-9


def compare(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Points a game for each policy, exact and simulated. By default, the built-in ones."""
    rules, games = Rules.load(rules), parse_trials(games, "games")
    check_run(seed, workers, checkpoint)
    field, names = many_policies(policies, _USUAL_FIELD)
    arguments, players = job_arguments("compare", rules, field), seat_players(field, rules)
    means: list[float | None] = []
    notes = []
    for name, policy, player in zip(names, field, players, strict=True):
        try:
            means.append(_exact_mean(policy, player))
        except NotExactError as reason:
            means.append(None)
            notes.append(f"{name} has no exact mean: it {reason}.")
        if isinstance(player, TargetPlayer):
            notes.append(f"{name} reaches its target in exactly {player.chance:.4%} of games.")
    job = Job(Match(players, own_dice=False), games, "games", arguments)
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)

    games = run.trials
    paired = Paired(games, run.tally["sums"], run.tally["products"])
    rows = []
    for index, (name, mean) in enumerate(zip(names, means, strict=True)):
        points = paired.estimate(index)
        rows.append(Row(policy=name, exact_mean=mean, mean=points.mean, se=points.se, sd=points.sd))
    order, verdict = paired.ranking(), paired.verdict(names, ",.2f", "points a game")
    if None not in means:
        order = sorted(range(len(rows)), key=lambda index: -round(rows[index].exact_mean, 9))
        verdict = _exact_verdict([rows[index] for index in order])

    def behind(row: Row) -> str:
        gap = paired.difference(order[0], names.index(row.policy))
        return "-" if row.policy == names[order[0]] else f"{gap.mean:,.2f} ± {gap.margin:,.2f}"

    return Result(
        rules=rules,
        title=f"Points a game over {games:,} games, with 95% intervals (seed {run.seed})",
        rows=rows,
        columns=[
            Column("policy"),
            Column("exact_mean", "Exact", ",.2f"),
            Column("mean", "Simulated", lambda row: f"{row.mean:,.2f} ± {Z95 * row.se:,.2f}"),
            Column("mean", "Behind best", behind),
            Column("sd", "SD", ",.1f"),
        ],
        headline={
            "objective": "points",
            "games": games,
            "differences": paired.differences(names),
            **run.headline(),
        },
        notes=notes,
        verdict=verdict,
        chart=charts.draw_comparison,
    )


def check_run(seed: Count | None, workers: Count | None, checkpoint: PathLike | None) -> None:
    """Refuse bad options before the solving that comes ahead of a simulation."""
    resolve_seed(seed)
    resolve_workers(workers)
    if isinstance(checkpoint, str | os.PathLike):
        check_output(checkpoint)


def _exact_mean(policy: Policy, player: Player) -> float:
    if own_methods(policy) or isinstance(player, TargetPlayer):
        return follow(player).mean
    if policy._kind == "optimal":
        return optimum(player.rules)
    return built_in_outcome(policy._kind, player.rules).mean


def _exact_verdict(ranked: list[Row]) -> str:
    best, *others = ranked
    if not others:
        return f"{best.policy} averages {best.exact_mean:,.2f} points a game."
    gap = best.exact_mean - others[0].exact_mean
    if gap < _TIE:
        return f"{best.policy} and {others[0].policy} are too close to call: their means are equal."
    lead = f"{gap:,.2f}" if gap >= 0.01 else f"{gap:.1g}"
    return f"{best.policy} scores most: {lead} points a game more than {others[0].policy}."
