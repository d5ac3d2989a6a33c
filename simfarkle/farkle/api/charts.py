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

_MOST_ANNOTATED, _MOST_NAMED = 12, 40

_CONTOURS = (10, 25, 50, 75, 90)
_PRESS_MARKS = (("Press from", "^"), ("Start fresh again from", "v"))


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


def draw_round_robin(best: int, next_best: int, spec: str, result: Result, ax: Axes) -> None:
    """The policies keep the order and the numbers that they have in the table."""
    shares = np.array(result.matrix, float)
    percents, count = 100 * shares, len(shares)
    spread = max(float(np.nanmax(np.abs(percents - 50))), 1.0)
    charts.resize(ax, 9, min(max(3.6 + 0.35 * count, 5), 10))
    edges = (0.5, count + 0.5, count + 0.5, 0.5)
    image = ax.imshow(
        percents,
        vmin=50 - spread,
        vmax=50 + spread,
        aspect="auto",
        extent=edges,
        interpolation="nearest",
    )
    ax.figure.colorbar(image, ax=ax, label="Games that the row's policy wins (%)")
    numbers = range(1, count + 1)
    if count <= _MOST_NAMED:
        lines = 2 if count <= _MOST_ANNOTATED else 1
        names = [charts.literal(row.policy, 30, lines) for row in result.rows]
        ax.set_yticks(numbers, [f"{name}  {n}" for n, name in enumerate(names, 1)])
        ax.set_xticks(numbers if count <= _MOST_NAMED // 2 else numbers[::2])
    ax.set(xlabel="Opponent, by number", ylabel="Policy")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(False)
    if count <= _MOST_ANNOTATED:
        cells = {
            (column + 1, row + 1): (100 * share, format(share, spec).rstrip("%"))
            for (row, column), share in np.ndenumerate(shares)
            if row != column
        }
        charts.write_in_cells(ax, image, cells, 10)
    share, detail = format(shares[best, next_best], spec), "Every share is exact."
    if hasattr(result, "matrix_se"):
        margin = Z95 * np.nanmax(np.array(result.matrix_se, float))
        within = format(margin, chance_digits(spec, margin))
        detail = f"{result.games:,} games a pair: each share is within ± {within} (95%)."
        own = Z95 * result.matrix_se[best][next_best]
        share += f" ± {own:{chance_digits(spec, own)}}"
    first, second = result.rows[best].policy, result.rows[next_best].policy
    finding = f"{first} wins most, and {share} of its games against {second}"
    clear = result.verdict.startswith(f"{first} is best")
    charts.headline(ax, finding if clear else result.verdict.rstrip("."), result, detail)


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
    ax.figure.colorbar(image, ax=ax, label="Chance that the player to move wins (%)")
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
    charts.headline(ax, finding, result, "Both play perfectly, and the turn starts fresh.")


def draw_chances(standing: Standing, error: float, spec: str, result: Result, ax: Axes) -> None:
    order = ["To move", "Next", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"]
    names = [f"{name}, on {score:,}" for name, score in zip(order, standing.scores, strict=False)]
    charts.estimate_bars(ax, names, result.wins, [Z95 * error] * len(names), spec)
    ax.xaxis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
    ax.set_xlabel("Chance of winning" + ", with twice the estimate's measured error" * bool(error))
    charts.headline(ax, result.verdict.rstrip("."), result, f"Par is {1 / len(names):.1%}.")


def draw_thresholds_by_lead(step: int, least: Sequence[float], result: Result, ax: Axes) -> None:
    """A panel for each number of dice, in the space of `ax`, shaded where banking is best."""
    from matplotlib.patches import Patch

    charts.resize(ax, 9.5, 7.2)
    ax.set_axis_off()
    leads = sorted({row.lead for row in result.rows})
    width = min(np.diff(leads), default=step)
    named = [total for row in result.rows for total in row.bank_switches + row.press_switches]
    bottom, top = max(min(named, default=step), min(least)) / 1.5, 1.5 * max(named, default=step)
    top = max(top, 4 * bottom)
    ticks = [size * 10**power for power in range(8) for size in (1, 2, 5)]
    ticks = [tick for tick in ticks if bottom <= tick <= top]
    marks, all_dice, tone = {}, len(least), charts.colours()
    across = (all_dice + 1) // 2
    for dice in range(1, all_dice + 1):
        tier, place = divmod(dice - 1, across)
        panel = ax.inset_axes((0.02 + place / across, 0.53 - 0.51 * tier, 0.9 / across, 0.38))
        rows = result.rows[dice - 1 :: all_dice]
        for row in rows:
            turns = row.bank_switches
            for low, stop in itertools.zip_longest(turns[::2], turns[1::2], fillvalue=top):
                # The edge keeps a range of one total visible.
                panel.bar(row.lead, stop - low, width, low, fc=tone.pale, ec=tone.pale, lw=0.6)
        for first, (label, marker) in enumerate(_PRESS_MARKS):
            if points := [(row.lead, n) for row in rows for n in row.press_switches[first::2]]:
                xs, ys = np.transpose(points)
                marks[label] = panel.scatter(
                    xs, ys, s=16, c=(tone.ink, tone.accent)[first], marker=marker
                )
        panel.set(yscale="log", ylim=(bottom, top))
        panel.set_xlim(leads[0] - width / 2, leads[-1] + width / 2)
        name = "Hot dice" if dice == all_dice else f"{dice_count(dice)} to roll"
        panel.set_title(name, fontsize=charts.type_size(11), pad=4)
        panel.set_yticks(ticks, [f"{tick:,}" * (not place) for tick in ticks])
        panel.minorticks_off()
        panel.set(xlabel="Your lead (points)" * tier, ylabel="Turn total (log scale)" * (not place))
        panel.xaxis.set_major_formatter(lambda lead, _: f"{lead:,.0f}".replace("-", "−"))
        panel.locator_params(axis="x", nbins=4 if across < 4 else 2)
        panel.grid(axis="y")
    keys = {"Bank": Patch(color=tone.pale), **marks}
    tight: dict[str, Any] = {"borderpad": 0, "borderaxespad": 0, "frameon": False}
    ax.legend(keys.values(), keys, loc="upper right", ncols=3, **tight)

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
    detail = f"{result._title}. Outside the shading, roll on."
    charts.headline(ax, finding, result, detail)
    charts.fit_panels(ax, 8, 5.3)


def _lead(points: int) -> str:
    return f"{abs(points):,} {'ahead' if points > 0 else 'behind'}" if points else "level"
