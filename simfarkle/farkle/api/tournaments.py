"""Whole games between policies, from the start or from given scores: who wins, and how soon."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from simfarkle.core.games.contests import Contest, Figures, Game, unfinished_games
from simfarkle.core.games.listing import Listing
from simfarkle.core.games.tournaments import (
    draw_win_shares,
    none_finished,
    tournament_result,
    unfinished_note,
)
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike, guards_inputs
from simfarkle.core.inputs.parsing import Count, reads_switches
from simfarkle.core.policies.base import identity
from simfarkle.core.policies.loading import given_policies
from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Z95, Estimate
from simfarkle.core.report.phrases import FINEST, chance_digits, enough_digits, too_close
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import (
    Tally,
    check_run,
    keeps_to_workers,
    parse_trials,
    refuse_simulation,
)
from simfarkle.core.run.runner import simulate
from simfarkle.core.run.seating import Seating
from simfarkle.farkle.api.questions import standing_text, with_dice, with_loadouts
from simfarkle.farkle.api.round_robin import exact_round_robin, play_round_robin
from simfarkle.farkle.engine.arena import FarkleEngine
from simfarkle.farkle.engine.games import most_rounds
from simfarkle.farkle.model.loadouts import LoadoutsLike, parse_loadouts, pools_of
from simfarkle.farkle.model.pools import dice_argument
from simfarkle.farkle.model.state import Counts, Standing, parse_standing
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.text import PoliciesLike, default_notes, many_policies, one_policy
from simfarkle.farkle.rules import Rules, RulesLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GAMES = 100_000


def parse_start(
    rules: Rules,
    players: int,
    scores: Counts | None,
    seat: Count | None,
    round: Count | None,
    shuffle: bool,
) -> Standing | None:
    if scores is None:
        if seat is not None or round is not None:
            option = "--round" if seat is None else "--seat"
            raise SimfarkleError(f"{option} goes with --scores. Without them, the starter rotates.")
        return None
    if shuffle:
        raise SimfarkleError("With --scores, the first policy moves first. Leave out --shuffle.")
    standing = parse_standing(rules, scores, None, seat, round=round)
    if len(standing.scores) != players:
        raise SimfarkleError(
            f"Give a score for each policy: {players}, not {len(standing.scores)}."
        )
    return standing


def start_text(rules: Rules, standing: Standing) -> str:
    return f"from {standing_text(rules, standing)}"


def start_note(mover: str) -> str:
    return f"{mover} always moves first, with nothing to press. Turns are counted from there."


def start_arguments(standing: Standing | None) -> dict[str, Any]:
    if not standing:
        return {}
    asked = {"scores": list(standing.scores), "seat": standing.place + 1}
    return asked | {"round": standing.round} if standing.round else asked


def head_start_result(level: Result, standing: Standing) -> Result:
    """A tournament's figures. Nobody is called best, since the start is not level."""
    rules, mover = level.rules, level.rows[0]
    spec = chance_digits(chance_digits(".2%", mover.win_share), Z95 * mover.se)
    notes = [start_note(mover.policy), f"The rest of a game lasts {level.turns:,.1f} turns."]
    if level.unfinished:
        notes.append(unfinished_note(level.unfinished))
    start = start_text(rules, standing)
    share = f"{mover.win_share:{spec}} ± {Z95 * mover.se:{spec}}"
    verdict = f"Moving first {start}, {mover.policy} wins {share} of the games."
    return Result(
        rules=rules,
        title=f"Tournament of {level.games:,} games {start} (seed {level.seed})",
        rows=[
            Row(row, score=score) for row, score in zip(level.rows, standing.scores, strict=True)
        ],
        columns=[
            Column("policy"),
            Column("score", "Starts on", ","),
            Column("win_share", format=spec),
            Column("se", "± (95%)", lambda row: f"{Z95 * row.se:{spec}}"),
        ],
        headline=level._headline | {"scores": list(standing.scores)},
        notes=notes,
        verdict=level.verdict if level.unfinished == level.games else verdict,
        chart=functools.partial(_draw, spec),
    )


def _draw(spec: str, result: Result, ax: Axes) -> None:
    names = [f"{row.policy}, on {row.score:,}" for row in result.rows]
    shares, margins = zip(*((row.win_share, Z95 * row.se) for row in result.rows), strict=True)
    charts.estimate_bars(ax, names, shares, margins, spec)
    ax.set_xlabel("Share of the wins, with 95% intervals")
    charts.headline(ax, result.verdict.rstrip("."), result)


def _figures(rules: Rules, tally: Tally, games: int, seating: Seating) -> Figures:
    length = Estimate.from_sums(games, *tally["turns"])
    notes = [f"A game lasts {length.mean:,.1f} turns, {length.mean / seating.players:,.1f} each."]
    if unfinished_games(tally):
        notes.append(f"A game is stopped after {most_rounds(rules):,} turns each.")
    return Figures({"turns": length.mean, "turns_se": length.se}, notes)


FARKLE = Game(
    rules=Rules,
    one_policy=one_policy,
    many_policies=many_policies,
    most_players=limits.DICE_PLAYERS,
    engine=FarkleEngine,
    figures=_figures,
    default_notes=default_notes,
)


