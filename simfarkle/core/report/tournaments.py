"""The result of whole games between policies, the same for every game.

Policies sit in the order given, and policy `game % players` starts. A kernel counts each game in
`outcomes[starter, winners]`, where bit p of `winners` says that policy p won or tied for the win.
An unfinished game has no bit set.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Z95, Paired
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Rules

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.run.runner import Run

WHOLE_WIN = 840  # divides evenly among up to eight tied players


def no_outcomes(players: int) -> Ints:
    return np.zeros((players, 1 << players), np.int64)


def win_shares(outcomes: Ints, by_seat: bool = False) -> Paired:
    """The share of the wins that went to each policy, or to each place in the turn order."""
    players = len(outcomes)
    won = (np.arange(1 << players)[:, None] >> np.arange(players)) & 1
    shares = won * WHOLE_WIN // np.maximum(won.sum(axis=1, keepdims=True), 1)
    sums, products = np.zeros(players, np.int64), np.zeros((players, players), np.int64)
    for starter, counts in enumerate(outcomes):
        seen = np.roll(shares, -starter, axis=1) if by_seat else shares
        sums += counts @ seen
        products += (seen.T * counts) @ seen
    return Paired(int(outcomes.sum()), sums, products, 1 / WHOLE_WIN)


def tournament_result(
    rules: Rules,
    names: Sequence[str],
    run: Run,
    *,
    unit: str = "games",
    headline: Mapping[str, Any] | None = None,
    notes: Sequence[str] = (),
    seating: str = "the starter rotating",
    twins: Sequence[str] = (),
    caution: str = "",
) -> Result:
    """The result of a run whose tally has `outcomes`. A game adds its own figures and notes.

    Policies with the same item of `twins` play alike, so none of them is called best.
    """
    outcomes = run.tally["outcomes"]
    shares, places = (
        win_shares(outcomes),
        win_shares(run.tally.get("places", outcomes), by_seat=True),
    )
    estimates = [shares.estimate(index) for index in range(len(names))]
    seats = [places.estimate(index) for index in range(len(names))]
    unfinished = int(outcomes[:, 0].sum())
    spec = shares.digits(".2%")
    order = ", ".join(f"{seat.mean:{spec}} ± {seat.margin:{spec}}" for seat in seats)
    notes = [f"Wins by turn order: {order}.", *notes]
    if unfinished:
        notes.append(f"{unfinished:,} {unit} were stopped unfinished; nobody won those.")
    verdict, best = shares.verdict(names, spec, f"of the {unit}"), shares.ranking()[0]
    if len(alike := [n for n, twin in enumerate(twins) if twin == twins[best]]) > 1:
        verdict = _among_twins(names, shares, alike, spec, unit)
    return Result(
        rules=rules,
        title=f"Tournament of {run.trials:,} {unit}, {seating} (seed {run.seed})",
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
            "seats": [seat.mean for seat in seats],
            "seats_se": [seat.se for seat in seats],
            "differences": shares.differences(names),
            "unfinished": unfinished,
            **(headline or {}),
            **run.headline(),
        },
        notes=notes,
        verdict=verdict + caution,
        chart=functools.partial(draw_win_shares, spec),
    )


def _among_twins(
    names: Sequence[str], shares: Paired, alike: list[int], spec: str, unit: str
) -> str:
    """Where the policy that won most has several seats, it is judged by their mean."""
    name, means = names[alike[0]], [shares.estimate(place).mean for place in alike]
    mean, spread = sum(means) / len(means), f"from {min(means):{spec}} to {max(means):{spec}}"
    verdict = f"The {len(alike)} seats of {name} play alike, and win {spread} of the {unit}"
    if not (others := [place for place in shares.ranking() if place not in alike]):
        return f"{verdict}: too close to call."
    rival = f"{shares.estimate(others[0]).mean:{spec}} for {names[others[0]]}"
    return f"{verdict}: {mean:{spec}} on average, against {rival}."


def draw_win_shares(spec: str, result: Result, ax: Axes) -> None:
    names = [row.policy for row in result.rows]
    shares = [row.win_share for row in result.rows]
    margins = [Z95 * row.se for row in result.rows]
    charts.estimate_bars(ax, names, shares, margins, spec)
    ax.xaxis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
    ax.set_xlabel("Share of the wins" + (", with 95% intervals" if any(margins) else ""))
    best = max(result.rows, key=lambda row: row.win_share)
    finding = f"{best.policy} wins most, with {best.win_share:{spec}}"
    finding += f" ± {Z95 * best.se:{spec}}" * bool(best.se)
    if "too close to call" in result.verdict:
        finding = "The leaders are too close to call"
    elif " play alike, " in result.verdict:
        finding = result.verdict.partition(": ")[0]
    charts.headline(ax, finding, result, f"Par is {1 / len(names):.1%}.")
