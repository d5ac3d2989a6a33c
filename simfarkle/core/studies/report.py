"""A sweep's table, verdict and chart, which dwell only on what changes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from simfarkle.core.games.tournaments import unfinished_note
from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Z95, with_margin
from simfarkle.core.report.phrases import listed
from simfarkle.core.report.table import Column, Row, as_typed, text_grid
from simfarkle.core.studies.measures import Measure
from simfarkle.core.studies.variants import PLAYERS, RULES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result
    from simfarkle.core.report.table import Row

_MOST_CLAUSES = 3

_MOST_MARKED, _MOST_TICKS, _NAME_WIDTH = 40, 8, 22


def value_text(value: object) -> str:
    return f"{value:,}" if type(value) is int else as_typed(value) or "none"


def all_numbers(rows: Sequence[Row]) -> bool:
    return all(type(row.value) is int for row in rows)


def column_of(measure: Measure, rows: Sequence[Row]) -> Column:
    spec = measure.digits(rows)
    if measure.is_share and any(map(measure.error, rows)):
        return Column(
            measure.key, measure.heading, with_margin(measure.key, f"{measure.key}_se", spec)
        )
    return Column(measure.key, measure.heading, spec)


def shows_after(row: Row) -> str:
    if row.games_to_show is None:
        behind = row.skill + Z95 * row.skill_se < 1 / row.players and row.skill_se
        return "below par" if behind else "too close to call"
    figures = (row.games_to_show, row.games_to_show_low, row.games_to_show_high)
    games, low, high = (f"{round(n, 3 - len(str(n))):,}" for n in figures)
    return games if low == high else f"{games} ({low} to {high})"


def without_constants(
    columns: Sequence[Column], rows: Sequence[Row]
) -> tuple[list[Column], list[str]]:
    """The columns that differ between the rows, and a note that gives the rest once."""
    cells = zip(*text_grid(rows, columns), strict=True)
    same = {head: first for head, first, *rest in cells if {*rest} == {first}}
    listing = "; ".join(f"{heading.lower()} {cell}" for heading, cell in same.items())
    kept = [column for column in columns if column.heading not in same]
    return kept, [f"The same in every row: {listing}."] * bool(same)


def verdict(key: str, rows: Sequence[Row], measures: Sequence[Measure]) -> str:
    """Of measures that change, most telling first; or, for a single row, of any."""
    ends = {measure: measure.ends(rows) for measure in measures[:_MOST_CLAUSES]}
    if len(rows) == 1:
        figures = (f"{m.name} is {rows[0][m.key]:{m.spec}}{m.unit}" for m in ends)
        return f"With {_setting(key, rows[0])}, {listed(figures)}."
    first, last = rows[0], rows[-1]
    ordered = len(rows) == 2 or key != RULES
    alike = ordered and all(one is first and other is last for one, other in ends.values())
    clauses, pars = list[str](), set[str]()
    for measure, pair in ends.items():
        spec = measure.digits(rows)
        one, other = (format(row[measure.key], spec) for row in pair)
        at, then = (f" ({_setting(key, row)})" * (not alike) for row in pair)
        goes = "" if clauses else " goes"
        clause = f"{measure.name}{goes} from {one}{at} to {other}{measure.unit}{then}"
        if measure.is_share and pair[0].players != pair[1].players:
            par = f" (par {1 / pair[0].players:.1%} to {1 / pair[1].players:.1%})"
            clause += par * (par not in pars)
            pars.add(par)
        clauses.append(clause)
    sentence = "; ".join(clauses)
    if alike:
        return f"From {_setting(key, first)} to {value_text(last.value)}, {sentence}."
    return f"{sentence[0].upper()}{sentence[1:]}."


def in_any(measures: Sequence[Measure], against_par: bool) -> str:
    return f"{'against par ' * against_par}in {listed((each.name for each in measures), 'or')}"


def notes_on_games(
    rows: Sequence[Row], headline: Mapping[str, Any], others: str, plural: str
) -> list[str]:
    strong, players = headline["policy"], f"{headline['players'] or ''} players".strip()
    margin = Z95 * max(row.turns_se for row in rows)
    unfinished = sum(row.unfinished + row.skill_unfinished for row in rows)
    return [
        f"Turns (everybody's) and the first seat are for {players} who all play {strong}.",
        f"Skill is the share of the wins for one {strong} against {others}.",
        f"{plural.capitalize()} to show: so many put it above par, 19 times in 20.",
        f"{headline['games']:,} {plural} for each figure, with 95% intervals "
        f"(seed {headline['seed']})." + f" Turns are within ± {margin:.2g}." * bool(margin),
        *([unfinished_note(unfinished, plural)] if unfinished else []),
    ]


def _setting(key: str, row: Row) -> str:
    value = value_text(row.value)
    return {RULES: value, PLAYERS: f"{value} players"}.get(key, f"{key} {value}")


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
