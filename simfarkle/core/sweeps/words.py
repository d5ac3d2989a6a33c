"""A sweep's table and verdict, which dwell only on what changes."""

from collections.abc import Mapping, Sequence
from typing import Any

from simfarkle.core.games.tournaments import unfinished_note
from simfarkle.core.report.estimates import Z95, with_margin
from simfarkle.core.report.formats import text_grid
from simfarkle.core.report.phrases import listed
from simfarkle.core.report.table import Column, Row, as_typed
from simfarkle.core.sweeps.measures import Measure
from simfarkle.core.sweeps.variants import PLAYERS, RULES

_MOST_CLAUSES = 3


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
