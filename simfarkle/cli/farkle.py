"""`simfarkle farkle`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from simfarkle import farkle
from simfarkle.cli.card_verb import Output, Paper
from simfarkle.cli.common import By, Game, GamesTo, Records, RecordTo, Workers, argument, option
from simfarkle.cli.sweep_verb import Seated, Shuffle, add_farkle_sweep_verb

if TYPE_CHECKING:
    from simfarkle.core.report.results import Result
    from simfarkle.farkle import Rules

game = Game("Farkle and 10,000.", lambda: farkle.Rules)

Dice = Annotated[list[str], argument("DICE", "A roll, such as 115234 or 1 1 5.")]
Unopened = Annotated[bool, typer.Option("--unopened", help="You have yet to make the opening.")]
Qualified = Annotated[
    bool, typer.Option("--qualified", help="A keep of this turn has reached the opening.")
]
Farkles = Annotated[str | None, option("ME[,THEM...]", "Farkles in a row so far.")]
Scores = Annotated[
    str | None, option("ME,THEM...", "Banked scores in turn order; the aim is then to win.")
]
Seat = Annotated[
    str | None, option("N", "Under equal_turns, where you sit; 1 started the game. [default: 1]")
]
Rollouts = Annotated[
    str | None, option("N", "Simulate so many games after each move. [with --against: 100k]")
]
Rivals = Annotated[
    list[str] | None,
    option("POLICY", "Simulate games against this rival; repeat for each, in turn order."),
]
Method = Annotated[
    str, option("auto|exact|estimate", "auto is exact where that is quick or cached.")
]
Start = Annotated[
    str | None, option("A,B...", "Start from these scores, with the first policy to move.")
]
Players = Annotated[str | None, option("N", "Players at the table, 2 to 8. [default: 2]")]
CardFor = Annotated[
    str | None, option("N", "With no --scores, the table whose card to follow. [default: 2]")
]
_DICE = 'Weighted dice, such as "2 odd, lucky, 3:1:1:1:2:1"; the rest are fair.'
# A list even where one is taken, so that a second is refused and not left to replace the first.
Loadout = Annotated[list[str] | None, option("DICE", _DICE, "--loadout")]
Loadouts = Annotated[
    list[str] | None, option("DICE", f"{_DICE} Once for all, or for each player.", "--loadout")
]
Catalogue = Annotated[
    str | None, option("kcd2|kcd1|FILE", "Where dice are looked up by name. [default: kcd2]")
]
Cap = Annotated[str | None, option("POINTS", "Count a turn only up to the points you need.")]
_POLICIES = "Such as bank:300, table:FILE.csv, max-points, to-win, card or FILE.py:Name."
Seats = Annotated[list[str], argument("POLICY", f"One for each player. {_POLICIES}")]


@game.verb()
def score(dice: Dice, rules: "Rules") -> "Result":
    """List the keeps that a roll offers."""
    return farkle.score(" ".join(dice), rules)


@game.verb(chart=True)
def odds(rules: "Rules", loadout: Loadout = None, catalogue: Catalogue = None) -> "Result":
    """Give the chance of a farkle and of hot dice."""
    return farkle.odds(rules, loadout=loadout, catalogue=catalogue)


@game.verb()
def dice(rules: "Rules", catalogue: Catalogue = None) -> "Result":
    """List the weighted dice that a loadout can name."""
    return farkle.dice(rules, catalogue=catalogue)


@game.verb(chart=True)
def loadout(
    rules: "Rules",
    have: Annotated[
        list[str], option("DICE", 'The dice that you own: "3 odd, 2 lucky, weighted".')
    ],
    catalogue: Catalogue = None,
    cap: Cap = None,
    workers: Workers = None,
) -> "Result":
    """Find the best weighted dice to carry, of those that you own."""
    return farkle.loadout(have, rules, catalogue=catalogue, cap=cap, workers=workers)


@game.verb(chart=True)
def thresholds(
    rules: "Rules",
    unopened: Unopened = False,
    qualified: Qualified = False,
    farkles: Farkles = None,
    loadout: Loadout = None,
    catalogue: Catalogue = None,
    cap: Cap = None,
) -> "Result":
    """Say when to bank and when to press, for the most points."""
    return farkle.thresholds(
        rules,
        unopened=unopened,
        qualified=qualified,
        farkles=farkles,
        loadout=loadout,
        catalogue=catalogue,
        cap=cap,
    )


@game.verb(chart=True)
def evaluate(
    policy: Annotated[str, argument("POLICY", _POLICIES)],
    rules: "Rules",
    loadout: Loadout = None,
    catalogue: Catalogue = None,
) -> "Result":
    """Give a policy's exact distribution of points in a turn."""
    return farkle.evaluate(policy, rules, loadout=loadout, catalogue=catalogue)


