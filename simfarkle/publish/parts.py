"""The parts of a page. Each makes its own files, or notes why these rules do not allow it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from markupsafe import Markup

from simfarkle import farkle
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report import charts
from simfarkle.core.report.commands import command_line
from simfarkle.core.report.formats import as_csv, as_html, context_line, csv_text
from simfarkle.core.rules.base import GameRules
from simfarkle.publish.adviser import adviser_script
from simfarkle.publish.exhibits import Exhibit

if TYPE_CHECKING:
    from simfarkle.core.report.printing.result import PrintedCard

_LONGEST_TABLE = 30
_FOR_EXCEL = "utf-8-sig"  # without the byte-order mark, it reads a CSV as Windows-1252
_BREAK_IN_POLICY = re.compile(r"(?<=/)\n|(?<=[0-9],)\n(?=[a-z-]+=)")
_SVG_SIZE = re.compile(r'<svg [^>]*?width="([0-9.]+)pt" height="([0-9.]+)pt"')


@dataclass(frozen=True)
class Picture:
    description: str
    width: int
    height: int

    @classmethod
    def of(cls, svg: Path, description: str) -> "Picture":
        size = _SVG_SIZE.search(svg.read_text("utf-8"))
        assert size is not None
        return cls(description, round(float(size[1])), round(float(size[2])))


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
        self.exhibit, self.explanation = exhibit, exhibit.explanation
        self.command = _command(rules, [*exhibit.arguments(), "--plot", f"{exhibit.slug}.png"])
        self.table = Markup()

    def _work_out(self) -> None:
        self._result = result = self.exhibit.result(self.rules)
        self._figure = charts.figure_of(result)
        if self.exhibit.numbers is None and len(result.rows) <= _LONGEST_TABLE:
            self.table = Markup(as_html(result))

    def _save(self, stem: Path) -> None:
        for suffix in (".png", ".svg"):
            charts.save(self._figure, stem.with_suffix(suffix))
        numbers = self.exhibit.numbers(self._result) if self.exhibit.numbers else self._result.rows
        keys = list(numbers[0]) if numbers else []
        stem.with_suffix(".csv").write_bytes(csv_text(keys, numbers).encode(_FOR_EXCEL))
        title = self._figure.get_suptitle().replace(r"\$", "$")
        self.finding = " ".join(_BREAK_IN_POLICY.sub("", title).split())
        description = f"Chart: {self.finding}. {context_line(self._result)}"
        self.picture = Picture.of(stem.with_suffix(".svg"), description)


class Card(Part):
    SUFFIXES = (".svg", ".png", ".pdf", ".csv")

    def __init__(self, rules: GameRules, verb: Callable[..., "PrintedCard"], paper: str) -> None:
        super().__init__(rules, f"{rules.GAME}-card", "One page to keep by the table")
        self._verb, self._paper = verb, paper
        self.command = _command(rules, ["card", "--paper", paper, "--output", "card.pdf"])

    def _work_out(self) -> None:
        self.printed = self._verb(self.rules, paper=self._paper)

    def _save(self, stem: Path) -> None:
        for suffix in (".svg", ".png", ".pdf"):
            self.printed.save(stem.with_suffix(suffix))
        stem.with_suffix(".csv").write_bytes(f"{as_csv(self.printed)}\n".encode(_FOR_EXCEL))
        description = f"Card: {self.printed.title}. Its whole text follows."
        self.picture = Picture.of(stem.with_suffix(".svg"), description)


class Adviser(Part):
    SUFFIXES = (".js",)
    rules: farkle.Rules

    def __init__(self, rules: farkle.Rules) -> None:
        super().__init__(rules, "adviser-tables", "What should I do with this roll?")

    def _work_out(self) -> None:
        self._script = adviser_script(self.rules)

    def _save(self, stem: Path) -> None:
        stem.with_suffix(".js").write_bytes(self._script.encode())


def rule_file(rules: GameRules) -> str:
    return f"{rules.GAME}-rules.toml"


def is_preset(rules: GameRules) -> bool:
    return rules == type(rules).load(rules.extends)


def _command(rules: GameRules, arguments: Iterable[str]) -> str:
    source = rules.extends if is_preset(rules) else rule_file(rules)
    return command_line(["simfarkle", rules.GAME, *arguments, "--rules", source])
