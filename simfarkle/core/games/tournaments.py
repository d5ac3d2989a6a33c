"""The `tournament` verb of every game: who wins most, in words and as a chart."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from simfarkle.core.games.contests import Contest, seat_shares, unfinished_games, win_shares
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Z95, Shares
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column
from simfarkle.core.run.jobs import check_run, parse_trials
from simfarkle.core.run.runner import Run, simulate

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def play_tournament(
    contest: Contest,
    games: Count,
    seed: Count | None,
    workers: Count | None,
    executor: Any,
    checkpoint: PathLike | None,
) -> Result:
    check_run(seed, workers, checkpoint)
    job = contest.job(parse_trials(games, "games"))
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)
    return tournament_result(contest, run)


def tournament_result(contest: Contest, run: Run) -> Result:
    game, names, seating = contest.game, contest.names, contest.seating
    shares, places = win_shares(run.tally), seat_shares(run.tally)
    estimates = [shares.estimate(policy) for policy in range(len(names))]
    seats = [places.estimate(place) for place in range(seating.players)]
    spec, unfinished = shares.digits(".2%"), unfinished_games(run.tally)
    figures = game.figures(contest.rules, run.tally, run.trials, seating)

    notes = [f"Wins by turn order: {', '.join(seat.text(spec) for seat in seats)}."]
    if seating.tables > 1:
        par = f"par is {1 / seating.players:.1%}"
        notes.insert(0, f"Each share is of that policy's {shares.trials:,} {game.plural}; {par}.")
    notes += figures.notes
    if unfinished:
        notes.append(unfinished_note(unfinished, game.plural))
    if unfinished == run.trials:
        verdict = finding = none_finished(game.noun)
    else:
        verdict, finding = _verdict(contest, shares, spec)
    return Result(
        rules=contest.rules,
        title=f"Tournament of {run.trials:,} {game.plural}, {contest.setting} (seed {run.seed})",
        rows=[
            {"policy": name, "win_share": estimate.mean, "se": estimate.se}
            for name, estimate in zip(names, estimates, strict=True)
        ],
        columns=[
            Column("policy"),
            Column("win_share", format=spec),
            Column("se", "± (95%)", lambda row: f"{Z95 * row.se:{spec}}"),
        ],
        headline={
            "objective": "win",
            "games": run.trials,
            "players": seating.players,
            "shuffle": seating.shuffle,
            "seats": [seat.mean for seat in seats],
            "seats_se": [seat.se for seat in seats],
            "differences": shares.differences(names),
            "unfinished": unfinished,
            **contest.asked,
            **figures.headline,
            **run.headline(),
        },
        notes=[*notes, *game.default_notes(contest.rules, contest.field)],
        verdict=verdict,
        chart=functools.partial(draw_win_shares, spec, finding, seating.players),
    )


def unfinished_note(count: int, plural: str = "games") -> str:
    return f"{count:,} {plural} were stopped unfinished; nobody won those."


def none_finished(noun: str = "game") -> str:
    return f"No {noun} finished, so nobody won."


def _verdict(contest: Contest, shares: Shares, spec: str) -> tuple[str, str]:
    """The closing sentence, and its short form for a chart."""
    best, *others = shares.ranking()
    alike = [place for place, twin in enumerate(contest.twins) if twin == contest.twins[best]]
    if len(alike) > 1:
        verdict = _among_twins(contest, shares, alike, spec)
        return verdict, verdict.partition(": ")[0]
    in_order = contest.seating.players > 2 and not contest.seating.shuffle
    claim = "wins most in this seating" if in_order else "is best"
    if contest.asked:
        claim = "wins most from here"
    unit = f"of {'its' if contest.seating.tables > 1 else 'the'} {contest.game.plural}"
    verdict = shares.verdict(contest.names, spec, unit, claim=claim)
    if not all(shares.is_clear(best, other) for other in others):
        return verdict, "The leaders are too close to call"
    finding = f"{contest.names[best]} {'wins most' if claim == 'is best' else claim}"
    return verdict, f"{finding}, with {shares.estimate(best).text(spec)}"


def _among_twins(contest: Contest, shares: Shares, alike: list[int], spec: str) -> str:
    """Where the policy that won most has several seats, it is judged by their mean."""
    names, means = contest.names, [shares.estimate(place).mean for place in alike]
    spread = f"from {min(means):{spec}} to {max(means):{spec}} of the {contest.game.plural}"
    verdict = f"The {len(alike)} seats of {names[alike[0]]} play alike, and win {spread}"
    if not (others := [place for place in shares.ranking() if place not in alike]):
        return f"{verdict}: too close to call."
    rival = f"{shares.estimate(others[0]).mean:{spec}} for {names[others[0]]}"
    return f"{verdict}: {sum(means) / len(means):{spec}} on average, against {rival}."


def draw_win_shares(spec: str, finding: str, players: int, result: Result, ax: Axes) -> None:
    names = [row.policy for row in result.rows]
    shares = [row.win_share for row in result.rows]
    margins = [Z95 * row.se for row in result.rows]
    charts.estimate_bars(ax, names, shares, margins, spec)
    ax.set_xlabel("Share of the wins" + (", with 95% intervals" if any(margins) else ""))
    charts.headline(ax, finding.rstrip("."), result, f"Par is {1 / players:.1%}.")
