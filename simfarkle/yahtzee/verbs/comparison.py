"""What policies score in a game: exactly where they allow it, and simulated on the same dice."""

from typing import Any

from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, any_order
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.report.comparisons import comparison_result
from simfarkle.core.report.results import Result
from simfarkle.core.run.jobs import Job
from simfarkle.core.run.options import check_run, keeps_to_workers, parse_trials
from simfarkle.core.run.runner import simulate
from simfarkle.yahtzee.play.exact import outcome_of
from simfarkle.yahtzee.play.interface import NotExactError
from simfarkle.yahtzee.play.simulate import SameDice
from simfarkle.yahtzee.policies.built_in import seat_players
from simfarkle.yahtzee.policies.players import OptimalPlayer, TargetPlayer, ToWinPlayer
from simfarkle.yahtzee.policies.text import PoliciesLike, many_policies
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.solver.points import optimum

_USUAL_FIELD = ("optimal", "card", "greedy", "random")
_LEAST_SHOWN = 1e-6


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
            means.append(
                optimum(rules) if isinstance(player, OptimalPlayer) else outcome_of(player).mean
            )
        except NotExactError as reason:
            means.append(None)
            notes.append(f"{name} has no exact mean: it {reason}.")
        if isinstance(player, ToWinPlayer):
            notes.append(f"{name} has no rivals here, so it plays for points. Try a tournament.")
        if isinstance(player, TargetPlayer):
            is_rare = 0 < player.chance < _LEAST_SHOWN
            share = f"{100 * player.chance:.3g}%" if is_rare else f"{player.chance:.4%}"
            notes.append(f"{name} reaches its target in exactly {share} of games.")
    job = Job(SameDice(players), games, "games", arguments)
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)
    exact_means = dict(zip(names, means, strict=True))
    return comparison_result(rules, exact_means, run, trial="game", notes=notes)
