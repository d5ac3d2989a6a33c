"""`simfarkle GAME card`, with the options that every game's card has."""

from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any

import typer

from simfarkle.cli.common import Game, option

if TYPE_CHECKING:
    from simfarkle.core.report.results import Result

Output = Annotated[str | None, option("FILE", "Save the page: .pdf, .svg or .png.")]
Paper = Annotated[str, option("a4|letter", "The size of the page.")]


def add_short_card_verb(game: Game, package: ModuleType) -> None:
    """For a game that also has a card to remember."""

    @game.verb()
    def card(
        rules: Any,
        short: Annotated[bool, typer.Option("--short", help="At most ten rules.")] = False,
        output: Output = None,
        paper: Paper = "a4",
    ) -> "Result":
        """Make a one-page card of advice, to print."""
        result: Result = package.card(rules, short=short, output=output, paper=paper)
        return result


def add_card_verb(game: Game, package: ModuleType) -> None:
    @game.verb()
    def card(rules: Any, output: Output = None, paper: Paper = "a4") -> "Result":
        """Make a one-page card of advice, to print."""
        result: Result = package.card(rules, output=output, paper=paper)
        return result