@reads_switches
@keeps_to_workers
def tournament(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count | None = None,
    players: Count | None = None,
    exact: bool = False,
    round_robin: bool = False,
    shuffle: bool | None = None,
    scores: Counts | None = None,
    seat: Count | None = None,
    round: Count | None = None,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Each policy's share of the wins in `games` games, by default 100,000.

    Three or more draw their seats anew for each game, unless `shuffle` is false. With fewer
    `players` than policies, every table of so many plays equally often. `round_robin` plays `games`
    games for every pair instead. `exact` computes the shares of two players, with no sampling.

    With `scores`, one for each policy, every game starts there with the first policy to move; under
    `equal_turns` or `rounds`, `seat` says where it sits, and `round` which that is. `loadout` is
    everybody's weighted dice, or a list with those of each policy.
    """
    if exact:
        refuse_simulation("--exact", games=games, executor=executor, checkpoint=checkpoint)
    games = parse_trials(GAMES if games is None else games, "games")
    check_run(seed, workers, checkpoint)
    how = {"seed": seed, "workers": workers, "executor": executor, "checkpoint": checkpoint}
    if scores is not None and (exact or round_robin or players is not None):
        raise SimfarkleError(
            "--scores is for simulated games at one table. Leave out --exact, --round-robin and "
            "--players; solve --scores gives the exact chances of perfect play."
        )
    if round_robin and len(policies := given_policies(policies)) < 2:
        raise SimfarkleError("A round robin needs two policies or more. Add another.")
    contest = Contest(
        FARKLE,
        policies,
        rules,
        players=2 if round_robin and players is None else players,
        shuffle=False if scores is not None and shuffle is None else shuffle,
        checkpoint=checkpoint,
    )
    rules, field, seating = contest.rules, contest.field, contest.seating
    if exact or round_robin:
        _check_pairs(seating, round_robin)
    standing = parse_start(rules, len(field), scores, seat, round, seating.shuffle)
    pools = pools_of(loadouts := parse_loadouts(rules, loadout, catalogue, len(field)))
    if exact and pools:
        raise SimfarkleError(
            "--exact knows only fair dice. Leave it out to simulate; or use solve, which is exact "
            "for perfect play with any loadouts."
        )
    names = contest.names = with_dice(contest.names, field, loadouts)
    if pools:
        contest.twins = [f"{twin} {pool}" for twin, pool in zip(contest.twins, pools, strict=True)]
    if exact:
        result = (exact_round_robin if round_robin else _exact_tournament)(rules, field, names)
    elif round_robin:
        result = play_round_robin(rules, field, names, games, pools, **how)
    else:
        engine = FarkleEngine(rules, field, seating.players, standing, pools)
        job = contest.job(games, engine, **start_arguments(standing), **dice_argument(pools))
        result = tournament_result(contest, simulate(job, **how))
    if standing:
        result = head_start_result(result, standing)
    if exact or round_robin or standing:
        result._notes += default_notes(rules, field)
    if len({*pools}) > 1 and len({*map(identity, field)}) > 1:
        result.verdict += " Their dice differ too, so that need not be the better play."
    return with_loadouts(result, loadouts)


def _check_pairs(seating: Seating, round_robin: bool) -> None:
    if round_robin and seating.players > 2:
        raise SimfarkleError("A round robin is of games for two. Leave out it, or --players.")
    if not round_robin and seating.policies > 2:
        raise SimfarkleError(
            f"--exact takes two policies, not {seating.policies}. "
            "Leave it out, or add --round-robin."
        )
    if seating.shuffle:
        raise SimfarkleError("In games for two, each follows the other. Leave out --shuffle.")


@guards_inputs()
@keeps_to_workers
def games(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = GAMES,
    output: PathLike | None = None,
    shuffle: bool | None = None,
    scores: Counts | None = None,
    seat: Count | None = None,
    round: Count | None = None,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
) -> Result:
    """A row for each game that `tournament` plays with these arguments.

    `to_frame()` gives them all. With `output`, a .csv or .parquet file, they are streamed there.
    """
    listing = Listing(games, output, seed, workers, executor)
    shuffle = False if scores is not None and shuffle is None else shuffle
    contest = Contest(FARKLE, policies, rules, shuffle=shuffle)
    rules, field = contest.rules, contest.field
    standing = parse_start(rules, len(field), scores, seat, round, contest.seating.shuffle)
    pools = pools_of(loadouts := parse_loadouts(rules, loadout, catalogue, len(field)))
    contest.names = with_dice(contest.names, field, loadouts)
    asked = start_arguments(standing)
    if pools:
        asked["loadouts"] = [*map(str, loadouts)]
    listed = listing.play(
        contest,
        FarkleEngine(rules, field, len(field), standing, pools),
        asked=asked,
        setting=start_text(rules, standing) if standing else "",
        notes=[start_note(contest.names[0])] if standing else [],
    )
    return with_loadouts(listed, loadouts)


def _exact_tournament(rules: Rules, field: Sequence[Policy], names: Sequence[str]) -> Result:
    from simfarkle.farkle.exact_match.match import exact_wins

    exact = exact_wins(field[0], field[1], rules)
    own = exact.wins
    # The other goes first when this one goes second.
    other = [max(1 - own[seat] - exact.unfinished[seat], 0.0) for seat in (1, 0)]
    shares, unfinished = [sum(own) / 2, sum(other) / 2], sum(exact.unfinished) / 2
    seats = [(own[seat] + other[seat]) / 2 for seat in (0, 1)]
    gap, spec = shares[1] - shares[0], enough_digits(".4%", shares)
    leader, trailer = names[gap > 0], names[gap <= 0]
    verdict = f"{leader} is best, ahead of {trailer} by {abs(gap):{spec}} of the games."
    finding = f"{leader} wins most, with {max(shares):{spec}}"
    if max(shares) < FINEST:
        verdict = finding = none_finished()
    elif too_close(shares):
        verdict = f"{names[0]} and {names[1]} are too close to call: their shares are equal."
        finding = verdict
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
        chart=functools.partial(draw_win_shares, spec, finding, 2),
    )