@game.verb(chart=True)
def compare(
    rules: "Rules",
    policies: Annotated[list[str] | None, argument("POLICY", _POLICIES)] = None,
    turns: Annotated[str, option("N", "Turns for each policy.")] = "1M",
    loadout: Loadout = None,
    catalogue: Catalogue = None,
    **run: Any,
) -> "Result":
    """Compare policies by points a turn."""
    return farkle.compare(policies, rules, turns=turns, loadout=loadout, catalogue=catalogue, **run)


@game.verb()
def advise(
    dice: Dice,
    rules: "Rules",
    turn_total: Annotated[str, option("POINTS", "The turn total before this roll.")] = "0",
    unopened: Unopened = False,
    qualified: Qualified = False,
    loadout: Loadouts = None,
    catalogue: Catalogue = None,
    cap: Cap = None,
    scores: Scores = None,
    players: CardFor = None,
    farkles: Farkles = None,
    seat: Seat = None,
    method: Method = "auto",
    rollouts: Rollouts = None,
    against: Rivals = None,
    **run: Any,
) -> "Result":
    """Rank every move after a roll.

    With --loadout, give the faces in its order, as in 15x3J4: x is set aside, and J a joker.
    """
    return farkle.advise(
        " ".join(dice),
        rules,
        turn_total=turn_total,
        unopened=unopened,
        qualified=qualified,
        loadout=loadout,
        catalogue=catalogue,
        cap=cap,
        scores=scores,
        players=players,
        farkles=farkles,
        seat=seat,
        method=method,
        rollouts=rollouts,
        against=against,
        **run,
    )


@game.verb()
def press(
    rules: "Rules",
    dice: Annotated[str, option("N", "The dice that the bank left.", "--dice")],
    turn_total: Annotated[str, option("POINTS", "The total that was banked.")],
    unopened: Unopened = False,
    scores: Scores = None,
    players: CardFor = None,
    farkles: Farkles = None,
    seat: Seat = None,
    method: Method = "auto",
    rollouts: Rollouts = None,
    against: Rivals = None,
    **run: Any,
) -> "Result":
    """Say whether to press the last bank or start fresh."""
    return farkle.press(
        dice,
        turn_total,
        rules,
        unopened=unopened,
        scores=scores,
        players=players,
        farkles=farkles,
        seat=seat,
        method=method,
        rollouts=rollouts,
        against=against,
        **run,
    )


@game.verb(chart=True)
def solve(
    rules: "Rules",
    scores: Annotated[str | None, option("ME,THEM...", "Banked scores in turn order.")] = None,
    farkles: Farkles = None,
    players: Players = None,
    method: Method = "auto",
    seat: Seat = None,
    by_lead: Annotated[
        bool, typer.Option("--by-lead", help="Show how the thresholds move with your lead.")
    ] = False,
    grid: Annotated[
        bool, typer.Option("--grid", help="Give the mover's chance at every pair of scores.")
    ] = False,
    loadout: Loadouts = None,
    catalogue: Catalogue = None,
    workers: Workers = None,
) -> "Result":
    """Give everybody's chance of winning, and when to bank for your own."""
    return farkle.solve(
        rules,
        scores=scores,
        farkles=farkles,
        players=players,
        seat=seat,
        method=method,
        by_lead=by_lead,
        grid=grid,
        loadout=loadout,
        catalogue=catalogue,
        workers=workers,
    )


