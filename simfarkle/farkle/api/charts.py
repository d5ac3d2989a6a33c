"""Farkle's charts: of one turn, of whole games, and of playing to win."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Z95
from simfarkle.core.report.phrases import chance_digits, number_word
from simfarkle.farkle.wording import dice_count, ranges_text, threshold_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.arrays import Floats, Ints
    from simfarkle.core.report.results import Result
    from simfarkle.core.report.table import Row
    from simfarkle.farkle.model.state import Standing

_MOST_NAMED = 40

_CONTOURS = (10, 25, 50, 75, 90)
_LINES = ("o-", "s--", "^-", "d:")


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
    is_narrow = charts.inches_across(ax) * width / len(rows) < 0.36
    for index, (label, (key, colour)) in enumerate(series.items()):
        points = [row[key] for row in rows]
        places = np.arange(1, len(rows) + 1) + (index - (len(series) - 1) / 2) * width
        heights = [min(total or 0, tallest) for total in points]
        bars = ax.bar(places, heights, width * 0.94, color=colour, label=label)
        labels, turned = list(map(threshold_text, points, least)), 90 * is_narrow
        labels = labels if turned else [text.replace(" ", "\n") for text in labels]
        ax.bar_label(bars, labels, padding=3, fontsize=charts.type_size(9), rotation=turned)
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
    ax.set_xticks(counts, [*map(str, counts[:-1]), f"{len(rows)}\n(hot dice)"])
    ax.set(
        xlabel="Dice to roll",
        ylabel="Turn total (points)",
        ylim=(0, (1.2 + 0.15 * is_narrow) * tallest),
    )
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


def draw_alone(least: Sequence[float], result: Result, ax: Axes) -> None:
    threshold_bars(
        ax, [{"bank_at": row.bank_from, "press_from": None} for row in result.rows], least
    )
    charts.headline(ax, result.verdict.rstrip("."), result, f"{result._title}.")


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
    digits = "{:.1f}" if charts.inches_across(ax) > 0.8 * len(result.rows) else "{:.0f}"
    for key, label, colour, shift in series:
        percents = [100 * row[key] for row in result.rows]
        bars = ax.bar(
            np.arange(1, len(percents) + 1) + shift, percents, 0.38, color=colour, label=label
        )
        ax.bar_label(bars, fmt=digits, padding=3, fontsize=charts.type_size(9))
    ax.set(xlabel="Dice rolled", ylabel="Chance (%)", xticks=range(1, len(result.rows) + 1))
    ax.margins(y=0.2)
    ax.grid(axis="y")
    ax.legend(loc="upper right", ncols=2)
    charts.headline(ax, result.verdict.rstrip("."), result)


def draw_round_robin(spec: str, result: Result, ax: Axes) -> None:
    """Each policy's share of all its games. The table has the pairs."""
    rows = sorted(result.rows, key=lambda row: -row.win_share)[:_MOST_NAMED]
    shares, margins = [row.win_share for row in rows], [Z95 * row.se for row in rows]
    charts.estimate_bars(ax, [row.policy for row in rows], shares, margins, spec)
    ax.set_xlabel("Games won against all the others" + ", with 95% intervals" * any(margins))
    detail = f"For two players. {result._title}."
    if len(rows) < len(result.rows):
        detail += f" These are the best {len(rows)} of {len(result.rows)}."
    charts.headline(ax, result.verdict.rstrip("."), result, detail)


def draw_search(
    least: Sequence[float],
    banks: Sequence[int | None],
    presses: Sequence[int | None],
    result: Result,
    ax: Axes,
) -> None:
    rows = [
        {"dice": dice, "bank_at": bank_at, "press_from": press_from}
        for dice, bank_at, press_from in zip(itertools.count(1), banks, presses)
    ]
    threshold_bars(ax, rows, least)
    finding = f"The best {result.family} policy with keep={result.keep}"
    charts.headline(
        ax,
        f"{finding}: {result.verdict.removeprefix('It ').rstrip('.')}",
        result,
        result._title + ".",
    )


def draw_policy_sweep(result: Result, ax: Axes) -> None:
    """Values that are not numbers stand side by side."""
    rows, values = result.rows, [row.value for row in result.rows]
    numeric = all(
        isinstance(value, int | float) and not isinstance(value, bool) for value in values
    )
    if numeric:
        rows = sorted(rows, key=lambda row: row.value)
    places = [row.value for row in rows] if numeric else range(len(rows))
    figures, margins = [row.exact_mean for row in rows], None
    ax.set_ylabel("Exact mean (points a turn)")
    if result.objective == "win":
        figures = [100 * row.win_share for row in rows]
        margins = [100 * Z95 * row.se for row in rows]
        ax.set_ylabel("Games won (%), with 95% intervals")
    size, line = 4 if len(rows) < 40 else 0, "o-" if numeric else "o"
    colour = charts.colours().main
    ax.errorbar(places, figures, margins, fmt=line, color=colour, ms=size, capsize=size / 2)
    if numeric:
        ax.xaxis.set_major_formatter("{x:,.10g}")
        ax.locator_params(axis="x", nbins=6)
    else:
        ax.set_xticks(places, [charts.literal(str(value), 14) for value in values])
        ax.set_xlim(-0.5, len(values) - 0.5)
    ax.grid(axis="y")
    ax.set_xlabel(charts.literal(f"X in {result.parameter}", 80))
    charts.headline(ax, result.verdict.rstrip("."), result, result._title + ".")


