"""What `card` returns in every game: a result that can also be saved as a page."""

from __future__ import annotations

import base64
import html
import io
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from simfarkle.core.inputs.files import PathLike, check_output, replacing
from simfarkle.core.inputs.parsing import parse_choice
from simfarkle.core.printing.layout import PAPERS, Layout, lay_out
from simfarkle.core.printing.page import Page, Section, Table
from simfarkle.core.report import charts
from simfarkle.core.report.phrases import command_line
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row, Rules, as_typed, changed_keys, rules_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SCREEN_DPI = 120


class Content(NamedTuple):
    page: Page
    headline: Mapping[str, Any]
    rows: Sequence[Mapping[str, Any]] = ()
    """The page's table as numbers. Without them, each line of advice is a row."""
    columns: Sequence[Column] = ()
    """For a terminal, in place of the page's table."""
    options: Sequence[str] = ()
    """The command's words that choose this card, beside the rules and the paper."""


def make_card(
    rules: Rules, output: PathLike | None, paper: str, write: Callable[[], Content]
) -> PrintedCard:
    """Checks where the page is to go before `write` does any work."""
    paper = _parse_paper(paper)
    path = None if output is None else check_output(output, charts.SUFFIXES)
    card = PrintedCard(rules, write(), paper)
    if path:
        card.save(path)
    card._notes.append(f"Saved as {path}." if path else f"To save the page: {card.command}")
    return card


def _parse_paper(paper: object) -> str:
    return parse_choice(paper, "paper", list(PAPERS))


def card_command(rules: Rules, paper: str, kind: str, options: Sequence[str] = ()) -> str:
    """The command that makes this page, with no need of the rule file."""
    words = ["simfarkle", rules.GAME, "card", "--rules", rules.extends]
    settings = changed_keys(rules)
    if any(setting.partition("=")[0] in rules._faults() for setting in settings):
        # An odd value from a rule file is taken only among all the other keys.
        keys = rules.to_dict()
        settings = [
            f"{key}={as_typed(keys[key])}" for key in keys if key not in ("name", "extends")
        ]
    if rules.name != rules.extends:
        settings.append(f"name={rules.name}")
    for setting in settings:
        words += ["--set", setting]
    if paper != "a4":
        words += ["--paper", paper]
    return command_line([*words, *options, "--output", f"{rules.GAME}.{kind}"])


class PrintedCard(Result):
    """A one-page card. `sections` has all its text, and `verdict` what following it costs."""

    def __init__(self, rules: Rules, content: Content, paper: str) -> None:
        page, advice = content.page, content.page.sections
        self._page, self._paper, self._options = page, paper, content.options
        sections = [
            Row(heading="The rules", lines=[f"{name}: {words}." for name, words in page.rules]),
            Row(heading="The aim", lines=[page.aim]),
            *(Row(heading=part.heading, lines=part.lines()) for part in advice if part.lines()),
        ]
        command = card_command(rules, paper, "pdf", content.options)
        shown, columns = (None, content.columns) if content.columns else _first_table(advice)
        super().__init__(
            rules=rules,
            title=page.title,
            rows=content.rows or _advice_rows(advice),
            columns=columns,
            shown=shown,
            headline={**content.headline, "title": page.title, "command": command}
            | {"cost": page.cost, "sections": sections},
            notes=[page.aim, *_beyond_the_table(advice)],
            verdict=page.cost,
            chart=lambda card, ax: card._show(ax),
        )

    def save(self, path: PathLike, paper: str | None = None) -> Path:
        """Write the page as .pdf, .svg or .png, on "a4" or "letter"; by default, as it was made."""
        target = check_output(path, charts.SUFFIXES)
        data = self._render(target.suffix[1:].lower(), paper)
        with replacing(target) as scratch:
            scratch.write_bytes(data)
        return target

    def _layout(self, kind: str, paper: str | None = None) -> Layout:
        paper = self._paper if paper is None else _parse_paper(paper)
        command = card_command(self.rules, paper, kind, self._options)
        return lay_out(self._page, rules_label(self.rules), command, paper)

    def _render(self, kind: str, paper: str | None = None, **how: float) -> bytes:
        from simfarkle.core.printing.drawing import render

        return render(self._layout(kind, paper), kind, self._page.title, **how)

    def _show(self, ax: Axes) -> None:
        from matplotlib.image import imread

        width, height = PAPERS[self._paper]
        charts.resize(ax, width / 72, height / 72)
        ax.imshow(imread(io.BytesIO(self._render("png"))))
        ax.set_axis_off()

    def _repr_html_(self) -> str:
        picture = base64.b64encode(self._render("png", dpi=_SCREEN_DPI)).decode()
        alt = html.escape(f"{self._page.title}. {self.verdict}")
        return f'<img src="data:image/png;base64,{picture}" alt="{alt}" style="max-width:100%">'


def _advice_rows(sections: Sequence[Section]) -> list[Row]:
    return [
        Row(section=section.heading, line=number, advice=line)
        for section in sections
        for number, line in enumerate(section.lines(), 1)
    ]


def _first_table(sections: Sequence[Section]) -> tuple[list[Row], list[Column]]:
    """A page has one at most."""
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, Table):
            rows = [Row({str(n): str(cell) for n, cell in enumerate(row)}) for row in block.rows]
            return rows, [Column(str(n), heading) for n, heading in enumerate(block.header)]
    return [], []


def _beyond_the_table(sections: Sequence[Section]) -> list[str]:
    notes = []
    for section in sections:
        blocks = [block for block in section.blocks if not isinstance(block, Table)]
        if lines := [f"  {line}" for block in blocks for line in block.lines()]:
            notes += [f"{section.heading}:", *lines]
    return notes
