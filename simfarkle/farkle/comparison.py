"""What policies score in a turn: exactly, and simulated on the same dice."""

from typing import Any

from simfarkle.core.estimates import Z95, Paired
from simfarkle.core.files import PathLike
from simfarkle.core.parsing import Count
from simfarkle.core.policies import job_arguments, policy_name
from simfarkle.core.results import Column, Result, Row
from simfarkle.farkle import charts
from simfarkle.farkle.plans import make_plan, stand_in_score
from simfarkle.farkle.policy_text import PoliciesLike, PolicyLike, many_policies, one_policy
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.scoring import score_table
from simfarkle.farkle.threshold_tables import thresholds_text
from simfarkle.farkle.turn import TIE, solve_turn


def evaluate(policy: PolicyLike, rules: RulesLike = None) -> Result:
    """A policy's exact `mean`, `sd`, `farkle_rate` and distribution of points in a fresh turn."""
    rules, policy = Rules.load(rules), one_policy(policy)
    plan, name = make_plan(policy, rules), policy_name(policy)
    return Result(
        rules=rules,
        title=f"What {name} scores in a turn, exactly",
        rows=[
            {"points": int(points), "probability": float(chance)}
            for points, chance in zip(plan.points, plan.chances, strict=True)
        ],
        columns=[Column("points", format=","), Column("probability", format=".3g")],
        headline={
            "objective": "points",
            "mean": plan.mean,
            "sd": plan.sd,
            "farkle_rate": plan.farkle_chance,
        },
        notes=[_stand_in_note(name, rules)] if plan.read_game else [],
        verdict=f"{name} averages {plan.mean:,.2f} points a turn.",
        chart=charts.draw_distribution,
    )


def compare(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    turns: Count = 1_000_000,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Points a turn for each policy, exact and simulated. By default, a field of common ones."""
    from simfarkle.core.runner import Job, parse_trials, simulate
    from simfarkle.farkle.simulate import TurnPlayer

    rules, turns = Rules.load(rules), parse_trials(turns, "turns")
    field, names = many_policies(_usual_field(rules) if policies in (None, [], ()) else policies)
    table = score_table(rules)
    plans = [make_plan(policy, rules) for policy in field]
    job = Job(TurnPlayer.of(plans, table), turns, "turns", job_arguments("compare", rules, field))
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)

    turns = run.trials
    paired = Paired(turns, run.tally["sums"], run.tally["products"], table.step)
    rows = []
    for index, (name, plan) in enumerate(zip(names, plans, strict=True)):
        points, farkle_rate = paired.estimate(index), int(run.tally["farkles"][index]) / turns
        row = Row(policy=name, exact_mean=plan.mean, mean=points.mean, se=points.se, sd=points.sd)
        rows.append(Row(row, farkle_rate=farkle_rate))
    best = max(range(len(rows)), key=lambda index: round(plans[index].mean, 9))

    def behind(row: Row) -> str:
        gap = paired.difference(best, names.index(row.policy))
        return "-" if row.policy == names[best] else f"{gap.mean:,.2f} ± {gap.margin:,.2f}"

    notes = [_stand_in_note(n, rules) for n, p in zip(names, plans, strict=True) if p.read_game]
    if rules.press:
        notes.append("With the press, more points a turn need not win more games: see tournament.")
    return Result(
        rules=rules,
        title=f"Points a turn over {turns:,} turns, with 95% intervals (seed {run.seed})",
        rows=rows,
        columns=[
            Column("policy"),
            Column("exact_mean", "Exact", ",.2f"),
            Column("mean", "Simulated", lambda row: f"{row.mean:,.2f} ± {Z95 * row.se:,.2f}"),
            Column("mean", "Behind best", behind),
            Column("sd", "SD", ",.0f"),
            Column("farkle_rate", "Farkles", ".1%"),
        ],
        headline={
            "objective": "points",
            "turns": turns,
            "differences": paired.differences(names),
            **run.headline(),
        },
        notes=notes,
        verdict=_verdict(rows),
        chart=charts.draw_comparison,
    )


def _usual_field(rules: Rules) -> list[str]:
    best = thresholds_text(tuple(solve_turn(rules).bank_at()))
    rules_of_thumb = ["bank:350,roll-with=4", "bank:300", "bank:500", "bank:1000"]
    return ["max-points", f"table:{best},keep=most", *rules_of_thumb]


def _stand_in_note(name: str, rules: Rules) -> str:
    return f"{name} reads the game: it was shown two players on {stand_in_score(rules):,} each."


def _verdict(rows: list[Row]) -> str:
    best, *others = sorted(rows, key=lambda row: -round(row.exact_mean, 9))
    if not others:
        return f"{best.policy} averages {best.exact_mean:,.2f} points a turn."
    gap = best.exact_mean - others[0].exact_mean
    if gap < TIE:
        return f"{best.policy} and {others[0].policy} are too close to call: their means are equal."
    lead = f"{gap:,.2f}" if gap >= 0.01 else f"{gap:.1g}"
    return f"{best.policy} scores most: {lead} points a turn more than {others[0].policy}."
