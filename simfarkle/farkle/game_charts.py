"""Charts of whole games."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from simfarkle.core import charts
from simfarkle.core.estimates import Z95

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
    charts.headline(ax, result.verdict.rstrip("."), result, detail)
