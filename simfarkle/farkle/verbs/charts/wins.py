"""Charts of playing to win."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from simfarkle.core.report import charts
from simfarkle.core.report.digits import chance_digits
from simfarkle.core.report.estimates import Z95
from simfarkle.farkle.wording import dice_count, ranges_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.arrays import Floats, Ints
    from simfarkle.core.report.results import Result
    from simfarkle.farkle.model.standing import Standing

_CONTOURS = (10, 25, 50, 75, 90)
_PRESS_MARKS = (("Press from", "^"), ("Start fresh again from", "v"))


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
