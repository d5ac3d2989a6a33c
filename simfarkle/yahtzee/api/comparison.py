"""What policies score in a game: exactly where they allow it, and simulated on the same dice."""

from typing import Any

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, any_order
from simfarkle.core.policies.base import job_arguments, policy_name
from simfarkle.core.report.phrases import chance_in_full
from simfarkle.core.report.results import Result, comparison_result
from simfarkle.core.run.jobs import Job, check_run, keeps_to_workers, parse_trials
from simfarkle.core.run.runner import simulate
from simfarkle.yahtzee.api.solution import outcome_result, parse_chart
from simfarkle.yahtzee.engine.exact import outcome_of
from simfarkle.yahtzee.engine.interface import NotExactError, Player
from simfarkle.yahtzee.engine.simulate import SameDice, YahtzeeEngine
from simfarkle.yahtzee.policies.built_in import (
    PoliciesLike,
    PolicyLike,
    Target,
    ToWin,
    many_policies,
    one_policy,
    own_methods,
    seat_players,
)
from simfarkle.yahtzee.policies.players import OptimalPlayer, TargetPlayer, ToWinPlayer
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.value.points import optimum

_USUAL_FIELD = ("optimal", "card", "greedy", "random")
_LEAST_SHOWN = 1e-6


def evaluate(policy: PolicyLike, rules: RulesLike = None, *, chart: str = "distribution") -> Result:
    """What `solve` gives, for another policy."""
    rules, chart = Rules.load(rules), parse_chart(chart)
    policy = one_policy(policy)
    if isinstance(policy, ToWin) and len(own_methods(policy)) < 2:
        raise SimfarkleError(
            f"{policy_name(policy)} has no exact results: it depends on its rivals' cards. "
            "Simulate it with tournament."
        )
    try:
        if isinstance(policy, Target) and len(own_methods(policy)) < 2:
            raise NotExactError("depends on the score so far")
        (player,) = seat_players([policy], rules)
        outcome = outcome_of(player, distribution=True)
    except NotExactError as reason:
        raise SimfarkleError(
            f"{policy_name(policy)} has no exact results: it {reason}. Simulate it with compare."
        ) from None
    expected = optimum(rules) if isinstance(player, OptimalPlayer) else None
    return outcome_result(rules, policy_name(policy), expected, outcome, chart)


def _exact_mean(player: Player) -> float:
    if isinstance(player, OptimalPlayer):
        return optimum(player.rules)
    if player.game.is_large:
        raise NotExactError("meets too many scorecards to follow")
    return outcome_of(player).mean


@keeps_to_workers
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
    field, names = many_policies(any_order(policies), _USUAL_FIELD)
    arguments, players = job_arguments("compare", rules, field), seat_players(field, rules)
    means: list[float | None] = []
    notes = []
    for name, player in zip(names, players, strict=True):
        try:
            means.append(_exact_mean(player))
        except NotExactError as reason:
            means.append(None)
            notes.append(f"{name} has no exact mean: it {reason}.")
        if isinstance(player, ToWinPlayer):
            notes.append(f"{name} has no rivals here, so it plays for points. Try a tournament.")
        if isinstance(player, TargetPlayer):
            is_rare = 0 < player.chance < _LEAST_SHOWN
            share = chance_in_full(player.chance) if is_rare else f"{player.chance:.4%}"
            notes.append(f"{name} reaches its target in exactly {share} of games.")
    job = Job(SameDice(players), games, "games", arguments, YahtzeeEngine(players).least_chunk)
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)
    exact_means = dict(zip(names, means, strict=True))
    return comparison_result(rules, exact_means, run, trial="game", notes=notes)
