"""`simfarkle GAME sweep`, which is alike in every game."""

from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any

from simfarkle.cli.common import Game, argument, option

if TYPE_CHECKING:
    from simfarkle.core.report.results import Result

_Values = Annotated[list[str], argument("VALUE", "Values, or a range FROM:TO:STEP.")]
_Against = Annotated[
    list[str] | None, option("POLICY", "An opponent; repeat for more. [default: max-points]")
]
_Players = Annotated[str | None, option("N", "Players at the table, 2 to 8. [default: 2]")]
_Games = Annotated[str, option("N", "Games for each value.")]


def add_farkle_sweep_verb(game: Game, package: ModuleType) -> None:
    """Farkle's also sweeps a policy's number, and by points."""

    @game.verb(chart=True)
    def sweep(
        parameter: Annotated[
            str, argument("KEY|POLICY", "A rule key, or policy text with X for the value: bank:X.")
        ],
        values: _Values,
        rules: Any,
        by: Annotated[
            str, option("wins|points", "Judge by whole games, or by points a turn.")
        ] = "wins",
        against: _Against = None,
        players: _Players = None,
        games: _Games = "100k",
        **run: Any,
    ) -> "Result":
        """Show what changes as a rule or a policy's number does."""
        given = values[0] if len(values) == 1 else values
        result: Result = package.sweep(
            parameter, given, rules, by=by, against=against, players=players, games=games, **run
        )
        return result
