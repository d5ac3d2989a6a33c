"""`simfarkle GAME card`, which is alike in every game that has one."""

from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any

from simfarkle.cli.common import Game, option

if TYPE_CHECKING:
    from simfarkle.core.report.results import Result


def add_card_verb(game: Game, package: ModuleType) -> None:
    @game.verb()
    def card(
        rules: Any,
        output: Annotated[str | None, option("FILE", "Save the page: .pdf, .svg or .png.")] = None,
        paper: Annotated[str, option("a4|letter", "The size of the page.")] = "a4",
    ) -> "Result":
        """Make a one-page card of advice, to print."""
        result: Result = package.card(rules, output=output, paper=paper)
        return result
