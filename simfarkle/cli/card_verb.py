"""`simfarkle GAME card`, which is alike in every game that has one."""

from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any

import typer

from simfarkle.cli.common import Game, option

if TYPE_CHECKING:
    from simfarkle.core.report.results import Result

_Output = Annotated[str | None, option("FILE", "Save the page: .pdf, .svg or .png.")]
_Paper = Annotated[str, option("a4|letter", "The size of the page.")]


def add_table_card_verb(game: Game, package: ModuleType) -> None:
    """For a game whose rules do not say how many play."""

    @game.verb()
    def card(
        rules: Any,
        players: Annotated[str, option("N", "How many play, from 2 to 8.")] = "2",
        output: _Output = None,
        paper: _Paper = "a4",
    ) -> "Result":
        """Make a one-page card of advice, to print."""
        result: Result = package.card(rules, players=players, output=output, paper=paper)
        return result


def add_short_card_verb(game: Game, package: ModuleType) -> None:
    """For a game that also has a card to remember."""

    @game.verb()
    def card(
        rules: Any,
        short: Annotated[bool, typer.Option("--short", help="At most ten rules.")] = False,
        output: _Output = None,
        paper: _Paper = "a4",
    ) -> "Result":
        """Make a one-page card of advice, to print."""
        result: Result = package.card(rules, short=short, output=output, paper=paper)
        return result


def add_card_verb(game: Game, package: ModuleType) -> None:
    @game.verb()
    def card(rules: Any, output: _Output = None, paper: _Paper = "a4") -> "Result":
        """Make a one-page card of advice, to print."""
        result: Result = package.card(rules, output=output, paper=paper)
        return result
