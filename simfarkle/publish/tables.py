"""A result's table as the site shows it: every simulated figure beside its interval."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from simfarkle.core.report.estimates import Z95, with_margin
from simfarkle.core.report.formats import text_grid
from simfarkle.core.report.phrases import counted
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.yahtzee.boxes import box_label

_WITHOUT_INTERVALS = ("sd", "farkle_rate")
"""Simulated, with no measure of their error. The CSV has them."""
_CUT_SHORT = {"unfinished": "game", "stalled": "hole"}


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]


def table_of(result: Result) -> Table:
    simulated = hasattr(result, "seed")
    columns = _with_intervals(result) if simulated else result._columns
    # Fractions repeat the chance beside them, and would not fit on a phone.
    shown = [_in_plain_words(column) for column in columns if column.heading != "Exactly"]
    header, *rows = text_grid(result.rows, shown)
    notes = list(_cut_short(result)) if simulated else result._notes
    return Table(result._title, header, rows, [*notes, result.verdict])


def _in_plain_words(column: Column) -> Column:
    if column.key == "box":
        return replace(column, format=lambda row: box_label(row.box).capitalize())
    return Column("policy", "Strategy") if column.key == "policy" else column


def _with_intervals(result: Result) -> list[Column]:
    columns: list[Column] = []
    for column in result._columns:
        if column.key == "se":
            figure = columns.pop()
            columns.append(replace(figure, format=_with_margin(figure)))
        elif column.key.startswith("vs_"):
            columns.append(_against(result, column))
        elif column.key not in _WITHOUT_INTERVALS:
            columns.append(column)
    return columns


def _with_margin(figure: Column) -> Callable[[Row], str]:
    text = with_margin(figure.key, "se", str(figure.format))
    return lambda row: text(row).replace("± +", "± ").replace("-", "−")


def _against(result: Result, column: Column) -> Column:
    """A round robin's column for one opponent."""
    names, other = [row.policy for row in result.rows], int(column.key.removeprefix("vs_")) - 1

    def share(row: Row) -> str:
        error, spec = result.matrix_se[names.index(row.policy)][other], column.format
        return "-" if error is None else f"{row[column.key]:{spec}} ± {Z95 * error:{spec}}"

    return Column(column.key, f"Against {names[other][0].lower()}{names[other][1:]}", share)


def _cut_short(result: Result) -> Iterator[str]:
    """In place of a simulation's notes, which speak of commands and of figures with no interval."""
    for key, noun in _CUT_SHORT.items():
        if count := getattr(result, key, 0):
            yield f"{counted(count, noun)} had to be stopped before the end."
