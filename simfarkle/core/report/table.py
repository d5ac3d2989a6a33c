"""The content of a result, apart from any way of showing it."""

from __future__ import annotations

import functools
import pickle
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from simfarkle.core.inputs.errors import SimfarkleError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NO_CHART = "This result has no chart. Use to_frame() for its numbers."

Rules = Any
"""Any game's. They describe themselves as a result, so their class is not known here."""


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
    preset, faults = type(rules).load(rules.extends).to_dict(), rules._faults()
    idle = faults.keys() & rules._idle_keys() if faults else ()
    return [
        f"{key}={as_typed(value)}"
        for key, value in rules.to_dict().items()
        if key != "name" and value != preset[key] and key not in idle
    ]


def rules_label(rules: Rules) -> str:
    """The name for a table or chart. A preset's name never stands alone for altered rules."""
    changes = changed_keys(rules) if rules.name == rules.extends else []
    return f"{rules.name} with {', '.join(changes)}" if changes else rules.name


def as_typed(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
