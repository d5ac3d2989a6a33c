"""Charts of whole games."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from simfarkle.core.report import charts
from simfarkle.core.report.digits import chance_digits
from simfarkle.core.report.estimates import Z95
from simfarkle.farkle.verbs.charts.turns import threshold_bars

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result

_MOST_ANNOTATED, _MOST_NAMED = 12, 40


def draw_round_robin(best: int, next_best: int, spec: str, result: Result, ax: Axes) -> None:
    """The policies keep the order and the numbers that they have in the table."""
    shares = np.array(result.matrix, float)
    percents, count = 100 * shares, len(shares)
    spread = max(float(np.nanmax(np.abs(percents - 50))), 1.0)
    charts.resize(ax, 9, min(max(3.6 + 0.35 * count, 5), 10))
    edges = (0.5, count + 0.5, count + 0.5, 0.5)
    image = ax.imshow(
        percents,
        vmin=50 - spread,
        vmax=50 + spread,
        aspect="auto",
        extent=edges,
        interpolation="nearest",
    )
    ax.figure.colorbar(image, ax=ax, label="Games that the row's policy wins (%)")
    numbers = range(1, count + 1)
    if count <= _MOST_NAMED:
        lines = 2 if count <= _MOST_ANNOTATED else 1
        names = [charts.literal(row.policy, 30, lines) for row in result.rows]
        ax.set_yticks(numbers, [f"{name}  {n}" for n, name in enumerate(names, 1)])
        ax.set_xticks(numbers if count <= _MOST_NAMED // 2 else numbers[::2])
    ax.set(xlabel="Opponent, by number", ylabel="Policy")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(False)
    if count <= _MOST_ANNOTATED:
        cells = {
            (column + 1, row + 1): (100 * share, format(share, spec).rstrip("%"))
            for (row, column), share in np.ndenumerate(shares)
            if row != column
        }
        charts.write_in_cells(ax, image, cells, 10)
    share, detail = format(shares[best, next_best], spec), "Every share is exact."
    if hasattr(result, "matrix_se"):
        margin = Z95 * np.nanmax(np.array(result.matrix_se, float))
        within = format(margin, chance_digits(spec, margin))
        detail = f"{result.games:,} games a pair: each share is within ± {within} (95%)."
        own = Z95 * result.matrix_se[best][next_best]
        share += f" ± {own:{chance_digits(spec, own)}}"
    first, second = result.rows[best].policy, result.rows[next_best].policy
    finding = f"{first} wins most, and {share} of its games against {second}"
    clear = result.verdict.startswith(f"{first} is best")
    charts.headline(ax, finding if clear else result.verdict.rstrip("."), result, detail)


def draw_search(
    least: Sequence[float],
    banks: Sequence[int | None],
    presses: Sequence[int | None],
    result: Result,
    ax: Axes,
) -> None:
    rows = [
        {"dice": dice, "bank_at": bank_at, "press_from": press_from}
        for dice, bank_at, press_from in zip(itertools.count(1), banks, presses)
    ]
    threshold_bars(ax, rows, least)
    finding = f"The best {result.family} policy with keep={result.keep}"
    charts.headline(
        ax,
        f"{finding}: {result.verdict.removeprefix('It ').rstrip('.')}",
        result,
        result._title + ".",
    )


def draw_policy_sweep(result: Result, ax: Axes) -> None:
    """Values that are not numbers stand side by side."""
    rows, values = result.rows, [row.value for row in result.rows]
    numeric = all(
        isinstance(value, int | float) and not isinstance(value, bool) for value in values
    )
    if numeric:
        rows = sorted(rows, key=lambda row: row.value)
    places = [row.value for row in rows] if numeric else range(len(rows))
    figures, margins = [row.exact_mean for row in rows], None
    ax.set_ylabel("Exact mean (points a turn)")
    if result.objective == "win":
        figures = [100 * row.win_share for row in rows]
        margins = [100 * Z95 * row.se for row in rows]
        ax.set_ylabel("Games won (%), with 95% intervals")
    size, line = 4 if len(rows) < 40 else 0, "o-" if numeric else "o"
    colour = charts.colours().main
    ax.errorbar(places, figures, margins, fmt=line, color=colour, ms=size, capsize=size / 2)
    if numeric:
        ax.xaxis.set_major_formatter("{x:,.10g}")
        ax.locator_params(axis="x", nbins=6)
    else:
        ax.set_xticks(places, [charts.literal(str(value), 14) for value in values])
        ax.set_xlim(-0.5, len(values) - 0.5)
    ax.grid(axis="y")
    ax.set_xlabel(charts.literal(f"X in {result.parameter}", 80))
    charts.headline(ax, result.verdict.rstrip("."), result, result._title + ".")
