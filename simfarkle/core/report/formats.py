"""A result as text: a table, JSON, CSV, Markdown or HTML. Users' text stays text in each."""

import csv
import html
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from simfarkle.core.report.table import Column, Report, Row, rules_label

_OBJECTIVES = {
    "points": "points",
    "turn": "points in this turn alone",
    "win": "wins",
    "need": "the chance of the points needed",
}
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"([\\`*_\[\]|$~#])")


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot steer a terminal."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def context_line(result: Report) -> str:
    """The rules and the objective, which every table and chart names."""
    named = result._rules_named or rules_label(result.rules)
    line = f"{result.rules.GAME.capitalize()} rules: {named}"
    objective = result._headline.get("objective")
    return f"{line}. Objective: {_OBJECTIVES[objective]}." if objective else f"{line}."


def _context(result: Report) -> list[str]:
    return [context_line(result), *result._rule_notes().values()]


def as_table(result: Report) -> str:
    from rich.cells import cell_len

    grid = _grid(result)
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    grid.insert(1, ["-" * width for width in widths])
    numeric = _numeric(result)
    lines = []
    for cells in grid:
        padded = []
        for cell, width, right in zip(cells, widths, numeric, strict=True):
            gap = " " * (width - cell_len(cell))
            padded.append(gap + cell if right else cell + gap)
        lines.append("  ".join(padded).rstrip())
    body = [*lines, ""] if result._shown_rows() else []
    parts = [result._title, *_context(result), "", *body, *result._notes, result.verdict]
    return "\n".join(map(printable, parts))


def as_markdown(result: Report) -> str:
    def escaped(text: str) -> str:
        return html.escape(_MARKDOWN.sub(r"\\\1", printable(text)), quote=False)

    lines = ["| " + " | ".join(map(escaped, cells)) + " |" for cells in _grid(result)]
    lines.insert(1, "|" + "".join(" ---: |" if right else " --- |" for right in _numeric(result)))
    return "\n\n".join(
        [
            f"**{escaped(result._title)}**",
            *map(escaped, _context(result)),
            *(["\n".join(lines)] if result._shown_rows() else []),
            *(escaped(line.strip()) for line in [*result._notes, result.verdict]),
        ]
    )


def as_html(result: Report) -> str:
    def escaped(text: str) -> str:
        # A notebook typesets whatever stands between dollars within one element.
        return html.escape(printable(text)).replace("$", "<span>$</span>")

    def row(cells: Sequence[str], tag: str) -> str:
        return "".join(
            f'<{tag} style="text-align:{"right" if right else "left"}">{escaped(cell)}</{tag}>'
            for cell, right in zip(cells, numeric, strict=True)
        )

    numeric = _numeric(result)
    head, *body = _grid(result)
    rows = "".join(f"<tr>{row(cells, 'td')}</tr>" for cells in body)
    table = f"<table><thead><tr>{row(head, 'th')}</tr></thead><tbody>{rows}</tbody></table>"
    context = "<br>".join(map(escaped, _context(result)))
    closing = "<br>".join(map(escaped, [*result._notes, result.verdict]))
    return (
        f"<div><p><strong>{escaped(result._title)}</strong><br>{context}</p>"
        f"{table if body else ''}<p>{closing}</p></div>"
    )


def as_json(result: Report) -> str:
    return json.dumps(result.to_dict(), indent=2, allow_nan=False)


def as_csv(result: Report) -> str:
    return csv_text(result._keys(), result.rows).removesuffix("\n")


def csv_text(keys: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_csv_cell, keys))
    writer.writerows([_csv_cell(row[key]) for key in keys] for row in rows)
    return text.getvalue()


def _csv_cell(value: object) -> object:
    if isinstance(value, list | tuple):
        value = " ".join(map(str, value))
    if not isinstance(value, str):
        return value
    # A spreadsheet would run these as formulas.
    return printable("'" + value if value.lstrip().startswith(tuple("=+-@")) else value)


def _grid(result: Report) -> list[list[str]]:
    return text_grid(result._shown_rows(), result._columns)


def text_grid(rows: Sequence[Row], columns: Sequence[Column]) -> list[list[str]]:
    """The headings, and then each row's cells."""
    headings = [column.heading or column.key.replace("_", " ").capitalize() for column in columns]
    body = [[_cell(row, column) for column in columns] for row in rows]
    return [[printable(cell) for cell in cells] for cells in [headings, *body]]


def _cell(row: Row, column: Column) -> str:
    if callable(column.format):
        return column.format(row)
    value = row[column.key]
    if value is None:
        return column.missing
    if isinstance(value, list | tuple):
        return " ".join(map(str, value)) or column.missing
    return format(value, column.format)


def _numeric(result: Report) -> list[bool]:
    return [
        any(isinstance(row.get(column.key), int | float) for row in result._shown_rows())
        for column in result._columns
    ]


FORMATS = {"table": as_table, "json": as_json, "csv": as_csv, "markdown": as_markdown}
