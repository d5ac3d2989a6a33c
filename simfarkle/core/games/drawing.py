"""The chart of a tournament's games: how long they last, and by how much they are won."""

from __future__ import annotations

import math
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from simfarkle.core.games.columns import Summary, quantile
from simfarkle.core.report import charts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result

_MOST_BARS, _TAIL = 50, 0.0005


def draw_games(summary: Summary, noun: str, score_unit: str, result: Result, ax: Axes) -> None:
    """Where every game has the same length, only the margins are drawn."""
    shown = [(summary.margins, f"Winning margin ({score_unit}s)")] * bool(summary.margins)
    if len(summary.lengths) > 1 or not shown:
        shown.insert(0, (summary.lengths, "Length (turns, everybody's counted)"))
    panels = [ax]
    if len(shown) > 1:
        charts.resize(ax, 9)
        ax.set_axis_off()
        panels = [ax.inset_axes((left, 0, 0.44, 1)) for left in (0, 0.56)]
    for panel, (counts, label) in zip(panels, shown, strict=True):
        _histogram(panel, counts)
        panel.set(xlabel=label, ylabel=f"Share of the {noun} (%)")
    detail = f"{result.games:,} {noun}: {', '.join(result.policies)}."
    charts.headline(ax, result.verdict.rstrip("."), result, detail)
    charts.fit_panels(ax, 7, 1.5)


def _histogram(ax: Axes, counts: Counter[int]) -> None:
    """Each bar spans the same number of possible values, so that none stands out by accident."""
    values, games = np.array(sorted(counts.items())).T
    low, high = quantile(counts, _TAIL), quantile(counts, 1 - _TAIL)
    step = math.gcd(*(values - low).tolist()) or 1
    width = step * -(-((high - low) // step + 1) // _MOST_BARS)
    edges = np.arange(low - step / 2, high + width, width)
    heights, _ = np.histogram(values, edges, weights=100 * games / games.sum())
    ax.bar(edges[:-1] + width / 2, heights, 0.9 * width, color=charts.colours().pale)
    median = quantile(counts, 0.5)
    ax.axvline(median, color=charts.colours().accent, linewidth=2, label=f"Median: {median:,}")
    ax.legend(loc="upper right")
    ax.margins(y=0.12)
    ax.locator_params(axis="x", nbins=6, integer=True, min_n_ticks=1)
    ax.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}".replace("-", "−"))
    ax.grid(axis="y")
