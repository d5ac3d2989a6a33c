"""What policies score in a turn: exactly, and simulated on the same dice."""

from typing import Any

from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, any_order
from simfarkle.core.policies.base import job_arguments, policy_name
from simfarkle.core.policies.loading import given_policies
from simfarkle.core.report.phrases import chance_in_full
from simfarkle.core.report.results import Result, comparison_result
from simfarkle.core.report.table import Column
from simfarkle.core.run.jobs import keeps_to_workers, parse_trials
from simfarkle.farkle.api import charts
from simfarkle.farkle.api.questions import with_loadouts
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.loadouts import LoadoutsLike, first_pool, parse_loadouts
from simfarkle.farkle.model.pools import Pool, dice_argument
from simfarkle.farkle.policies.base import thresholds_text
from simfarkle.farkle.policies.tabulation import make_plan, stand_in_score
from simfarkle.farkle.policies.text import (
    PoliciesLike,
    PolicyLike,
    default_notes,
    many_policies,
    one_policy,
)
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.wording import far_from_the_end


def evaluate(
    policy: PolicyLike,
    rules: RulesLike = None,
    *,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
) -> Result:
    """A policy's exact `mean`, `sd`, `farkle_rate` and distribution of points in a fresh turn."""
    rules, policy = Rules.load(rules), one_policy(policy)
    loadouts = parse_loadouts(rules, loadout, catalogue)
    plan, name = make_plan(policy, rules, first_pool(loadouts)), policy_name(policy)
    result = Result(
        rules=rules,
        title=f"What {name} scores in a turn, exactly",
        rows=[
            {"points": int(points), "probability": float(chance)}
            for points, chance in zip(plan.outcome.points, plan.outcome.chances, strict=True)
        ],
        columns=[
            Column("points", format=","),
            Column("probability", "Chance", lambda row: chance_in_full(row.probability)),
        ],
        headline={
            "objective": "points",
            "mean": plan.outcome.mean,
            "sd": plan.outcome.sd,
            "farkle_rate": plan.outcome.farkle_chance,
        },
        notes=[_stand_in_note(name, rules)] * plan.read_game
        + far_from_the_end(rules)
        + default_notes(rules, [policy], games=False),
        verdict=f"{name} averages {plan.outcome.mean:,.2f} points a turn.",
        chart=charts.draw_distribution,
    )
    return with_loadouts(result, loadouts)


@keeps_to_workers
def compare(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    turns: Count = 1_000_000,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Points a turn for each policy, exact and simulated. By default, a field of common ones."""
    from simfarkle.core.run.jobs import Job
    from simfarkle.core.run.runner import simulate
    from simfarkle.farkle.turn.simulate import turn_player
    from simfarkle.farkle.turn.simulate_weighted import weighted_player

    rules, turns = Rules.load(rules), parse_trials(turns, "turns")
    pool = first_pool(loadouts := parse_loadouts(rules, loadout, catalogue))
    field, names = many_policies(given_policies(any_order(policies)) or _usual_field(rules, pool))
    graph = turn_graph(rules, True, pool)
    plans = [make_plan(policy, rules, pool) for policy in field]
    play = (weighted_player if pool else turn_player)(graph, [plan.choices for plan in plans])
    job = Job(play, turns, "turns", job_arguments("compare", rules, field, **dice_argument([pool])))
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)

    notes = [_stand_in_note(n, rules) for n, p in zip(names, plans, strict=True) if p.read_game]
    notes += far_from_the_end(rules) + default_notes(rules, field, games=False)
    if rules.press:
        notes.append("With the press, more points a turn need not win more games: see tournament.")
    means = {name: plan.outcome.mean for name, plan in zip(names, plans, strict=True)}
    farkle_rates = [int(count) / run.trials for count in run.tally["farkles"]]
    more = {Column("farkle_rate", "Farkles", ".1%"): farkle_rates}
    result = comparison_result(
        rules, means, run, trial="turn", step=graph.step, more=more, notes=notes
    )
    return with_loadouts(result, loadouts)


def _usual_field(rules: Rules, pool: Pool) -> list[str]:
    best = thresholds_text(tuple(solve_turn(rules).bank_at()))
    keeping_all = f"table:{best},keep=most,name=max-points but keeping all"
    rules_of_thumb = [
        "bank:350,roll-with=4",
        "bank:300",
        "bank:500",
        "bank:1000",
    ]
    return ["max-points", *["card"] * bool(pool), keeping_all, *rules_of_thumb]


def _stand_in_note(name: str, rules: Rules) -> str:
    return f"{name} reads the game: it was shown two players on {stand_in_score(rules):,} each."
