"""The result of policies scored on the same trials, the same for every game that has one."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from simfarkle.core import charts
from simfarkle.core.estimates import Z95, Paired
from simfarkle.core.results import Column, Result, Row
from simfarkle.core.rules import GameRules

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.runner import Run

_DIGITS = 9  # exact means that agree to this many places are equal


def comparison_result(
    rules: GameRules,
    exact_means: Mapping[str, float | None],
    run: Run,
    *,
    trial: str,
    step: int = 1,
    more: Mapping[Column, Sequence[float]] | None = None,
    notes: Sequence[str] = (),
) -> Result:
    """The result of a run whose tally has `sums` and `products`, in steps of `step` points.

    `exact_means` is by policy name, `trial` is "turn" or "game", and `more` adds columns.
    """
    names, more = list(exact_means), more or {}
    paired = Paired(run.trials, run.tally["sums"], run.tally["products"], step)
    rows = []
    for index, (name, exact) in enumerate(exact_means.items()):
        points = paired.estimate(index)
        row = Row(policy=name, exact_mean=exact, mean=points.mean, se=points.se, sd=points.sd)
        rows.append(Row(row, **{column.key: values[index] for column, values in more.items()}))
    order, verdict = paired.ranking(), paired.verdict(names, ",.2f", f"points a {trial}")
    if None not in exact_means.values():
        order = sorted(range(len(rows)), key=lambda index: -round(rows[index].exact_mean, _DIGITS))
        verdict = _exact_verdict([rows[index] for index in order], trial)

    def behind(row: Row) -> str:
        gap = paired.difference(order[0], names.index(row.policy))
        return "-" if row.policy == names[order[0]] else f"{gap.mean:,.2f} ± {gap.margin:,.2f}"

    sample = f"a {trial} over {run.trials:,} {trial}s, with 95% intervals"
    return Result(
        rules=rules,
        title=f"Points {sample} (seed {run.seed})",
        rows=rows,
        columns=[
            Column("policy"),
            Column("exact_mean", "Exact", ",.2f"),
            Column("mean", "Simulated", lambda row: f"{row.mean:,.2f} ± {Z95 * row.se:,.2f}"),
            Column("mean", "Behind best", behind),
            Column("sd", "SD", ",.1f"),
            *more,
        ],
        headline={
            "objective": "points",
            f"{trial}s": run.trials,
            "differences": paired.differences(names),
            **run.headline(),
        },
        notes=notes,
        verdict=verdict,
        chart=functools.partial(_draw, f"Mean points {sample}"),
    )


def _exact_verdict(ranked: Sequence[Row], trial: str) -> str:
    best, *others = ranked
    if not others:
        return f"{best.policy} averages {best.exact_mean:,.2f} points a {trial}."
    gap = best.exact_mean - others[0].exact_mean
    if gap < 10**-_DIGITS:
        return f"{best.policy} and {others[0].policy} are too close to call: their means are equal."
    lead = f"{gap:,.2f}" if gap >= 0.01 else f"{gap:.1g}"
    return f"{best.policy} scores most: {lead} points a {trial} more than {others[0].policy}."


def _draw(label: str, result: Result, ax: Axes) -> None:
    rows = result.rows
    names, means = [row.policy for row in rows], [row.mean for row in rows]
    charts.estimate_bars(ax, names, means, [Z95 * row.se for row in rows], ",.1f")
    ax.set_xlabel(label)
    charts.headline(ax, result.verdict.rstrip("."), result)