@game.verb(chart=True)
def tournament(
    policies: Seats,
    rules: "Rules",
    games: Annotated[
        str | None, option("N", "Games to play; in a round robin, for each pair. [default: 100k]")
    ] = None,
    players: Seated = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Compute two players' shares, with no sampling.")
    ] = False,
    round_robin: Annotated[
        bool, typer.Option("--round-robin", help="Play every pair head to head.")
    ] = False,
    shuffle: Shuffle = None,
    scores: Start = None,
    seat: Seat = None,
    loadout: Loadouts = None,
    catalogue: Catalogue = None,
    **run: Any,
) -> "Result":
    """Play whole games, and say who wins most."""
    return farkle.tournament(
        policies,
        rules,
        games=games,
        players=players,
        exact=exact,
        round_robin=round_robin,
        loadout=loadout,
        catalogue=catalogue,
        shuffle=shuffle,
        scores=scores,
        seat=seat,
        **run,
    )


@game.verb(chart=True, resumes=False)
def games(
    policies: Seats,
    rules: "Rules",
    games: Annotated[str, option("N", "Games to play.")] = "100k",
    output: GamesTo = None,
    shuffle: Shuffle = None,
    scores: Start = None,
    seat: Seat = None,
    loadout: Loadouts = None,
    catalogue: Catalogue = None,
    **run: Any,
) -> "Result":
    """Give a row for each game of a tournament."""
    return farkle.games(
        policies,
        rules,
        games=games,
        output=output,
        loadout=loadout,
        catalogue=catalogue,
        shuffle=shuffle,
        scores=scores,
        seat=seat,
        **run,
    )


@game.verb()
def replay(
    policies: Seats,
    rules: "Rules",
    number: Annotated[str, option("N", "Which game of the tournament, from 1.", "--game")] = "1",
    seed: Annotated[str | None, option("N", "The tournament's seed.")] = None,
    shuffle: Shuffle = None,
    record: RecordTo = None,
    loadout: Loadouts = None,
    catalogue: Catalogue = None,
) -> "Result":
    """Tell one game of a tournament, roll by roll."""
    return farkle.replay(
        policies,
        rules,
        game=number,
        seed=seed,
        shuffle=shuffle,
        record=record,
        loadout=loadout,
        catalogue=catalogue,
    )


@game.verb(chart=True)
def review(
    records: Records,
    rules: "Rules | None" = None,
    by: Annotated[str | None, option("wins|points", "[default: wins; alone, points]")] = None,
    method: Method = "auto",
    workers: Workers = None,
) -> "Result":
    """Say how much of a played game was luck, and how much skill."""
    return farkle.review(records, rules, by=by, method=method, workers=workers)


Against = Annotated[
    list[str] | None, option("POLICY", "An opponent; repeat for more. [default: max-points]")
]


@game.verb(chart=True)
def search(
    rules: "Rules",
    family: Annotated[str, option("threshold|roll-with|per-dice", "What may vary.")] = "per-dice",
    by: By = "wins",
    keep: Annotated[str, option("simple|most|best", "The keep rule.")] = "simple",
    against: Against = None,
    players: Players = None,
    games: Annotated[
        str | None, option("N", "The most games for a candidate in one race. [default: 200k]")
    ] = None,
    shuffle: Shuffle = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="With two players, also compute the winner's share.")
    ] = False,
    **run: Any,
) -> "Result":
    """Find the best policy that a person can remember."""
    return farkle.search(
        family,
        rules,
        by=by,
        keep=keep,
        against=against,
        players=players,
        games=games,
        shuffle=shuffle,
        exact=exact,
        **run,
    )


add_farkle_sweep_verb(game, farkle)


@game.verb()
def card(
    rules: "Rules",
    players: Annotated[str, option("N", "How many play, from 2 to 8.")] = "2",
    loadout: Loadout = None,
    catalogue: Catalogue = None,
    output: Output = None,
    paper: Paper = "a4",
) -> "Result":
    """Make a one-page card of advice, to print."""
    return farkle.card(
        rules, players=players, loadout=loadout, catalogue=catalogue, output=output, paper=paper
    )
