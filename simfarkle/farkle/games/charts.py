"""Charts of whole games."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from simfarkle.core import charts
from simfarkle.core.estimates import Z95
from simfarkle.farkle.charts import threshold_bars

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.results import Result

_MOST_ANNOTATED, _MOST_NAMED = 12, 40


def draw_round_robin(result: Result, ax: Axes) -> None:
    order = np.argsort([-row.win_share for row in result.rows], kind="stable")
    percents = 100 * np.array(result.matrix, float)[np.ix_(order, order)]
    count = len(order)
    spread = max(float(np.nanmax(np.abs(percents - 50))), 1.0)
    charts.resize(ax, 9, min(max(3.6 + 0.35 * count, 5), 10))
    edges = (0.5, count + 0.5, count + 0.5, 0.5)
    image = ax.imshow(
        percents,
        cmap=charts.SEQUENTIAL,
        vmin=50 - spread,
        vmax=50 + spread,
        aspect="auto",
        extent=edges,
        interpolation="nearest",
    )
    ax.figure.colorbar(image, ax=ax, label="Games that the row's policy wins (%)")
    ranks = range(1, count + 1)
    if count <= _MOST_NAMED:
        lines = 2 if count <= _MOST_ANNOTATED else 1
        names = [charts.literal(result.rows[index].policy, 30, lines) for index in order]
        ax.set_yticks(ranks, [f"{name}  {rank}" for rank, name in zip(ranks, names, strict=True)])
        ax.set_xticks(ranks if count <= _MOST_NAMED // 2 else ranks[::2])
    if count <= _MOST_ANNOTATED:
        for (row, column), percent in np.ndenumerate(percents):
            if row != column:
                colour = charts.INK if percent > 50 + 0.1 * spread else "white"
                place = column + 1, row + 1
                ax.text(*place, f"{percent:.1f}", ha="center", va="center", color=colour)
    ax.set(xlabel="Opponent, by rank", ylabel="Policy, by rank")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    detail = "Every share is exact."
    if hasattr(result, "matrix_se"):
        margin = 100 * Z95 * np.nanmax(np.array(result.matrix_se, float))
        detail = f"{result.games:,} games a pair: each share is within ± {margin:.1f} (95%)."
    first, second = (result.rows[index].policy for index in order[:2])
    finding = f"{first} wins most, and {percents[0, 1]:.1f}% of its games against {second}"
    close = "too close to call" in result.verdict
    charts.headline(ax, result.verdict.rstrip(".") if close else finding, result, detail)


def draw_search(result: Result, ax: Axes) -> None:
    rows = [
        {"dice": dice, "bank_at": bank_at, "press_from": press_from}
        for dice, bank_at, press_from in zip(
            range(1, 7), result.bank_at, result.press_from, strict=True
        )
    ]
    threshold_bars(ax, rows)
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
        _line(
            panels[1], result, f"bank_at_{dice}", color=colour, marker=marker, label=f"{dice} dice"
        )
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
