"""Play between policies: holes compared, whole matches, sweeps, and one match turn by turn."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.games.contests import Contest, Figures, Game, Games, games_of_each
from simfarkle.core.games.listing import Listing
from simfarkle.core.games.tournaments import play_tournament
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike, guards_inputs
from simfarkle.core.inputs.limits import CARD_PLAYERS
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.base import job_arguments, policy_name
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.report.estimates import Z95, Estimate, Paired
from simfarkle.core.report.phrases import enough_digits
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import (
    Job,
    Tally,
    keeps_to_workers,
    parse_trials,
    resolve_seed,
    seed_key,
)
from simfarkle.core.run.runner import simulate
from simfarkle.core.run.seating import Seating
from simfarkle.core.run.streams import trial_stream
from simfarkle.core.studies.measures import Design, Pairing
from simfarkle.core.studies.sweeping import Sweep
from simfarkle.golf.api import charts
from simfarkle.golf.api.replays import scores_told, turns_told
from simfarkle.golf.api.standings import Scores, as_asked, parse_standing, standing_text
from simfarkle.golf.engine import GolfEngine, Standing, match_holes
from simfarkle.golf.model.hole import add_to_totals, deal_hole
from simfarkle.golf.policies.built_in import Policy
from simfarkle.golf.policies.text import PoliciesLike, PolicyLike, many_policies, one_policy
from simfarkle.golf.rules import Rules, RulesLike
from simfarkle.golf.wording import points_text, stalled_notes


def _points_a_hole(tally: Tally, holes: int) -> list[Estimate]:
    """Of each policy, in matches of so many holes unless the tally counts them."""
    games = games_of_each(tally)
    if "holes" not in tally:
        points = Paired(games, tally["sums"], tally["products"], 1 / holes)
        return [points.estimate(policy) for policy in range(len(tally["sums"]))]
    played, lengths, crossed, sums, squares = (
        tally[name].astype(float)
        for name in ("holes", "hole_squares", "by_holes", "sums", "products")
    )
    means = sums / np.maximum(played, 1)
    spreads = np.maximum(squares.diagonal() - 2 * means * crossed + means**2 * lengths, 0)
    errors = np.sqrt(spreads) / np.maximum(played, 1)
    return [
        Estimate(mean, 0.0, se) for mean, se in zip(means.tolist(), errors.tolist(), strict=True)
    ]


def _figures(rules: Rules, tally: Tally, games: int, seats: Seating, played: int = 0) -> Figures:
    means, stalled = _points_a_hole(tally, rules.holes - played), int(tally["stalled"][0])
    spec = enough_digits(".2f", [-each.mean for each in means])
    spec = enough_digits(spec, (min(each.margin for each in means), 0))
    headline = {
        "stalled": stalled,
        "means": [each.mean for each in means],
        "means_se": [each.se for each in means],
    }
    listed = ", ".join(each.text(spec) for each in means)
    return Figures(
        headline, [f"Points a hole, by policy: {listed}.", *stalled_notes(stalled, rules)]
    )


GOLF = Game(
    rules=Rules,
    one_policy=one_policy,
    many_policies=many_policies,
    most_players=CARD_PLAYERS,
    engine=GolfEngine,
    figures=_figures,
    noun="match",
    plural="matches",
    lowest_wins=True,
    for_players=Rules._seating,
)
_DESIGN = Design(
    GOLF,
    Pairing("strong", "threshold:4", 3_000),
    units={
        "decks": "of 52 cards",
        "holes": "in a match",
        "jokers": "in a deck",
        "rows": "",
        "columns": "",
        "turn_up": "cards",
        "max_turns": "in a hole",
    },
)


def _from_standing(contest: Contest, scores: Scores | None, hole: Count | None) -> Standing | None:
    """Make the contest's matches start there, if these are given."""
    if not (standing := parse_standing(contest.rules, scores, hole)):
        return None
    if contest.seating.tables > 1:
        raise SimfarkleError("--scores is for matches at one table. Leave out --players.")
    engine = functools.partial(GolfEngine, standing=standing)
    figures = functools.partial(_figures, played=standing.played)
    contest.game = replace(GOLF, engine=engine, figures=figures)
    contest.twins = [f"{twin} {n}" for twin, n in zip(contest.twins, standing.totals, strict=True)]
    contest.start_from(standing_text(standing), as_asked(standing))
    return standing


