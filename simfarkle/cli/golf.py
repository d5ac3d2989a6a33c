"""`simfarkle golf`."""

from typing import TYPE_CHECKING, Annotated, Any

from simfarkle import golf
from simfarkle.cli.card_verb import add_card_verb
from simfarkle.cli.common import Game, GamesTo, argument, option
from simfarkle.cli.sweep_verb import Seated, Shuffle, add_sweep_verb

if TYPE_CHECKING:
    from simfarkle.core.report.results import Result
    from simfarkle.golf import Rules

game = Game("Golf, with six cards.", lambda: golf.Rules)

Layout = Annotated[
    list[str], argument("CARDS", "Six cards, top row first: 7 K 2 7 joker A. Face down is ? or x.")
]
Policies = Annotated[
    list[str],
    argument("POLICY", "One a seat: random, threshold:4, expected, strong, card or FILE.py:Name."),
]
Deals = Annotated[str, option("N", "Holes to play.")]


@game.verb()
def score(cards: Layout, rules: "Rules") -> "Result":
    """Score a layout."""
    return golf.score(" ".join(cards), rules)


@game.verb(chart=True)
def advise(
    cards: Layout,
    rules: "Rules",
    opponents: Annotated[
        list[str] | None,
        option("CARDS", "A layout; once for each, the next to move first.", "--opponent"),
    ] = None,
    discard: Annotated[str | None, option("CARDS", "The discards you recall, top first.")] = None,
    drawn: Annotated[str | None, option("CARD", "The card that you have just drawn.")] = None,
    rollouts: Annotated[str, option("N", "Times to play out each move.")] = "2000",
    **run: Any,
) -> "Result":
    """Rank every move from the cards that you can see."""
    return golf.advise(
        " ".join(cards),
        rules,
        opponents=opponents or [],
        discard=discard,
        drawn=drawn,
        rollouts=rollouts,
        **run,
    )


@game.verb(chart=True)
def study(
    question: Annotated[
        str, argument("QUESTION", "turn-up, discard, going-out, card-lead or seats.")
    ],
    rules: "Rules",
    deals: Deals = "20k",
    policy: Annotated[str | None, option("strong|card", "How everybody otherwise plays.")] = None,
    **run: Any,
) -> "Result":
    """Measure what a common decision, or a seat, is worth."""
    return golf.study(question, rules, deals=deals, policy=policy, **run)


@game.verb(chart=True)
def compare(policies: Policies, rules: "Rules", deals: Deals = "20k", **run: Any) -> "Result":
    """Compare seats by points a hole; the first always starts."""
    return golf.compare(policies, rules, deals=deals, **run)


@game.verb(chart=True)
def tournament(
    policies: Policies,
    rules: "Rules",
    games: Annotated[str, option("N", "Matches to play.")] = "3000",
    players: Seated = None,
    shuffle: Shuffle = None,
    **run: Any,
) -> "Result":
    """Play whole matches, and count the wins."""
    return golf.tournament(policies, rules, games=games, players=players, shuffle=shuffle, **run)


@game.verb(chart=True, resumes=False)
def games(
    policies: Policies,
    rules: "Rules",
    games: Annotated[str, option("N", "Matches to play.")] = "3000",
    output: GamesTo = None,
    shuffle: Shuffle = None,
    **run: Any,
) -> "Result":
    """Give a row for each match of a tournament."""
    return golf.games(policies, rules, games=games, output=output, shuffle=shuffle, **run)


@game.verb()
def replay(
    policies: Policies,
    rules: "Rules",
    game: Annotated[str, option("N", "Which match of the tournament, from 1.", "--game")] = "1",
    seed: Annotated[str | None, option("N", "The tournament's seed.")] = None,
    shuffle: Shuffle = None,
) -> "Result":
    """Show one match, turn by turn."""
    return golf.replay(policies, rules, game=game, seed=seed, shuffle=shuffle)


add_card_verb(game, golf)
add_sweep_verb(game, golf, "strong", "threshold:4", "3000")
