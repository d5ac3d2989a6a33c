"""Trash's charts."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Z95

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result


def draw_chances(result: Result, ax: Axes, win: Floats) -> None:
    sizes = range(1, result.rules.to_dict()["cards"] + 1)
    percents = 100 * win[1 : sizes.stop, 1 : sizes.stop]
    middle, reach = 50, max(abs(percents - 50).max(), 1)
    charts.resize(ax, height=6.4)
    cells = ax.pcolormesh(
        [size - 0.5 for size in (*sizes, sizes.stop)],
        [size - 0.5 for size in (*sizes, sizes.stop)],
        percents,
        vmin=middle - reach,
        vmax=middle + reach,
        edgecolors=charts.colours().paper,
        linewidth=0.5,
    )
    ax.set(xticks=sizes, yticks=sizes, xlabel="The other player's slots", ylabel="Starter's slots")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(False)
    texts = {
        (other + 1, mover + 1): (percent, percent)
        for (mover, other), percent in np.ndenumerate(percents)
    }
    charts.write_in_cells(ax, cells, texts)
    finding, length = result.verdict.rstrip(".").split(", in ")
    detail = "Each cell is the starter's % of hands won, exactly, both taking every discard "
    detail += f"that fits. Such a hand averages {length}."
    charts.headline(ax, finding, result, detail)


def draw_hands(spec: str, hands: int, result: Result, ax: Axes) -> None:
    names = [
        f"{f'Seat {seat}' if seat > 1 else 'Starter'}: {row.policy}, {row.cards} slots"
        for seat, row in enumerate(result.rows, 1)
    ]
    shares, margins = [row.win for row in result.rows], [Z95 * row.se for row in result.rows]
    charts.estimate_bars(ax, names, shares, margins, spec)
    ax.set_xlabel(f"Share of {hands:,} hands won, with 95% intervals")
    charts.headline(ax, result.verdict.rstrip("."), result)
