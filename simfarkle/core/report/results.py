"""What every verb returns: rows, headline figures, a verdict, and often a chart."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Z95, Paired, with_margin
from simfarkle.core.report.phrases import enough_digits, lead, too_close
from simfarkle.core.report.table import (
    NO_CHART,
    Column,
    Report,
    Row,
    Rules,
    as_html,
    as_markdown,
    as_table,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from simfarkle.core.run.runner import Run

_DIGITS = 9  # exact means that agree to this many places are equal


class Result(Report):
    """A table of `rows`. Its headline figures, the JSON's other keys, are attributes too."""

    def to_frame(self) -> pd.DataFrame:
        """The rows, as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame([dict(row) for row in self.rows], columns=self._keys())

    def to_markdown(self) -> str:
        """What `--format markdown` prints."""
        return as_markdown(self)

    def plot(self, ax: Axes | None = None, title: str | None = None) -> Axes:
        """Draw the result's chart on `ax`, or on a new figure, and return the axes.

        The title is the finding, unless one is given or `ax` has one. Colours and fonts follow
        matplotlib's style, where one is set.
        """
        from matplotlib.axes import Axes

        if self._chart is None:
            raise SimfarkleError(NO_CHART)
        if not isinstance(ax, Axes | None):
            raise SimfarkleError(f"ax must be one matplotlib Axes, not {quoted(ax)}.")
        if not isinstance(title, str | None):
            raise SimfarkleError(f"title must be text, not {quoted(title)}.")
        ax = ax or charts.new_axes()
        with charts.house_style(like=ax):
            charts.draw(self, ax, title)
        return ax

    def __repr__(self) -> str:
        return as_table(self)

    def _repr_html_(self) -> str:
        return as_html(self)


class Advice(Result):
    """Moves ranked best first, each with its `value` and its `loss` against the best."""

    @property
    def best(self) -> Row | None:
        """The best move, or None where there is no move to make."""
        return self.rows[0] if self.rows else None


def best_first(values: Sequence[float]) -> list[int]:
    """Their places. Ties keep their order."""
    return sorted(range(len(values)), key=lambda place: -round(values[place], 11))


def comparison_result(
    rules: Rules,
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
    exact_only = None not in exact_means.values()
    figures = [row.exact_mean if exact_only else row.mean for row in rows]
    order = sorted(range(len(rows)), key=lambda index: -round(figures[index], _DIGITS))
    spec = enough_digits(",.2f", figures)
    verdict = paired.verdict(names, spec, f"points a {trial}")
    if exact_only:
        verdict = _exact_verdict([rows[index] for index in order], spec, trial)

    def behind(row: Row) -> str:
        if row.policy == names[order[0]]:
            return "-"
        if exact_only:
            return format(abs(figures[order[0]] - row.exact_mean), spec)
        return paired.difference(order[0], names.index(row.policy)).text(spec)

    sample = f"a {trial} over {run.trials:,} {trial}s, with 95% intervals"
    label = f"Mean points {sample}"
    if exact_only:
        label = f"Exact points a {trial}; whiskers are 95% intervals from {run.trials:,} {trial}s"
    return Result(
        rules=rules,
        title=f"Points {sample} (seed {run.seed})",
        rows=rows,
        columns=[
            Column("policy"),
            Column("exact_mean", "Exact", spec),
            Column("mean", "Simulated", with_margin("mean", "se", spec)),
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
        chart=functools.partial(_draw, label, figures, spec),
    )


def _exact_verdict(ranked: Sequence[Row], spec: str, trial: str) -> str:
    best, *others = ranked
    if not others:
        return f"{best.policy} averages {best.exact_mean:{spec}} points a {trial}."
    means = [row.exact_mean for row in ranked]
    if too_close(means):
        return f"{best.policy} and {others[0].policy} are too close to call: their means are equal."
    more = f"{lead(means):{spec}} points a {trial} more"
    return f"{best.policy} scores most: {more} than {others[0].policy}."


def _draw(label: str, figures: list[float], spec: str, result: Result, ax: Axes) -> None:
    rows = result.rows
    names, margins = [row.policy for row in rows], [Z95 * row.se for row in rows]
    charts.estimate_bars(ax, names, figures, margins, spec, centres=[row.mean for row in rows])
    ax.set_xlabel(label)
    charts.headline(ax, result.verdict.rstrip("."), result)
