"""What every verb returns: rows, headline figures, a verdict, and often a chart."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from simfarkle.core.inputs.errors import SimfarkleError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from simfarkle.core.rules.base import GameRules

    Chart = Callable[["Result", Axes], None]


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


class Result:
    """A table of `rows`. Its headline figures, the JSON's other keys, are attributes too."""

    def __init__(
        self,
        *,
        rules: GameRules,
        title: str,
        rows: Sequence[Mapping[str, Any]],
        columns: Sequence[Column],
        verdict: str,
        headline: Mapping[str, Any] | None = None,
        notes: Sequence[str] = (),
        chart: Chart | None = None,
    ) -> None:
        self.rules = rules
        self.rows = [Row(row) for row in rows]
        self.verdict = verdict
        self._title = title
        self._columns = list(columns)
        self._headline = dict(headline or {})
        self._notes = list(notes)
        self._chart = chart

    def __getattr__(self, key: str) -> Any:
        headline = self.__dict__.get("_headline", {})
        if key not in headline:
            raise AttributeError(f"no {key!r} in this result, which has {', '.join(headline)}")
        return headline[key]

    def __getstate__(self) -> dict[str, Any]:
        """Formats and charts are often closures, so they are stored as code."""
        import cloudpickle

        state = dict(vars(self))
        code = cloudpickle.dumps((state.pop("_columns"), state.pop("_chart")))
        return {**state, "code": {sys.implementation.cache_tag: code}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if code := vars(self).pop("code").get(sys.implementation.cache_tag):
            self._columns, self._chart = pickle.loads(code)
        else:  # another Python's bytecode could crash this one
            self._columns, self._chart = [Column(key) for row in self.rows[:1] for key in row], None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._headline]

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        rows = [dict(row) for row in self.rows]
        return {"rules": self.rules.to_dict(), **self._headline, "rows": rows}

    def to_frame(self) -> pd.DataFrame:
        """The rows, as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame([dict(row) for row in self.rows], columns=self._keys())

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the result's chart on `ax`, or on a new figure, and return the axes."""
        from simfarkle.core.report import charts

        if self._chart is None:
            raise SimfarkleError("This result has no chart. Use to_frame() for its numbers.")
        ax = ax or charts.new_axes()
        with charts.house_style():
            self._chart(self, ax)
        return ax

    def _keys(self) -> list[str]:
        return list(self.rows[0]) if self.rows else [column.key for column in self._columns]

    def __repr__(self) -> str:
        from simfarkle.core.report.formats import as_table

        return as_table(self)

    def _repr_html_(self) -> str:
        from simfarkle.core.report.formats import as_html

        return as_html(self)


class Advice(Result):
    """Moves ranked best first, each with its `value` and its `loss` against the best."""

    @property
    def best(self) -> Row | None:
        """The best move, or None where there is no move to make."""
        return self.rows[0] if self.rows else None


def ranked(moves: Sequence[Mapping[str, Any]], lowest_wins: bool = False) -> list[Row]:
    """Moves by `value`, best first, with `loss` added. Ties keep their order."""
    sign = 1 if lowest_wins else -1
    ordered = sorted(moves, key=lambda move: round(sign * move["value"], 11))
    return [Row(move, loss=abs(move["value"] - ordered[0]["value"])) for move in ordered]


def best_first(values: Sequence[float]) -> list[int]:
    """Their places. Ties keep their order."""
    return sorted(range(len(values)), key=lambda place: -round(values[place], 11))
