"""Whole games at one table: who wins, from which seat, and how long it takes."""

import functools
from collections.abc import Sequence
from typing import Any

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, reads_switches
from simfarkle.core.policies.base import identity, settings
from simfarkle.core.report.digits import FINEST, chance_digits, enough_digits, too_close
from simfarkle.core.report.estimates import Estimate
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.report.tournaments import draw_win_shares, tournament_result
from simfarkle.core.run.options import check_run, parse_trials, resolve_workers
from simfarkle.core.run.runner import Run, simulate
from simfarkle.farkle.model.loadouts import LoadoutsLike, parse_loadouts, pools_of
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.model.standing import Counts
from simfarkle.farkle.play.state import most_rounds
from simfarkle.farkle.play.tables import table_job
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.defaults import default_notes
from simfarkle.farkle.policies.text import PoliciesLike, many_policies
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.verbs.hands import with_dice, with_loadouts
from simfarkle.farkle.verbs.head_starts import head_start_result, parse_start
from simfarkle.farkle.verbs.round_robin import exact_round_robin, play_round_robin


@reads_switches
def tournament(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    exact: bool = False,
    round_robin: bool = False,
    shuffle: bool = False,
    scores: Counts | None = None,
    seat: Count | None = None,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Each policy's share of the wins. They sit in the order given, and the starter rotates.

    `shuffle` draws the seats anew for each game, so that who follows whom evens out.
    `round_robin` plays `games` games for every pair instead. `exact` computes the shares of two
    players, with no sampling. With `scores`, one for each policy, every game starts there with the
    first policy to move; under `equal_turns`, `seat` says where it sits. `loadout` is everybody's
    weighted dice, or a list with those of each policy.
    """
    rules, games = Rules.load(rules), parse_trials(games, "games")
    check_run(seed, workers, checkpoint)
    field, names = many_policies(policies)
    how = {"seed": seed, "workers": workers, "executor": executor, "checkpoint": checkpoint}
    if exact and (executor is not None or checkpoint is not None):
        raise SimfarkleError("--exact simulates nothing. Leave out --scheduler and --checkpoint.")
    if shuffle and (exact or round_robin):
        raise SimfarkleError("In games for two, each follows the other. Leave out --shuffle.")
    if scores is not None and (exact or round_robin):
        raise SimfarkleError(
            "--scores is for simulated games at one table. Leave out --exact and --round-robin; "
            "solve --scores gives the exact chances of perfect play."
        )
    pools = pools_of(loadouts := parse_loadouts(rules, loadout, catalogue, len(field)))
    if exact and pools:
        raise SimfarkleError(
            "--exact knows only fair dice. Leave it out to simulate; or use solve, which is exact "
            "for perfect play with any loadouts."
        )
    names = with_dice(names, field, loadouts)
    standing = parse_start(rules, len(field), scores, seat, shuffle)
    if round_robin and len(field) < 2:
        raise SimfarkleError("A round robin needs two policies or more. Add another.")
    if exact:
        solve = exact_round_robin if round_robin else _exact_tournament
        result = solve(rules, field, names, resolve_workers(workers))
    elif round_robin:
        result = play_round_robin(rules, field, names, games, pools, **how)
    else:
        run = simulate(table_job(rules, field, games, shuffle, standing, pools), **how)
        if standing:
            result = head_start_result(rules, names, standing, run, game_length(run))
        else:
            result = _table_result(rules, field, names, run, shuffle, pools)
    result._notes += default_notes(rules, field)
    if len({*pools}) > 1 and len({*map(identity, field)}) > 1:
        result.verdict += " Their dice differ too, so that need not be the better play."
    return with_loadouts(result, loadouts)


def _table_result(
    rules: Rules,
    field: Sequence[Policy],
    names: Sequence[str],
    run: Run,
    shuffle: bool,
    pools: tuple[Pool, ...],
) -> Result:
    length = game_length(run)
    notes = [f"A game lasts {length.mean:,.1f} turns, {length.mean / len(field):,.1f} each."]
    if run.tally["outcomes"][:, 0].any():
        notes.append(f"A game is stopped after {most_rounds(rules):,} turns each.")
    headline = {"turns": length.mean, "turns_se": length.se}
    seats_matter = rules.press and len(field) > 2 and not shuffle
    return tournament_result(
        rules,
        names,
        run,
        headline=headline,
        notes=notes,
        seating="the seats drawn anew" if shuffle else "the starter rotating",
        twins=[
            f"{identity(policy)} {settings(policy)} {pool}"
            for policy, pool in zip(field, pools or [FAIR] * len(field), strict=True)
        ],
        caution=" Under the press, whom you follow matters: --shuffle evens that out."
        * seats_matter,
    )


def game_length(run: Run) -> Estimate:
    """The turns in a game, everybody's counted."""
    return Estimate.from_sums(run.trials, *run.tally["turns"])


def _exact_tournament(
    rules: Rules, field: Sequence[Policy], names: Sequence[str], workers: int
) -> Result:
    from simfarkle.farkle.play.exact.match import exact_wins

    if len(field) != 2:
        raise SimfarkleError(
            f"--exact takes two policies, not {len(field)}. Leave it out, or add --round-robin."
        )
    exact = exact_wins(field[0], field[1], rules, workers)
    own = exact.wins
    # The other goes first when this one goes second.
    other = [max(1 - own[seat] - exact.unfinished[seat], 0.0) for seat in (1, 0)]
    shares, unfinished = [sum(own) / 2, sum(other) / 2], sum(exact.unfinished) / 2
    seats = [(own[seat] + other[seat]) / 2 for seat in (0, 1)]
    gap, spec = shares[1] - shares[0], enough_digits(".4%", shares)
    leader, trailer = names[gap > 0], names[gap <= 0]
    verdict = f"{leader} is best, ahead of {trailer} by {abs(gap):{spec}} of the games."
    if too_close(shares):
        verdict = f"{names[0]} and {names[1]} are too close to call: their shares are equal."
    notes = [f"Wins by turn order: {seats[0]:{spec}}, {seats[1]:{spec}}."]
    if unfinished > FINEST:
        never = format(unfinished, chance_digits(spec, unfinished))
        notes.append(f"{never} of the games never finish; nobody wins those.")
    difference = Row(policy=names[1], against=names[0], difference=gap, se=0.0, low=gap, high=gap)
    return Result(
        rules=rules,
        title="Exact shares of the wins, each starting half the games",
        rows=[
            Row(policy=name, win_share=share, se=0.0, going_first=first, going_second=second)
            for name, share, (first, second) in zip(names, shares, (own, other), strict=True)
        ],
        columns=[
            Column("policy"),
            *(Column(key, format=spec) for key in ("win_share", "going_first", "going_second")),
        ],
        headline={
            "objective": "win",
            "seats": seats,
            "differences": [difference],
            "unfinished_share": unfinished,
        },
        notes=notes,
        verdict=verdict,
        chart=functools.partial(draw_win_shares, spec),
    )
