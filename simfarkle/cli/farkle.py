"""`simfarkle farkle`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from simfarkle import farkle
from simfarkle.cli.common import Game, argument, option

if TYPE_CHECKING:
    from simfarkle.core.results import Result
    from simfarkle.farkle import Rules

game = Game("Farkle and 10,000.", lambda: farkle.Rules)

Dice = Annotated[list[str], argument("DICE", "A roll, such as 115234 or 1 1 5.")]
Unopened = Annotated[bool, typer.Option("--unopened", help="You have yet to make the opening.")]
Qualified = Annotated[
    bool, typer.Option("--qualified", help="A keep of this turn has reached the opening.")
]
Farkles = Annotated[str | None, option("ME[,THEM...]", "Farkles in a row so far.")]
_POLICIES = "Such as bank:300, table:FILE.csv, max-points or FILE.py:Name."


@game.verb()
def score(dice: Dice, rules: "Rules") -> "Result":
    """List the keeps that a roll offers."""
    return farkle.score(" ".join(dice), rules)


@game.verb(chart=True)
def odds(rules: "Rules") -> "Result":
    """Give the chance of a farkle and of hot dice."""
    return farkle.odds(rules)


@game.verb(chart=True)
def thresholds(
    rules: "Rules",
    unopened: Unopened = False,
    qualified: Qualified = False,
    farkles: Farkles = None,
) -> "Result":
    """Say when to bank and when to press, for the most points."""
    return farkle.thresholds(rules, unopened=unopened, qualified=qualified, farkles=farkles)


@game.verb(chart=True)
def compare(
    rules: "Rules",
    policies: Annotated[list[str] | None, argument("POLICY", _POLICIES)] = None,
    turns: Annotated[str, option("N", "Turns for each policy.")] = "1M",
    **run: Any,
) -> "Result":
    """Compare policies by points a turn."""
    return farkle.compare(policies, rules, turns=turns, **run)


@game.verb()
def advise(
    dice: Dice,
    rules: "Rules",
    turn_total: Annotated[str, option("POINTS", "The turn total before this roll.")] = "0",
    unopened: Unopened = False,
    qualified: Qualified = False,
    farkles: Farkles = None,
) -> "Result":
    """Rank every move after a roll."""
    return farkle.advise(
        " ".join(dice),
        rules,
        turn_total=turn_total,
        unopened=unopened,
        qualified=qualified,
        farkles=farkles,
    )


@game.verb()
def press(
    rules: "Rules",
    dice: Annotated[str, option("N", "The dice that the bank left.", "--dice")],
    turn_total: Annotated[str, option("POINTS", "The total that was banked.")],
    farkles: Farkles = None,
) -> "Result":
    """Say whether to press the last bank or start fresh."""
    return farkle.press(dice, turn_total, rules, farkles=farkles)
