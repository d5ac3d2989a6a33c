"""`simfarkle yahtzee`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from simfarkle import yahtzee
from simfarkle.cli.card_verb import add_short_card_verb
from simfarkle.cli.common import Game, GamesTo, Records, RecordTo, argument, option
from simfarkle.cli.sweep_verb import Seated, Shuffle, add_sweep_verb

if TYPE_CHECKING:
    from simfarkle.core.report.results import Result
    from simfarkle.yahtzee import Rules

game = Game("Yahtzee, Yatzy and Yacht.", lambda: yahtzee.Rules)

_DICE = argument("DICE", "Five dice, such as 22333 or 2 2 3 3 3.")
_POLICIES = argument(
    "POLICY", "optimal, to-win, card, card:short, greedy, target:N, random or FILE.py:Name."
)
Games = Annotated[str, option("N", "Games to play.")]
Open = Annotated[list[str] | None, option("BOXES", "The open boxes, with commas.")]
Filled = Annotated[list[str] | None, option("BOXES", "Or else the filled boxes.")]
Upper = Annotated[str | None, option("POINTS", "The upper subtotal, without its bonus.")]
HasYahtzee = Annotated[bool, typer.Option("--has-yahtzee", help="The Yahtzee box holds a Yahtzee.")]
Chart = Annotated[
    str | None, option("distribution|boxes|zeros", "What --plot draws. [default: distribution]")
]
Score = Annotated[str | None, option("POINTS", "Your score, with bonuses earned, against rivals.")]
_RIVAL = (
    'Play to win against "score=210; open=chance,full-house; upper=55; has-yahtzee". Once for '
    "each, the next to move first. One with no open boxes has finished."
)
Rivals = Annotated[list[str] | None, option("CARD", _RIVAL, "--rival")]


def _card(open: Open, filled: Filled, upper: Upper, has_yahtzee: bool) -> dict[str, Any]:
    return {
        "open": ",".join(open) if open else None,
        "filled": ",".join(filled) if filled else None,
        "upper": upper,
        "has_yahtzee": has_yahtzee,
    }


@game.verb()
def score(dice: Annotated[list[str], _DICE], rules: "Rules") -> "Result":
    """Give what a roll scores in each box."""
    return yahtzee.score(" ".join(dice), rules)


@game.verb(chart=True)
def solve(
    rules: "Rules",
    chart: Chart = None,
    open: Open = None,
    filled: Filled = None,
    upper: Upper = None,
    has_yahtzee: HasYahtzee = False,
    score: Score = None,
    rivals: Rivals = None,
) -> "Result":
    """Give the results of best play, or the chances against rivals."""
    card = _card(open, filled, upper, has_yahtzee)
    return yahtzee.solve(rules, chart=chart or "distribution", score=score, rivals=rivals, **card)


@game.verb(chart=True)
def advise(
    dice: Annotated[list[str], _DICE],
    rules: "Rules",
    rolls_left: Annotated[str, option("N", "Rerolls that you still have.")] = "0",
    open: Open = None,
    filled: Filled = None,
    upper: Upper = None,
    has_yahtzee: HasYahtzee = False,
    need: Annotated[str | None, option("POINTS", "Play for at least this many more.")] = None,
    score: Score = None,
    rivals: Rivals = None,
    by: Annotated[
        str | None,
        option("points|turn|wins", "Points in the game, in this turn alone, or the win."),
    ] = None,
) -> "Result":
    """Rank every keep and box."""
    return yahtzee.advise(
        " ".join(dice),
        rules,
        rolls_left=rolls_left,
        need=need,
        score=score,
        rivals=rivals,
        by=by,
        **_card(open, filled, upper, has_yahtzee),
    )


@game.verb()
def openings(rules: "Rules") -> "Result":
    """Give the best first move of a game, for all 252 rolls."""
    return yahtzee.openings(rules)


@game.verb(chart=True)
def odds(
    rules: "Rules",
    dice: Annotated[list[str] | None, _DICE] = None,
    rolls_left: Annotated[str | None, option("N", "Rerolls after DICE; by default, all.")] = None,
) -> "Result":
    """Give the chance of each box within a turn, from some dice or from scratch."""
    return yahtzee.odds(" ".join(dice) if dice else None, rules, rolls_left=rolls_left)


@game.verb(chart=True)
def evaluate(
    policy: Annotated[
        str, argument("POLICY", "optimal, card, card:short, greedy, random or FILE.py:Name.")
    ],
    rules: "Rules",
    chart: Chart = None,
) -> "Result":
    """Give a policy's exact results, box by box."""
    return yahtzee.evaluate(policy, rules, chart=chart or "distribution")


@game.verb(chart=True)
def compare(
    rules: "Rules",
    policies: Annotated[list[str] | None, _POLICIES] = None,
    games: Games = "100k",
    **run: Any,
) -> "Result":
    """Compare policies by points a game."""
    return yahtzee.compare(policies, rules, games=games, **run)


@game.verb(chart=True)
def tournament(
    policies: Annotated[list[str], _POLICIES],
    rules: "Rules",
    games: Games = "100k",
    players: Seated = None,
    shuffle: Shuffle = None,
    **run: Any,
) -> "Result":
    """Seat 2 to 8 policies, and count their wins."""
    return yahtzee.tournament(policies, rules, games=games, players=players, shuffle=shuffle, **run)


@game.verb(chart=True, resumes=False)
def games(
    policies: Annotated[list[str], _POLICIES],
    rules: "Rules",
    games: Annotated[str, option("N", "Games to play.")] = "100k",
    output: GamesTo = None,
    shuffle: Shuffle = None,
    **run: Any,
) -> "Result":
    """Give a row for each game of a tournament."""
    return yahtzee.games(policies, rules, games=games, output=output, shuffle=shuffle, **run)


@game.verb()
def replay(
    rules: "Rules",
    policies: Annotated[list[str] | None, _POLICIES] = None,
    seed: Annotated[str | None, option("N", "The seed of the tournament.")] = None,
    game: Annotated[str, option("N", "Which of its games, from 1.")] = "1",
    shuffle: Shuffle = None,
    record: RecordTo = None,
) -> "Result":
    """Show one game, roll by roll, with its scorecard."""
    return yahtzee.replay(policies, rules, seed=seed, game=game, shuffle=shuffle, record=record)


@game.verb(chart=True)
def review(
    records: Records,
    rules: "Rules | None" = None,
    by: Annotated[str, option("points|wins", "What a roll or a move is judged by.")] = "points",
) -> "Result":
    """Say how much of a played game was luck, and how much skill."""
    return yahtzee.review(records, rules, by=by)


add_short_card_verb(game, yahtzee)
add_sweep_verb(game, yahtzee, "optimal", "greedy", "100k")
