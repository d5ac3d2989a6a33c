"""The parts of a page. Each makes its own files, or notes why these rules do not allow it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from simfarkle import yahtzee
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.printing.page import Dice
from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Z95, with_margin
from simfarkle.core.report.phrases import command_line, counted
from simfarkle.core.report.results import Result
from simfarkle.core.report.style import Look
from simfarkle.core.report.table import Column, Row, as_csv, context_line, csv_text, text_grid
from simfarkle.core.rules import GameRules
from simfarkle.publish.exhibits import Exhibit, as_flags
from simfarkle.yahtzee.api.rolls import opening_in_words
from simfarkle.yahtzee.wording import box_heading

if TYPE_CHECKING:
    from simfarkle.core.printing.result import PrintedCard

_WITHOUT_INTERVALS = ("sd", "farkle_rate")
"""Simulated, with no measure of their error. The CSV has them."""
_CUT_SHORT = {"unfinished": "game", "stalled": "hole"}

_CHART_INCHES = 4.2
"""Across a phone of 390 pixels, this makes the smallest type 11 pixels high."""
_FOR_EXCEL = "utf-8-sig"  # without the byte-order mark, it reads a CSV as Windows-1252
_SVG_SIZE = re.compile(r'width="([0-9.]+)pt" height="([0-9.]+)pt"')
_FULL_WIDTH = 1200
"""In pixels: more than the page's column, and than the 980 in which a phone lays out a bare SVG."""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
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
        return replace(column, format=lambda row: box_heading(row.box))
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


@dataclass(frozen=True)
class Picture:
    description: str
    width: int
    height: int


class Part:
    SUFFIXES: ClassVar[tuple[str, ...]]

    def __init__(self, rules: GameRules, stem: str, heading: str) -> None:
        self.rules, self.stem, self.heading = rules, stem, heading
        self.left_out = ""
        self.picture: Picture | None = None

    def names(self) -> list[str]:
        return [self.stem + suffix for suffix in self.SUFFIXES]

    def make(self, folder: Path) -> None:
        """Only a refusal to work out the part leaves it out. A failure to save it is an error."""
        try:
            self._work_out()
        except SimfarkleError as error:
            self.left_out = " ".join(str(error).split())
        else:
            self._save(folder / self.stem)

    def _work_out(self) -> None:
        raise NotImplementedError

    def _save(self, stem: Path) -> None:
        raise NotImplementedError


class Chart(Part):
    SUFFIXES = (".svg", ".png", ".csv")

    def __init__(self, rules: GameRules, exhibit: Exhibit) -> None:
        super().__init__(rules, f"{rules.GAME}-{exhibit.slug}", exhibit.question)
        self.exhibit = exhibit

    def _work_out(self) -> None:
        self.result = result = self.exhibit.result(self.rules)
        size = _CHART_INCHES, self.exhibit.height
        drawing = "--plot", f"{self.stem}.png", "--size", f"{size[0]:g}x{size[1]:g}"
        self.command = _command(self.rules, [*self.exhibit.arguments(self.rules), *drawing])
        self._figure = charts.figure_of(result, Look(size=size))
        self.table = (
            Table(*self.exhibit.grid(result), []) if self.exhibit.grid else table_of(result)
        )

    def _save(self, stem: Path) -> None:
        for suffix in (".png", ".svg"):
            charts.save(self._figure, stem.with_suffix(suffix))
        numbers = self.exhibit.numbers(self.result) if self.exhibit.numbers else self.result.rows
        keys = list(numbers[0]) if numbers else []
        stem.with_suffix(".csv").write_bytes(csv_text(keys, numbers).encode(_FOR_EXCEL))
        self.finding = " ".join(self._figure.get_suptitle().replace(r"\$", "$").split())
        description = f"Chart: {self.finding}. {context_line(self.result)}"
        self.picture = Picture(description, *_enlarge(stem.with_suffix(".svg")))


class Card(Part):
    SUFFIXES = (".svg", ".png", ".pdf", ".csv")

    def __init__(
        self, rules: GameRules, verb: Callable[..., "PrintedCard"], paper: str, **options: int
    ) -> None:
        super().__init__(rules, f"{rules.GAME}-card" + "-short" * ("short" in options), "The card")
        self._verb, self._options = verb, {**options, "paper": paper}
        self.command = _command(
            rules, ["card", *as_flags(self._options), "--output", f"{self.stem}.pdf"]
        )

    def _work_out(self) -> None:
        self.printed = self._verb(self.rules, **self._options)
        self.content = self.printed._page

    def _save(self, stem: Path) -> None:
        for suffix in (".svg", ".png", ".pdf"):
            self.printed.save(stem.with_suffix(suffix))
        _save_rows(self.printed, stem)


class Openings(Part):
    SUFFIXES = (".csv",)
    rules: yahtzee.Rules

    def __init__(self, rules: yahtzee.Rules) -> None:
        super().__init__(rules, "yahtzee-openings", "What should I do with the first roll?")
        self.command = _command(rules, ["openings"])

    def _work_out(self) -> None:
        self._result = yahtzee.openings(self.rules)
        self.rows = [
            (_kept_dice(row), opening_in_words(row), row.value) for row in self._result.rows
        ]

    def _save(self, stem: Path) -> None:
        _save_rows(self._result, stem)


def _kept_dice(opening: Row) -> Dice:
    dice, keep = opening.dice, opening.dice if opening.keep is None else opening.keep
    kept = (dice[:place].count(face) < keep.count(face) for place, face in enumerate(dice))
    return Dice(tuple(dice), tuple(kept))


def _save_rows(result: Result, stem: Path) -> None:
    stem.with_suffix(".csv").write_bytes(f"{as_csv(result)}\n".encode(_FOR_EXCEL))


def _enlarge(svg: Path) -> tuple[int, int]:
    """Make it open wider than any page shows it. Returns its size in pixels."""
    text = svg.read_text("utf-8")
    size = _SVG_SIZE.search(text)
    assert size is not None
    width, height = _FULL_WIDTH, round(_FULL_WIDTH * float(size[2]) / float(size[1]))
    svg.write_bytes(text.replace(size[0], f'width="{width}" height="{height}"', 1).encode())
    return width, height


def rule_file(rules: GameRules) -> str:
    return f"{rules.GAME}-rules.toml"


def is_preset(rules: GameRules) -> bool:
    return rules == type(rules).load(rules.extends)


def _command(rules: GameRules, arguments: Iterable[str]) -> str:
    source = rules.extends if is_preset(rules) else rule_file(rules)
    return command_line(["simfarkle", rules.GAME, *arguments, "--rules", source])
