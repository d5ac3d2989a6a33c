"""`simfarkle trash`."""

from typing import TYPE_CHECKING, Annotated, Any

from simfarkle import trash
from simfarkle.cli.common import Game, GamesTo, argument, option
from simfarkle.cli.sweep_verb import Seated, add_sweep_verb

if TYPE_CHECKING:
    from simfarkle.core.report.results import Result
    from simfarkle.trash import Rules

game = Game("Trash.", lambda: trash.Rules)

Policies = Annotated[
    list[str] | None, argument("POLICY", "Two of take, draw and FILE.py:Name; by default, take.")
]
Sizes = Annotated[str | None, option("MOVER,OTHER", "The slots in each layout, such as 10,8.")]


@game.verb(chart=True)
def solve(rules: "Rules", cards: Sizes = None) -> "Result":
    """Give the starter's exact chances, in a hand and in the match."""
    return trash.solve(rules, cards=cards)


@game.verb(chart=True)
def simulate(
    rules: "Rules",
    policies: Policies = None,
    hands: Annotated[str, option("N", "Hands to play.")] = "1M",
    cards: Sizes = None,
    **run: Any,
) -> "Result":
    """Play single hands; the first policy starts."""
    return trash.simulate(policies, rules, hands=hands, cards=cards, **run)


@game.verb(chart=True)
def tournament(
    rules: "Rules",
    policies: Policies = None,
    games: Annotated[str, option("N", "Matches to play.")] = "100k",
    players: Seated = None,
    **run: Any,
) -> "Result":
    """Play whole matches, and count the wins."""
    return trash.tournament(policies, rules, games=games, players=players, **run)


@game.verb(chart=True, resumes=False)
def games(
    rules: "Rules",
    policies: Policies = None,
    games: Annotated[str, option("N", "Matches to play.")] = "100k",
    output: GamesTo = None,
    **run: Any,
) -> "Result":
    """Give a row for each match of a tournament."""
    return trash.games(policies, rules, games=games, output=output, **run)


@game.verb()
def replay(
    rules: "Rules",
    policies: Policies = None,
    game: Annotated[str, option("N", "Which match of the tournament, from 1.", "--game")] = "1",
    seed: Annotated[str | None, option("N", "The tournament's seed.")] = None,
) -> "Result":
    """Show one match, turn by turn."""
    return trash.replay(policies, rules, game=game, seed=seed)


add_sweep_verb(game, trash, "take", "draw", "100k")
