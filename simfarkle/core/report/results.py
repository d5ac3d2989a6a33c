"""What every verb returns: rows, headline figures, a verdict, and often a chart."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.report import charts
from simfarkle.core.report.formats import as_html, as_markdown, as_table
from simfarkle.core.report.table import NO_CHART, Report, Row

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Result(Report):
    """A table of `rows`. Its headline figures, the JSON's other keys, are attributes too."""

    def to_frame(self) -> pd.DataFrame:
        """The rows, as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame([dict(row) for row in self.rows], columns=self._keys())

    def to_markdown(self) -> str:
        """What `--format markdown` prints."""
        return as_markdown(self)

    def plot(self, ax: Axes | None = None, title: str | None = None) -> Axes:
        """Draw the result's chart on `ax`, or on a new figure, and return the axes.

        The title is the finding, unless one is given or `ax` has one. Colours and fonts follow
        matplotlib's style, where one is set.
        """
        from matplotlib.axes import Axes

        if self._chart is None:
            raise SimfarkleError(NO_CHART)
        if not isinstance(ax, Axes | None):
            raise SimfarkleError(f"ax must be one matplotlib Axes, not {quoted(ax)}.")
        if not isinstance(title, str | None):
            raise SimfarkleError(f"title must be text, not {quoted(title)}.")
        ax = ax or charts.new_axes()
        with charts.house_style(like=ax):
            charts.draw(self, ax, title)
        return ax

    def __repr__(self) -> str:
        return as_table(self)

    def _repr_html_(self) -> str:
        return as_html(self)


class Advice(Result):
    """Moves ranked best first, each with its `value` and its `loss` against the best."""

    @property
    def best(self) -> Row | None:
        """The best move, or None where there is no move to make."""
        return self.rows[0] if self.rows else None


def best_first(values: Sequence[float]) -> list[int]:
    """Their places. Ties keep their order."""
    return sorted(range(len(values)), key=lambda place: -round(values[place], 11))
