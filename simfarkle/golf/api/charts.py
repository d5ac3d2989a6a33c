"""Golf's charts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Z95
from simfarkle.golf.wording import move_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result
    from simfarkle.core.report.table import Row

_LEAD_UNITS = {
    "going-out": " over the best opponent (expected points)",
    "card-lead": " at which you go out, counted as the card counts it",
}


def draw_comparison(spec: str, result: Result, ax: Axes) -> None:
    names = [f"Seat {seat}: {row.policy}" for seat, row in enumerate(result.rows, 1)]
    means, margins = [row.mean for row in result.rows], [Z95 * row.se for row in result.rows]
    charts.estimate_bars(ax, names, means, margins, spec, lowest_wins=True)
    ax.set_xlabel(f"Mean points a hole over {result.deals:,} deals, with 95% intervals")
    charts.headline(ax, result.verdict.rstrip("."), result, "Lower is better; seat 1 starts.")


def draw_advice(result: Result, ax: Axes, card: int, spec: str, finding: str) -> None:
    names = [move_text(row, card) for row in result.rows]
    losses, margins = [row.loss for row in result.rows], [Z95 * row.loss_se for row in result.rows]
    charts.estimate_bars(ax, names, losses, margins, spec, lowest_wins=True)
    lost = "Chance of the match lost" if result.objective == "win" else "Points lost"
    intervals = "" if result.exact else ", with paired 95% intervals"
    ax.set_xlabel(f"{lost} against the best move{intervals}")
    charts.headline(ax, finding.rstrip("."), result, f"{result._title}.")


def draw_study(result: Result, ax: Axes, heading: str, measured: str) -> None:
    series: dict[str, list[Row]] = {}
    for row in result.rows:
        series.setdefault("Makes a pair" if "," in row.case else "Makes none", []).append(row)
    cases = list(dict.fromkeys(row.case.split(",")[0] for row in result.rows))
    width, tone = 0.76 / max(len(series), 1), charts.colours()
    for index, (label, rows) in enumerate(series.items()):
        shift = (index - (len(series) - 1) / 2) * width
        ax.bar(
            [cases.index(row.case.split(",")[0]) + shift for row in rows],
            [row.saves for row in rows],
            width,
            yerr=[Z95 * row.se for row in rows],
            color=(tone.pale, tone.accent)[index],
            hatch=(None, "//")[index],
            edgecolor=tone.paper,
            error_kw={"ecolor": tone.ink, "capsize": 2, "linewidth": 1},
            label=label,
        )
    if len(series) > 1:
        ax.margins(y=0.15)
        ax.legend(loc="upper right", ncols=2)
    ax.axhline(0, color=tone.quiet, linewidth=0.8)
    ax.set_xticks(
        range(len(cases)), [case.replace(" ", "\n", 1) for case in cases], size=charts.type_size(9)
    )
    unit = _LEAD_UNITS.get(result.question, "")
    ax.set(xlabel=heading + unit, ylabel="Points saved a hole, with 95% intervals")
    ax.grid(axis="y")
    charts.headline(ax, result.verdict.rstrip("."), result, f"{measured}.")
