"""What each game's page holds, and the pages as HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from simfarkle import __version__, farkle, golf, trash, yahtzee
from simfarkle.core.report.charts import pip_centres
from simfarkle.core.report.phrases import number_word
from simfarkle.core.report.table import printable, rules_label
from simfarkle.core.rules import GameRules
from simfarkle.golf.api.studies import no_choice_of_opening
from simfarkle.publish import exhibits
from simfarkle.publish.companion.part import Companion
from simfarkle.publish.parts import Card, Chart, Openings, Part, is_preset, rule_file

_HERE = Path(__file__).parent
_ASSETS = ("style.css", "icon.svg", "openings.js")

Menu = Sequence[tuple[str, str]]
"""The file and the title of each game's page: all that one page knows of the others."""


@dataclass(frozen=True)
class Page:
    rules: GameRules
    summary: str
    charts: Sequence[Chart]
    card: Card | None = None
    openings: Openings | None = None
    companion: Part | None = None
    """The page that keeps score at the table, whose file is its stem and `.html`."""
    players: str = ""
    """For how many the advice is, in words, where that matters."""
    long_card: Card | None = None

    @property
    def title(self) -> str:
        return self.rules.GAME.capitalize()

    @property
    def file(self) -> str:
        return f"{self.rules.GAME}.html"

    @property
    def parts(self) -> list[Part]:
        parts = *self.charts, self.card, self.long_card, self.openings, self.companion
        return [part for part in parts if part]


def farkle_page(rules: farkle.Rules, paper: str, players: int = 2) -> Page:
    return Page(
        rules,
        "When to bank, which dice to keep, and how to play for the win.",
        [Chart(rules, exhibit) for exhibit in exhibits.farkle_exhibits(rules, players)],
        Card(rules, farkle.card, paper, players=players),
        companion=Companion(rules, players),
        players=number_word(players),
    )


def yahtzee_page(rules: yahtzee.Rules, paper: str) -> Page:
    return Page(
        rules,
        "What to keep, which box to fill, and what a good score is.",
        [Chart(rules, exhibit) for exhibit in exhibits.yahtzee_exhibits(rules)],
        Card(rules, yahtzee.card, paper, short=True),
        Openings(rules),
        companion=Companion(rules),
        long_card=Card(rules, yahtzee.card, paper),
    )


def trash_page(rules: trash.Rules, paper: str) -> Page:
    return Page(
        rules,
        "What starting is worth, what a lead is worth, and the one choice that matters.",
        [Chart(rules, exhibit) for exhibit in exhibits.trash_exhibits(rules)],
        Card(rules, trash.card, paper),
        companion=Companion(rules, rules.players),
        players=number_word(rules.players),
    )


def golf_page(rules: golf.Rules, paper: str) -> Page:
    opening = "" if no_choice_of_opening(rules) else ", which to turn up,"
    return Page(
        rules,
        f"Which cards to take{opening} and when to {'knock' if rules.peek else 'go out'}.",
        [Chart(rules, exhibit) for exhibit in exhibits.golf_exhibits(rules)],
        Card(rules, golf.card, paper),
        companion=Companion(rules, rules.players),
        players=number_word(rules.players),
    )


def file_names(pages: Sequence[Page]) -> list[str]:
    """Every file that a site of these pages may have."""
    names = ["index.html", *_ASSETS]
    for page in pages:
        names += [page.file, rule_file(page.rules)]
        names += [name for part in page.parts for name in part.names()]
    return names


def menu_of(pages: Sequence[Page]) -> Menu:
    return [(page.file, page.title) for page in pages]


def render_page(page: Page, menu: Menu) -> dict[str, bytes]:
    """The files that go around the parts, once those have been made."""
    return {
        page.file: _render("game.html", page=page, menu=menu).encode(),
        rule_file(page.rules): page.rules.to_toml().encode(),
    }


def render_tile(page: Page) -> str:
    return _render("tile.html", page=page)


def render_front(menu: Menu, tiles: Sequence[str]) -> dict[str, bytes]:
    """The files that belong to no one game."""
    assets = {name: (_HERE / "assets" / name).read_bytes() for name in _ASSETS}
    index = _render("index.html", page=None, menu=menu, tiles=tiles)
    return assets | {"index.html": index.encode()}


def _render(template: str, **values: object) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"label": rules_label, "rule_file": rule_file}
    templates.filters["kind"] = lambda block: type(block).__name__
    templates.tests |= {"preset": is_preset, "flag": lambda word: word.startswith("--")}
    templates.globals |= {"version": __version__, "pip_centres": pip_centres}
    return templates.get_template(template).render(values)