@keeps_to_workers
def tournament(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 3_000,
    players: Count | None = None,
    scores: Scores | None = None,
    hole: Count | None = None,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Each policy's share of the wins in whole matches.

    Three or more draw their seats anew for each match, unless `shuffle` is false. With fewer
    `players` than policies, every table of so many plays equally often. With `scores`, one for
    each policy, every match starts with those totals, at this `hole`.
    """
    contest = Contest(
        GOLF, policies, rules, players=players, shuffle=shuffle, checkpoint=checkpoint
    )
    _from_standing(contest, scores, hole)
    return play_tournament(contest, games, seed, workers, executor, checkpoint)


@guards_inputs()
@keeps_to_workers
def games(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    games: Count = 3_000,
    output: PathLike | None = None,
    scores: Scores | None = None,
    hole: Count | None = None,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
) -> Result:
    """A row for each match that `tournament` plays. Scores and turns are totals of all its holes.

    `to_frame()` gives them all. With `output`, a .csv or .parquet file, they are streamed there.
    """
    listing = Listing(games, output, seed, workers, executor)
    contest = Contest(GOLF, policies, rules, shuffle=shuffle)
    _from_standing(contest, scores, hole)
    return listing.play(contest)


@keeps_to_workers
def sweep(
    parameter: str,
    values: str | Iterable[Any],
    rules: RulesLike = None,
    *,
    policy: PolicyLike | None = None,
    against: PoliciesLike | None = None,
    players: Count | None = None,
    games: Count = 3_000,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """A row for each value of a rule key, of `players`, or of `rules` (presets and files).

    `turns` and `first_seat` are for a table that all play `policy` (by default `strong`), and
    `skill` is its share of the wins `against` a habit (`threshold:4`).
    """
    rules = Rules.load(rules)
    swept = Sweep(_DESIGN, rules, parameter, values, policy, against, players, checkpoint)
    return swept.played(games, shuffle, seed, executor)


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


def replay(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    game: Count = 1,
    scores: Scores | None = None,
    hole: Count | None = None,
    seed: Count | None = None,
    shuffle: bool | None = None,
) -> Result:
    """Match number `game`, from 1, of the tournament with this seed."""
    contest = Contest(GOLF, policies, rules, shuffle=shuffle)
    standing = _from_standing(contest, scores, hole)
    game, seed = parse_trials(game, "game"), resolve_seed(seed)
    order, rules = contest.seats_in(seed, game - 1), contest.rules
    field = [contest.field[policy] for policy in order]
    names = [contest.names[policy] for policy in order]
    match = np.uint64(trial_stream(seed_key(seed), game - 1))
    played: Record = match_holes(rules, standing)[0]
    totals, rows, stalled = played["table"]["totals"][: rules.players], [], 0
    totals[:] = [standing.totals[policy] if standing else 0 for policy in order]
    with Lineup(field, rules).seated(played["seats"]):
        for count, number in enumerate(range(played["first_hole"], rules.holes)):
            deal_hole(played, match, number, (game - 1 + count) % rules.players)
            told = list(turns_told(played))
            is_over = add_to_totals(played)
            for player, move, cards in (*told, *scores_told(played)):
                rows.append(Row(hole=number + 1, policy=names[player], layout=cards, text=move))
            stalled += int(played["stalled"])
            if is_over:
                break
    winners = [name for name, total in zip(names, totals, strict=True) if total == totals.min()]
    outcome = "wins" if len(winners) == 1 else "tie"
    return Result(
        rules=rules,
        title=f"Match {game:,} of the tournament with seed {seed}",
        rows=rows,
        columns=[
            Column("hole"),
            Column("policy"),
            Column("layout"),
            Column("text", "What happens"),
        ],
        headline={
            "game": game,
            "seed": seed,
            "scores": [int(totals[order.index(policy)]) for policy in range(len(order))],
            "winners": winners,
            "stalled": stalled,
        },
        notes=stalled_notes(stalled, rules),
        verdict=f"{' and '.join(winners)} {outcome} with {points_text(int(totals.min()))}.",
    )
