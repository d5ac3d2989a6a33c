"""`simfarkle GAME sweep`, which is alike in every game."""

from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any

import typer

from simfarkle.cli.common import By, Game, argument, matching_files, option

if TYPE_CHECKING:
    from simfarkle.core.report.results import Result

_Values = Annotated[
    list[str], argument("VALUE", "Values, or a range FROM:TO:STEP; for rules, presets and files.")
]
_Players = Annotated[str | None, option("N", "Players at the table.")]
Seated = Annotated[
    str | None, option("K", "Seat K at a time, at every table that the policies can make.")
]
Shuffle = Annotated[
    bool | None,
    typer.Option(
        "--shuffle/--no-shuffle",
        help="Draw the seats anew for each game, or keep the order given. "
        "[default: anew, for three or more]",
        show_default=False,
    ),
]
_Games = Annotated[str, option("N", "Games for each figure.")]


def _given(parameter: str, values: list[str]) -> str | list[str]:
    """Commas part the values of one word. Among several words, each is one value."""
    if parameter.lower() == "rules":
        values = matching_files(values)
    return values[0] if len(values) == 1 else values


def add_sweep_verb(game: Game, package: ModuleType, strong: str, habit: str, games: str) -> None:
    """`strong`, `habit` and `games` are the defaults, for the help."""

    @game.verb(chart=True)
    def sweep(
        parameter: Annotated[str, argument("KEY", "A rule key, players, or rules.")],
        values: _Values,
        rules: Any,
        policy: Annotated[
            str | None, option("POLICY", f"Strong play. [default: {strong}]", "--policy")
        ] = None,
        against: Annotated[
            list[str] | None, option("POLICY", f"The habit that it meets. [default: {habit}]")
        ] = None,
        players: _Players = None,
        games: _Games = games,
        shuffle: Shuffle = None,
        **run: Any,
    ) -> "Result":
        """Show what a rule does to the length, the first seat's edge and skill."""
        run |= {"policy": policy, "against": against, "players": players, "games": games}
        if shuffle is not None:
            run["shuffle"] = shuffle
        result: Result = package.sweep(parameter, _given(parameter, values), rules, **run)
        return result


def add_farkle_sweep_verb(game: Game, package: ModuleType) -> None:
    """Farkle's also sweeps a policy's number, and by points."""
    keys = "A rule key, players, rules, or policy text with X for the value: bank:X."
    rivals = "An opponent; repeat for more. [default: bank:300,press=never; for X, max-points]"

    @game.verb(chart=True)
    def sweep(
        parameter: Annotated[str, argument("KEY|POLICY", keys)],
        values: _Values,
        rules: Any,
        by: By = "wins",
        policy: Annotated[
            str | None, option("POLICY", "Strong play. [default: to-win]", "--policy")
        ] = None,
        against: Annotated[list[str] | None, option("POLICY", rivals)] = None,
        players: _Players = None,
        games: Annotated[
            str | None,
            option("N", "Games for each figure. [default: 100k; 10k if to-win is estimated]"),
        ] = None,
        shuffle: Shuffle = None,
        **run: Any,
    ) -> "Result":
        """Show what changes as a rule or a policy's number does."""
        run |= {"policy": policy, "against": against, "players": players, "games": games}
        result: Result = package.sweep(
            parameter, _given(parameter, values), rules, by=by, shuffle=shuffle, **run
        )
        return result
