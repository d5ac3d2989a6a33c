"""Charts of perfect two-player play."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from simfarkle.core import charts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.arrays import Floats
    from simfarkle.core.results import Result
    from simfarkle.farkle.duel.grid import Grid
    from simfarkle.farkle.standing import Standing

_CONTOURS = (10, 25, 50, 75, 90)


def draw_wins(grid: Grid, wins: Floats, standing: Standing, result: Result, ax: Axes) -> None:
    charts.resize(ax, 7.2, 6.2)
    scores, percents = grid.points(np.arange(grid.size)), 100 * wins.T
    low, high = scores[0] - grid.unit / 2, scores[-1] + grid.unit / 2
    image = ax.imshow(
        percents,
        cmap=charts.SEQUENTIAL,
        vmin=0,
        vmax=100,
        origin="lower",
        extent=(low, high, low, high),
        aspect="auto",
    )
    ax.figure.colorbar(image, ax=ax, label="Chance that the player to move wins (%)")
    levels = [level for level in _CONTOURS if percents.min() < level < percents.max()]
    if levels and grid.size > 2:
        colours = ["white" if level < 60 else charts.INK for level in levels]
        lines = ax.contour(scores, scores, percents, levels, colors=colours, linewidths=1)
        ax.clabel(lines, fmt="%d%%", fontsize=9)
    if standing.scores[1] <= high:
        ax.plot(*standing.scores, "o", color="white", markeredgecolor=charts.INK, clip_on=False)
    ax.set(xlabel="Score of the player to move (points)", ylabel="Other player's score (points)")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter("{x:,.0f}")
    mine, theirs = standing.scores
    finding = f"Moving at {mine:,} against {theirs:,} wins {result.win:.1%} of games"
    if not mine and not theirs:
        finding = f"The first player wins {result.win:.1%} of games"
    charts.headline(ax, finding, result, "Both play perfectly, and the turn starts fresh.")


def draw_thresholds_by_lead(result: Result, ax: Axes) -> None:
    """A panel for banking and one for pressing, side by side in the space of `ax`."""
    panels = {"bank_from": "Bank from"}
    if any(row.press_from for row in result.rows):
        panels["press_from"] = "Press from"
    charts.resize(ax, 9.5, 5.4)
    ax.set_axis_off()
    styles = zip(
        (charts.GREY, charts.SKY, charts.BLUE, charts.ORANGE, charts.INK, charts.GREY),
        "xv^so*",
        strict=True,
    )
    looks: list[dict[str, Any]] = [
        {"color": colour, "marker": marker, "markersize": 4} for colour, marker in styles
    ]
    looks[-1] |= {"linestyle": "--", "markersize": 7}
    width, first = 1 / len(panels), None
    for place, (key, title) in enumerate(panels.items()):
        panel = ax.inset_axes((place * width + 0.02, 0.02, width - 0.06, 0.9), sharey=first)
        first = first or panel
        for dice, look in enumerate(looks, 1):
            rows = [row for row in result.rows if row.dice == dice]
            totals = [row[key] or np.nan for row in rows]
            label = {1: "1 die", 6: "Hot dice"}.get(dice, f"{dice} dice")
            panel.plot([row.lead for row in rows], totals, label=label, **look)
        panel.set(xlabel="Your lead (points)", yscale="log")
        panel.set_title(title, fontsize=11)
        panel.xaxis.set_major_formatter(lambda lead, _: f"{lead:,.0f}".replace("-", "−"))
        panel.locator_params(axis="x", nbins=5)
        panel.grid()
    assert first is not None
    low, high = first.get_ylim()
    ticks = [size * 10**power for power in range(8) for size in (1, 2, 5)]
    ticks = [tick for tick in ticks if low <= tick <= high]
    first.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
    first.minorticks_off()
    first.set_ylabel("Least turn total (points, log scale)")
    handles, labels = first.get_legend_handles_labels()
    ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(0.96, 0.92), title="To roll")
    three = [row for row in result.rows if row.dice == 3 and row.bank_from]
    finding = "When to bank as the lead changes"
    if len(three) > 1:
        behind, ahead = three[len(three) // 4], three[3 * len(three) // 4]
        finding = (
            f"With three dice, bank from {behind.bank_from:,} when {_lead(behind.lead)}, "
            f"and from {ahead.bank_from:,} when {_lead(ahead.lead)}"
        )
    against = result.rows[0].score - result.rows[0].lead
    charts.headline(ax, finding, result, f"The other player has {against:,}. A gap means never.")


def _lead(points: int) -> str:
    return f"{abs(points):,} {'ahead' if points > 0 else 'behind'}" if points else "level"
