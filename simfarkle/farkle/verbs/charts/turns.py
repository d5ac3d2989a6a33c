"""Charts of one turn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from simfarkle.core.report import charts
from simfarkle.farkle.wording import number_word, threshold_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result
    from simfarkle.core.report.table import Row


def threshold_bars(ax: Axes, rows: Sequence[Mapping[str, Any]], least: Sequence[float]) -> None:
    series = {"Bank from": ("bank_at", charts.colours().main)}
    if any(row["press_from"] for row in rows):
        series["Press from"] = ("press_from", charts.colours().accent)
    totals = sorted(row[key] for key, _ in series.values() for row in rows if row[key])
    # The threshold for hot dice dwarfs the rest, so its bar is cut and labelled.
    tallest = totals[-1] if totals else 1
    if len(totals) > 1 and tallest > 2 * totals[-2]:
        tallest = int(1.3 * totals[-2])
    width = 0.8 / len(series)
    for index, (label, (key, colour)) in enumerate(series.items()):
        points = [row[key] for row in rows]
        places = np.arange(1, len(rows) + 1) + (index - (len(series) - 1) / 2) * width
        heights = [min(total or 0, tallest) for total in points]
        bars = ax.bar(places, heights, width * 0.94, color=colour, label=label)
        labels = [text.replace(" ", "\n") for text in map(threshold_text, points, least)]
        ax.bar_label(bars, labels, padding=3, fontsize=charts.type_size(9))
        for place, total in zip(places, points, strict=True):
            if (total or 0) > tallest:
                across = [place - width / 2, place + width / 2]
                ax.plot(
                    across,
                    [0.88 * tallest, 0.92 * tallest],
                    color=charts.colours().paper,
                    linewidth=5,
                )
    counts = range(1, len(rows) + 1)
    ax.set_xticks(counts, [*map(str, counts[:-1]), f"{len(rows)} (hot dice)"])
    ax.set(xlabel="Dice to roll", ylabel="Turn total (points)", ylim=(0, 1.2 * tallest))
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.grid(axis="y")
    ax.legend(loc="upper left", ncols=2)


def draw_thresholds(
    rows: Sequence[Row], least: Sequence[float], remarks: str, result: Result, ax: Axes
) -> None:
    threshold_bars(ax, rows, least)
    more = min(4, len(rows))
    low, high = (threshold_text(rows[n].bank_at, least[n]) for n in (more - 2, more - 1))
    finding, detail = result.verdict.rstrip("."), remarks
    if "never" not in (low, high):
        finding = f"For points, bank from {low} with {number_word(more - 1)} dice to roll, "
        finding += f"and from {high} with {number_word(more)}"
        detail = f"{result.verdict} {remarks}"
    charts.headline(ax, finding, result, detail)


def draw_distribution(result: Result, ax: Axes) -> None:
    points = np.array([row.points for row in result.rows])
    chances = np.array([row.probability for row in result.rows])
    shown = np.cumsum(chances) - chances < 0.995
    width = 0.85 * (np.diff(points).min() if len(points) > 1 else 1)
    ax.bar(points[shown], 100 * chances[shown], width, color=charts.colours().main)
    ax.set(xlabel="Points in the turn (the rarest 0.5% are left off)", ylabel="Chance (%)")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.grid(axis="y")
    detail = f"{result.farkle_rate:.1%} of its turns end in a farkle."
    charts.headline(ax, result.verdict.rstrip("."), result, detail)


def draw_odds(result: Result, ax: Axes) -> None:
    tone = charts.colours()
    series = (("farkle", "Farkle", tone.main, -0.2), ("hot_dice", "Hot dice", tone.accent, 0.2))
    for key, label, colour, shift in series:
        percents = [100 * row[key] for row in result.rows]
        bars = ax.bar(
            np.arange(1, len(percents) + 1) + shift, percents, 0.38, color=colour, label=label
        )
        ax.bar_label(bars, fmt="{:.1f}", padding=3, fontsize=charts.type_size(9))
    ax.set(xlabel="Dice rolled", ylabel="Chance (%)", xticks=range(1, len(result.rows) + 1))
    ax.margins(y=0.2)
    ax.grid(axis="y")
    ax.legend(loc="upper right", ncols=2)
    charts.headline(ax, result.verdict.rstrip("."), result)
