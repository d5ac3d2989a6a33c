"""The content of a result, and that content as a table, JSON, CSV, Markdown or HTML."""

from __future__ import annotations

import csv
import functools
import html
import io
import json
import pickle
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from simfarkle.core.inputs.errors import SimfarkleError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NO_CHART = "This result has no chart. Use to_frame() for its numbers."

Rules = Any
"""Any game's. They describe themselves as a result, so their class is not known here."""

_OBJECTIVES = {
    "points": "points",
    "turn": "points in this turn alone",
    "win": "wins",
    "turns": "the fewest turns",
    "need": "the chance of the points needed",
}
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"([\\`*_\[\]|$~#])")


class Row(dict[str, Any]):
    """A record whose keys are also attributes: `row["value"]` or `row.value`."""

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(f"no {key!r} in this row, which has {', '.join(self)}") from None


@dataclass(frozen=True)
class Column:
    """How a table for people shows one key of the rows."""

    key: str
    heading: str = ""
    format: str | Callable[[Row], str] = ""
    """A format spec for the value, or a function of the whole row."""
    missing: str = "-"


class Report:
    """A table of `rows`. Its headline figures, the JSON's other keys, are attributes too."""

    _shown: Sequence[Row] | None = None
    _rules_named = ""
    _variants: Sequence[Rules] = ()

    def __init__(
        self,
        *,
        rules: Rules,
        title: str,
        rows: Sequence[Mapping[str, Any]],
        columns: Sequence[Column],
        verdict: str | Callable[[], str],
        headline: Mapping[str, Any] | None = None,
        notes: Sequence[str] = (),
        chart: Callable[[Any, Axes], None] | None = None,
        shown: Sequence[Row] | None = None,
        rules_named: str = "",
        variants: Sequence[Rules] = (),
    ) -> None:
        """Tables for people have the `shown` rows, if those stand in for too many, and say
        `rules_named`, if one set of rules does not cover the result. A sweep has `variants`."""
        self.rules = rules
        self.rows = [Row(row) for row in rows]
        self._verdict = verdict
        self._title = title
        self._columns = list(columns)
        self._headline = dict(headline or {})
        self._notes = list(notes)
        self._chart = chart
        self._shown, self._rules_named, self._variants = shown, rules_named, variants

    @functools.cached_property
    def verdict(self) -> str:
        """The closing sentence. One that takes work is found only if it is read."""
        return self._verdict if isinstance(self._verdict, str) else self._verdict()

    def __getattr__(self, key: str) -> Any:
        headline = self.__dict__.get("_headline", {})
        if key not in headline:
            raise AttributeError(f"no {key!r} in this result, which has {', '.join(headline)}")
        return headline[key]

    def __getstate__(self) -> dict[str, Any]:
        """Formats and charts are often closures, so they are stored as code."""
        import cloudpickle

        state = dict(vars(self), _verdict=self.verdict)
        code = cloudpickle.dumps((state.pop("_columns"), state.pop("_chart")))
        return {**state, "code": {sys.implementation.cache_tag: code}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if code := vars(self).pop("code").get(sys.implementation.cache_tag):
            self._columns, self._chart = pickle.loads(code)
        else:  # another Python's bytecode could crash this one
            self._columns, self._chart = [], None
            self._columns = [Column(key) for row in self._shown_rows()[:1] for key in row]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._headline]

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        rows = [dict(row) for row in self.rows]
        notes = {"rule_notes": faults} if (faults := self._rule_notes()) else {}
        return {"rules": self.rules.to_dict(), **notes, **self._headline, "rows": rows}

    def _rule_notes(self) -> dict[str, str]:
        """By key: the faults for which a stored file is not refused, if every variant has them."""
        first, *others = (rules._faults() for rules in self._variants or [self.rules])
        return {key: note for key, note in first.items() if all(key in each for each in others)}

    def _shown_rows(self) -> Sequence[Row]:
        return self.rows if self._shown is None else self._shown

    def _keys(self) -> list[str]:
        return list(self.rows[0]) if self.rows else [column.key for column in self._columns]

    def _draw(self, ax: Axes) -> None:
        if self._chart is None:
            raise SimfarkleError(NO_CHART)
        self._chart(self, ax)


def changed_keys(rules: Rules) -> list[str]:
    """How the rules differ from their preset, as the `key=value` texts that `--set` takes."""
    faults = rules._faults()
    idle = faults.keys() & rules._idle_keys() if faults else ()
    changes = rules._changes().items()
    return [f"{key}={as_typed(value)}" for key, value in changes if key not in idle]


def rules_label(rules: Rules) -> str:
    """The name for a table or chart. A preset's name never stands alone for altered rules."""
    changes = changed_keys(rules) if rules.name == rules.extends else []
    return f"{rules.name} with {', '.join(changes)}" if changes else rules.name


def as_typed(value: object) -> str:
    if isinstance(value, dict):
        if holds_tables(value):
            return as_toml(value)
        value = [f"{name}:{each}" for name, each in value.items()]
    if isinstance(value, list):
        return ",".join(map(str, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)


def holds_tables(value: object) -> bool:
    return isinstance(value, dict) and any(isinstance(each, dict) for each in value.values())


def as_toml(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{toml_key(name)} = {as_toml(each)}" for name, each in value.items())
        return f"{{{', '.join(pairs)}}}"
    # JSON's strings, numbers, booleans and arrays are TOML's too, but for a bare DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def toml_key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else as_toml(name)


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
    value = value.replace("−", "-")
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
