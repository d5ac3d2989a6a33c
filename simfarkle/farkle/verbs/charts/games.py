"""Charts of whole games."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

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
    close = "too close to call" in result.verdict
    charts.headline(ax, result.verdict.rstrip(".") if close else finding, result, detail)


def draw_search(least: Sequence[float], result: Result, ax: Axes) -> None:
    rows = [
        {"dice": dice, "bank_at": bank_at, "press_from": press_from}
        for dice, bank_at, press_from in zip(itertools.count(1), result.bank_at, result.press_from)
    ]
    threshold_bars(ax, rows, least)
    finding = f"The best {result.family} policy with keep={result.keep}"
    charts.headline(ax, f"{finding}: {result.verdict[3:].rstrip('.')}", result, result._title + ".")


def _line(
    ax: Axes, result: Result, key: str, error: str = "", scale: int = 1, **style: Any
) -> None:
    """One figure against the swept value. Values that are not numbers stand side by side."""
    values = [row.value for row in result.rows]
    numeric = all(
        isinstance(value, int | float) and not isinstance(value, bool) for value in values
    )
    places = np.array(values if numeric else range(len(values)))
    order = np.argsort(places, kind="stable")
    figures = scale * np.array([row[key] for row in result.rows], float)
    margins = scale * Z95 * np.array([row[error] for row in result.rows])[order] if error else None
    style = {"color": charts.BLUE, "marker": "o", "linestyle": "-" if numeric else "none", **style}
    size = 4 if len(values) < 40 else 0
    ax.errorbar(places[order], figures[order], margins, markersize=size, capsize=size / 2, **style)
    if numeric:
        ax.xaxis.set_major_formatter("{x:,.10g}")
        ax.locator_params(axis="x", nbins=6)
    else:
        ax.set_xticks(places, [charts.literal(str(value), 14) for value in values])
        ax.set_xlim(-0.5, len(values) - 0.5)
    ax.grid(axis="y")


def draw_policy_sweep(result: Result, ax: Axes) -> None:
    if result.objective == "win":
        _line(ax, result, "win_share", "se", 100)
        ax.set_ylabel("Games won (%), with 95% intervals")
    else:
        _line(ax, result, "exact_mean")
        ax.set_ylabel("Exact mean (points a turn)")
    ax.set_xlabel(charts.literal(f"X in {result.parameter}", 80))
    charts.headline(ax, result.verdict.rstrip("."), result, result._title + ".")


def draw_rule_sweep(result: Result, ax: Axes) -> None:
    """Two panels for a turn, over two for a game if any was played."""
    tiers = 2 if result.objective == "win" else 1
    charts.resize(ax, 9, 2 + 2.6 * tiers)
    ax.set_axis_off()
    height = 1 / tiers
    panels = [
        ax.inset_axes((left, 1 - (tier + 0.8) * height, 0.41, 0.78 * height))
        for tier in range(tiers)
        for left in (0.03, 0.58)
    ]
    _line(panels[0], result, "expected", label="Opened")
    _line(panels[0], result, "expected_unopened", color=charts.ORANGE, marker="s", label="Unopened")
    for dice, colour, marker in (
        (4, charts.BLUE, "o"),
        (3, charts.ORANGE, "s"),
        (2, charts.GREY, "^"),
    ):
        if (key := f"bank_at_{dice}") in result.rows[0]:
            _line(panels[1], result, key, color=colour, marker=marker, label=f"{dice} dice")
    labels = ["Best mean (points a turn)", "Bank from (points)"]
    for panel in panels[:2]:
        low, high = panel.get_ylim()
        panel.set_ylim(low, high + 0.2 * (high - low))
        panel.legend(loc="upper left", ncols=3, fontsize=9, columnspacing=1, borderpad=0)
    if tiers == 2:
        _line(panels[2], result, "turns", "turns_se")
        _line(panels[3], result, "first_seat", "first_seat_se", 100)
        labels += ["Game length (turns)", "Starter's wins (%)"]
    for panel, label in zip(panels, labels, strict=True):
        panel.set(xlabel=result.parameter, ylabel=label)
    detail = f"{result.players} players; bars are 95% intervals." if tiers == 2 else ""
    charts.headline(ax, result.verdict.rstrip("."), result, detail)