def draw_wins(
    scores: Ints, wins: Floats, unit: int, standing: Standing, result: Result, ax: Axes
) -> None:
    charts.resize(ax, 7.2, 6.2)
    percents = 100 * wins.T
    low, high = scores[0] - unit / 2, scores[-1] + unit / 2
    image = ax.imshow(
        percents,
        vmin=0,
        vmax=100,
        origin="lower",
        extent=(low, high, low, high),
        aspect="auto",
    )
    label = "Chance that the player to move wins (%)"
    ax.figure.colorbar(image, ax=ax, label=label, location="bottom", aspect=30)
    ax.locator_params(nbins=4)
    ax.grid(False)
    levels = [level for level in _CONTOURS if percents.min() < level < percents.max()]
    if levels and len(scores) > 2:
        colours = [charts.ink_on(image.to_rgba(np.array(level))) for level in levels]
        lines = ax.contour(scores, scores, percents, levels, colors=colours, linewidths=1)
        ax.clabel(lines, fmt="%d%%", fontsize=charts.type_size(9))
    if standing.scores[1] <= high:
        ax.plot(*standing.scores, "o", color="white", markeredgecolor="black", clip_on=False)
    ax.set(xlabel="Score of the player to move (points)", ylabel="Other player's score (points)")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter("{x:,.0f}")
    mine, theirs = standing.scores
    win = format(result.win, chance_digits(".1%", result.win))
    finding = f"Moving at {mine:,} against {theirs:,} wins {win} of games"
    if standing.place:
        finding += ", in seat 2"
    elif not mine and not theirs:
        finding = f"The first player wins {win} of games"
    charts.headline(
        ax, finding, result, "For two players. Both play perfectly, and the turn starts fresh."
    )


def draw_chances(standing: Standing, error: float, spec: str, result: Result, ax: Axes) -> None:
    order = ["To move", "Next", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"]
    names = [f"{name}, on {score:,}" for name, score in zip(order, standing.scores, strict=False)]
    charts.estimate_bars(ax, names, result.wins, [Z95 * error] * len(names), spec)
    ax.set_xlabel("Chance of winning" + ", with twice the estimate's error" * bool(error))
    charts.headline(ax, result.verdict.rstrip("."), result, f"Par is {1 / len(names):.1%}.")


def draw_thresholds_by_lead(step: int, least: Sequence[float], result: Result, ax: Axes) -> None:
    """A line for each number of dice. Higher counts bank so late that they would flatten it."""
    counts = len(least)
    for dice, style in zip(range(1, min(counts - 1, len(_LINES)) + 1), _LINES, strict=False):
        rows = result.rows[dice - 1 :: counts]
        totals = [row.bank_switches[0] if row.bank_switches else np.nan for row in rows]
        ax.plot([row.lead for row in rows], totals, style, label=dice_count(dice), markersize=4)
    drawn = np.concatenate([line.get_ydata() for line in ax.lines])
    usual = np.nanpercentile(drawn, 90) if np.isfinite(drawn).any() else step
    ax.set(xlabel="Your lead (points)", ylabel="Bank from this turn total", ylim=(0, 1.6 * usual))
    ax.xaxis.set_major_formatter(lambda lead, _: f"{lead:,.0f}".replace("-", "−"))
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.locator_params(axis="x", nbins=4)
    ax.grid(axis="y")
    ax.legend(title="Left to roll", loc="upper right", ncols=2)

    three = [row for row in result.rows if row.dice == 3]
    shown = [three[len(three) // 4], three[3 * len(three) // 4]][: len(three)]
    texts = [ranges_text(row.bank_switches, step, least[2]) for row in shown]
    finding = "When to bank as the lead changes"
    if "never" not in texts:
        cases = [
            f"{'at ' * (not text.startswith(('from', 'up')))}{text} when {_lead(row.lead)}"
            for text, row in zip(texts, shown, strict=True)
        ]
        finding = f"With three dice, bank {'; '.join(cases)}"
    detail = f"{result._title}, for {number_word(len(result.wins))} players. "
    detail += "Each line is the lowest total to bank."
    charts.headline(ax, finding, result, detail)


def _lead(points: int) -> str:
    return f"{abs(points):,} {'ahead' if points > 0 else 'behind'}" if points else "level"
