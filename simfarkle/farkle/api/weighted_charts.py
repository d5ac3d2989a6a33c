"""Charts for weighted dice, where a figure depends on which dice are left."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from simfarkle.core.report import charts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result
    from simfarkle.core.report.table import Row


def _spread(hands: Sequence[Row], key: str, fair: Sequence[Any], spec: str, ax: Axes) -> None:
    """A dot for each hand, in a line for each number of dice, beside the figure for fair dice."""
    rows = [row for row in hands if row[key] is not None]
    dots = [row[key] for row in rows], [row.dice for row in rows]
    ax.scatter(
        *dots, s=36, color=charts.colours().main, alpha=0.7, label="Your dice, by which are left"
    )
    marks = [(value, dice - 0.28) for dice, value in enumerate(fair, 1) if value is not None]
    if marks:
        ax.scatter(
            *zip(*marks, strict=True), marker="^", color=charts.colours().accent, label="Fair dice"
        )
    for dice in {row.dice for row in rows}:
        values = [row[key] for row in rows if row.dice == dice]
        ends = dict.fromkeys(format(value, spec) for value in (min(values), max(values)))
        beside: dict[str, Any] = {
            "textcoords": "offset points",
            "va": "center",
            "fontsize": charts.type_size(9),
        }
        ax.annotate(" to ".join(ends), (max(values), dice), (8, 0), **beside)
    ax.set(ylabel="Dice to roll", yticks=range(1, len(fair) + 1), ylim=(0.4, len(fair) + 0.5))
    ax.grid(axis="x")


def draw_thresholds(
    rows: Sequence[Row], fair: Sequence[int | None], result: Result, ax: Axes
) -> None:
    _spread(rows, "bank_at", fair, ",", ax)
    totals = [total for total in (*fair, *(row.bank_at for row in rows)) if total] or [100]
    low, high = min(totals), max(totals)
    ax.set(xscale="log", xlabel="Bank from this turn total (points, log scale)")
    ax.set_xlim(low / 1.3, 1.3 * high * (high / low) ** 0.18)
    sizes = (1, 2, 5) if high < 50 * low else (1, 3) if high < 2000 * low else (1,)
    ticks = [size * 10**power for power in range(10) for size in sizes]
    ax.set_xticks([tick for tick in ticks if low / 1.3 <= tick <= 1.3 * high])
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.minorticks_off()
    ax.legend(loc="lower right")
    charts.headline(ax, "For points, when to bank with each set of dice", result, result.verdict)


def draw_odds(fair: Sequence[float], result: Result, ax: Axes) -> None:
    _spread(result.rows, "farkle", fair, ".1%", ax)
    highest = max(*fair, *(row.farkle for row in result.rows))
    ax.set(xlabel="Chance of a farkle", xlim=(-0.01, 1.25 * highest))
    ax.xaxis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
    ax.legend(loc="upper right")
    charts.headline(ax, result.verdict.rstrip("."), result)


def draw_loadouts(spec: str, result: Result, ax: Axes) -> None:
    points = {row.loadout: row.expected for row in result.rows}
    if not any(re.fullmatch("[0-9] fair", name) for name in points):
        points["Fair dice"] = result.fair_expected
    charts.estimate_bars(ax, [*points], [*points.values()], [0] * len(points), spec)
    in_order = sorted(points, key=points.__getitem__)  # six names need more room than a policy's
    ax.set_yticks(range(len(points)), [charts.literal(name, 44, lines=2) for name in in_order])
    ax.set_xlabel("Points a turn, exactly")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    detail = "Proven best." if result.proven else "The best found, but not proven."
    charts.headline(ax, f"Carry {result.rows[0].loadout}", result, detail)
