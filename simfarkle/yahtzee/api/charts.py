"""Yahtzee's charts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report import charts
from simfarkle.yahtzee.boxes import box_label
from simfarkle.yahtzee.wording import box_heading

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result

_TAIL = 0.0005
_MOST_MOVES = 12
_MOVE_AXES = {
    "points": "Expected points lost",
    "turn": "Expected points lost this turn",
    "need": "Chance of the points needed (%)",
    "win": "Chance to win (%)",
}
_ESTIMATED = ", estimated"


def _rounds_played(result: Result) -> int:
    return len(result.rules.boxes) - len(result.rows)


def _top_down_bars(
    ax: Axes, names: Sequence[str], values: Sequence[float], labels: Sequence[str], marked: int
) -> None:
    charts.resize(ax, height=2.0 + 0.26 * len(names))
    tone = charts.colours()
    colours = [tone.accent if index == marked else tone.pale for index in range(len(names))]
    bars = ax.barh(range(len(names)), values, height=0.7, color=colours)
    ax.bar_label(bars, labels, padding=4, fontsize=charts.type_size(9))
    ax.set_yticks(range(len(names)), [charts.row_label(ax, name) for name in names])
    ax.tick_params(axis="y", length=0)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.grid(axis="x")


def draw_distribution(result: Result, ax: Axes) -> None:
    if result.distribution is None:
        raise SimfarkleError("With points this large there is no distribution. Try --chart boxes.")
    chances = np.array(result.distribution)
    least, low, high, most = np.searchsorted(np.cumsum(chances), [_TAIL, 0.1, 0.9, 1 - _TAIL])
    edges, shown = np.arange(least, most + 2) - 0.5, 100 * chances[least : most + 1]
    middle = (edges[1:] > low) & (edges[:-1] < high)
    tone = charts.colours()
    ax.stairs(shown, edges, fill=True, color=tone.pale)
    ax.stairs(shown * middle, edges, fill=True, color=tone.main, label="The middle 80% of games")
    ax.axvline(result.expected, ymax=0.8, color=tone.accent, label=f"Mean: {result.expected:,.2f}")
    what = "Score still to come" if _rounds_played(result) else "Final score"
    ax.set_xlabel(f"{what} (points; the rarest {_TAIL:.2%} at each end are left off)")
    ax.set(ylabel="Chance of that score (%)", ylim=(0, 1.3 * shown.max()))
    ax.grid(axis="y")
    ax.legend(loc="upper right")
    detail = f"The median is {result.median:,}; the middle 80% run from {low:,} to {high:,}."
    charts.headline(ax, result.verdict.rstrip("."), result, detail)


def draw_boxes(result: Result, ax: Axes) -> None:
    rules = result.to_dict()["rules"]
    names, means = [box_heading(row.box) for row in result.rows], [row.mean for row in result.rows]
    labels = [
        f"{row.mean:,.1f}" + (f"  (zero in {row.zero_rate:.0%})" if row.zero_rate >= 0.005 else "")
        for row in result.rows
    ]
    best = int(np.argmax(means))
    unit = "points to come" if _rounds_played(result) else "points a game"
    finding = f"{names[best]} is the richest box, at {means[best]:,.1f} {unit}"
    if rate := result.bonus_rate:
        names.append("Upper bonus")
        means.append(rate * rules["upper_bonus"])
        labels.append(f"{means[-1]:,.1f}  (earned in {rate:.0%})")
    if result.yahtzee_bonuses:
        names.append("Yahtzee bonuses")
        means.append(result.yahtzee_bonuses * rules["yahtzee_bonus"])
        labels.append(f"{means[-1]:,.1f}")
    _top_down_bars(ax, names, means, labels, best)
    ax.set(xlabel=f"Mean {unit}", xlim=(0, (1 + 2.4 / charts.inches_across(ax)) * max(means) or 1))
    charts.headline(ax, finding, result, result.verdict)


def draw_zeros(result: Result, ax: Axes) -> None:
    from matplotlib.colors import LinearSegmentedColormap

    boxes = sorted(result.zeros_by_round, key=lambda box: -sum(result.zeros_by_round[box]))
    rounds, played = len(boxes), _rounds_played(result)
    percents = 100 * np.array([result.zeros_by_round[box][played:] for box in boxes])
    charts.resize(ax, height=2.2 + 0.27 * rounds)
    # A square root, so that the rare zeros of early rounds show beside the last round's.
    shades = np.sqrt(percents / (percents.max() or 1))
    tone = charts.colours()
    fade = LinearSegmentedColormap.from_list("zeros", [tone.paper, tone.pale, tone.main])
    image = ax.imshow(shades, cmap=fade, vmin=0, vmax=1, aspect="auto")
    ax.set_xticks(range(rounds), [str(played + number + 1) for number in range(rounds)])
    ax.set_yticks(range(rounds), [charts.row_label(ax, box_heading(box)) for box in boxes])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.set_xlabel("Round (each cell: % of games in which that box takes a zero then)")
    ax.grid(False)
    cells = {
        (number, box): (shades[box, number], percent)
        for (box, number), percent in np.ndenumerate(percents)
    }
    charts.write_in_cells(ax, image, cells)
    early, late = (
        box_label(boxes[part.sum(axis=1).argmax()])
        for part in (percents[:, : max(rounds // 3, 1)], percents[:, rounds // 3 :])
    )
    finding = f"The box most often given up is {box_label(boxes[0])}"
    if early != late and percents[:, : max(rounds // 3, 1)].any():
        finding = f"The box to give up is most often {early} early on, and {late} later"
    charts.headline(ax, finding if percents.any() else "No box is given up", result, result.verdict)


def draw_moves(result: Result, ax: Axes, moves: Sequence[str], spec: str, finding: str) -> None:
    rows, by_chance = result.rows[:_MOST_MOVES], result.objective in ("need", "win")
    values = [100 * row.value if by_chance else row.loss for row in rows]
    labels = [format(row.value if by_chance else row.loss, spec) for row in rows]
    if not by_chance:
        when = "this turn" if result.objective == "turn" else "to come"
        labels[0] = f"best: {rows[0].value:{spec}} points {when}"
    names = ["" if row.keep else move for row, move in zip(rows, moves, strict=False)]
    _top_down_bars(ax, names, values, labels, 0)
    for place, row in enumerate(rows):
        if row.keep:
            charts.label_with_dice(ax, place, "keep", row.keep)
    ax.set_xlim(0, 1.2 * max(values) or 1)
    ax.set_xlabel(_MOVE_AXES[result.objective] + _ESTIMATED * (result.method == "estimate"))
    charts.headline(ax, finding.rstrip("."), result, f"{result._title}.")


def draw_chances(spec: str, result: Result, ax: Axes) -> None:
    names = [f"{row.player}: {row.score:,}" for row in result.rows]
    percents = [100 * win for win in result.wins]
    _top_down_bars(ax, names, percents, [format(win, spec) for win in result.wins], 0)
    ax.set_xlim(0, 1.2 * max(percents))
    ax.set_xlabel(_MOVE_AXES["win"] + _ESTIMATED * (result.method == "estimate"))
    charts.headline(ax, result.verdict.rstrip("."), result, f"{result._title}.")


def draw_odds(result: Result, ax: Axes) -> None:
    percents = [100 * row.probability for row in result.rows]
    names = [box_heading(row.box) for row in result.rows]
    marked = max(range(len(names)), key=lambda index: round(percents[index], 9) % 100)
    _top_down_bars(ax, names, percents, [f"{percent:.1f}" for percent in percents], marked)
    ax.set(xlabel="Chance when played for (%; three or more in an upper box)", xlim=(0, 110))
    charts.headline(ax, result.verdict.rstrip("."), result, f"{result._title}.")
