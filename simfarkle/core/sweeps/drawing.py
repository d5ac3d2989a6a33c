"""A sweep's chart: a panel for each figure that changes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Z95
from simfarkle.core.sweeps.measures import Measure
from simfarkle.core.sweeps.words import all_numbers, value_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result
    from simfarkle.core.report.table import Row

_MOST_MARKED, _MOST_TICKS, _NAME_WIDTH = 40, 8, 22


def draw_sweep(
    measures: Sequence[Measure], swept: str, detail: str, result: Result, ax: Axes
) -> None:
    """Numbers run along the bottom, and other values down the side, labelled `swept`."""
    rows, axes = result.rows, list(dict.fromkeys(measure.axis for measure in measures))
    numeric = all_numbers(rows)
    across = 2 if len(axes) == 4 else min(len(axes), 3)
    tier_inches = 2.9 if numeric else min(1.3 + 0.3 * len(rows), 40)
    tiers = -(-len(axes) // across)
    charts.resize(ax, 6.5 + 1.5 * across, 1.7 + tier_inches * tiers)
    panels = _panels(ax, len(axes), across, 0.2 if numeric else 0.08, 0.65 / tier_inches)
    for place, (panel, label) in enumerate(zip(panels, axes, strict=True)):
        shown = [measure for measure in measures if measure.axis == label]
        if numeric:
            _lines(panel, shown, sorted(rows, key=lambda row: row.value))
            panel.set(xlabel=swept, ylabel=label)
        else:
            _dots(panel, shown, rows, named=not place % across)
            panel.set(xlabel=label, ylabel=swept * (not place % across))
        if any(measure.legend or measure.is_share for measure in shown):
            above: dict[str, Any] = {"loc": "upper left", "ncols": 3, "handletextpad": 0.3}
            panel.legend(
                fontsize="small", columnspacing=1, borderpad=0.2, **{} if numeric else above
            )
    charts.headline(ax, result.verdict.rstrip("."), result, detail)
    charts.fit_panels(ax, 4.5 + 1.5 * across, 0.8 * (tier_inches * tiers - 0.7))


def _panels(ax: Axes, count: int, across: int, gap: float, drop: float) -> list[Axes]:
    """In the space of `ax`. `gap` and `drop` are the shares of a cell kept for labels."""
    if count == 1:
        return [ax]
    ax.set_axis_off()
    width, height = 1 / (across - gap), 1 / (-(-count // across) - drop)
    return [
        ax.inset_axes(
            (left * width, 1 - (tier + 1 - drop) * height, (1 - gap) * width, (1 - drop) * height)
        )
        for tier, left in (divmod(place, across) for place in range(count))
    ]


def _series(measure: Measure, rows: Sequence[Row], place: int) -> tuple[Any, Any, dict[str, Any]]:
    """The figures, their 95% margins, and how to mark them."""
    scale = 100 if measure.is_share else 1
    figures = scale * np.array([row[measure.key] for row in rows], float)
    margins = scale * Z95 * np.array([measure.error(row) for row in rows])
    size, tone = 5 * (len(rows) < _MOST_MARKED), charts.colours()
    style = {
        "color": (tone.main, tone.accent, tone.quiet)[place],
        "marker": "os^"[place],
        "markersize": size,
        "capsize": size / 2,
        "label": measure.legend or None,
    }
    return figures, margins if margins.any() else None, style


def _par() -> dict[str, Any]:
    return {"color": charts.colours().quiet, "linestyle": "--", "linewidth": 1, "label": "Par"}


def _lines(ax: Axes, measures: Sequence[Measure], rows: Sequence[Row]) -> None:
    values = [row.value for row in rows]
    for place, measure in enumerate(measures):
        figures, margins, style = _series(measure, rows, place)
        ax.errorbar(values, figures, margins, **style)
    if measures[0].is_share:
        ax.plot(values, [100 / row.players for row in rows], **_par())
    ax.locator_params(axis="x", nbins=5, integer=True, min_n_ticks=1)
    if len(values) <= _MOST_TICKS and len({*np.diff(values)}) <= 1 and max(map(abs, values)) < 1000:
        ax.set_xticks(values)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(_tick)
    ax.grid(axis="y")


def _dots(ax: Axes, measures: Sequence[Measure], rows: Sequence[Row], named: bool) -> None:
    places = np.arange(len(rows))
    for place, measure in enumerate(measures):
        figures, margins, style = _series(measure, rows, place)
        beside = 0.2 * (place - (len(measures) - 1) / 2)
        style |= {"linestyle": "none", "markersize": 6}
        ax.errorbar(figures, places + beside, xerr=margins, **style)
    if measures[0].is_share:
        ax.vlines([100 / row.players for row in rows], places - 0.5, places + 0.5, **_par())
    names = [charts.literal(value_text(row.value), _NAME_WIDTH, 2) * named for row in rows]
    ax.set_yticks(places, names)
    ax.set_ylim(len(rows) - 0.5, -1)  # with room for a legend
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", nbins=5)
    ax.xaxis.set_major_formatter(_tick)
    ax.margins(x=0.1)
    ax.grid(axis="y")


def _tick(value: float, _: object) -> str:
    return f"{value:,.10g}".replace("-", "−")
