"""The words of the command line: each game's verbs, and how their parameters are shown and read.

A verb's Python signature says which parameters it has, and their defaults. Here a parameter is
looked up in the verb's own `options`, then in its game's, then in `OPTIONS`.
"""

import glob
import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.phrases import unescaped

spaced, with_commas = " ".join, ",".join


def matching_files(names: list[str]) -> list[str]:
    """With `*` and `?` expanded, which the shells of Windows leave to the program."""
    files = []
    for name in names:
        if os.path.lexists(name) or not {"*", "?"} & set(name):
            files.append(name)
        elif matches := glob.glob(os.path.expanduser(name).replace("[", "[[]")):
            files += sorted(matches)
        else:
            raise SimfarkleError(f"No file matches {name}.")
    return files


def unescaped_dice(loadouts: list[str]) -> list[str]:
    """As a card's command gives them."""
    return [unescaped(loadout) for loadout in loadouts]


def unescaped_path(path: str) -> str:
    """A path on Windows may only seem to hold an escape."""
    return path if os.path.exists(os.path.expanduser(path)) else unescaped(path)


def swept_values(parameter: str, values: list[str]) -> str | list[str]:
    """Commas part the values of one word. Among several words, each is one value."""
    if parameter.lower() == "rules":
        values = matching_files(values)
    return values[0] if len(values) == 1 else values


class Option(NamedTuple):
    """Its value stays text, for the verb to read and check. With no `metavar`, it is a switch."""

    metavar: str
    help: str
    flag: str = ""
    """If it is not the parameter's name."""
    repeats: Callable[[list[str]], Any] | None = None
    """If it may be given again: from all its values to the verb's."""
    read: Callable[[str], Any] | None = None


class Argument(Option):
    """One that is given by its place."""


class Verb(NamedTuple):
    summary: str
    chart: bool = True
    options: Mapping[str, Option] = {}


class Game(NamedTuple):
    summary: str
    verbs: Mapping[str, Verb]
    options: Mapping[str, Option]


SHARED = {
    "rules": Option("PRESET|FILE", "The rules to play by."),
    "settings": Option("KEY=VALUE", "Change one rule.", "--set", list),
    "output_format": Option("table|json|csv|markdown", "How to print the result.", "--format"),
    "plot": Option("FILE", "Save a chart: .png, .svg or .pdf."),
    "title": Option("TEXT", "The chart's title."),
    "size": Option("WxH", "The chart's size in inches."),
    "style": Option("NAME|FILE", "The chart's matplotlib style."),
    "seed": Option("N", "The same seed plays the same games."),
    "workers": Option("N", "Threads. [default: one for each core]"),
    "executor": Option("ADDRESS", "Run on this Dask scheduler.", "--scheduler"),
    "checkpoint": Option("FILE", "Save progress here, and resume from it."),
}
OPTIONS = {
    **SHARED,
    "games": Option("N", "Games to play."),
    "game": Option("N", "Which game of the tournament with this seed, from 1."),
    "players": Option("N", "Players at the table."),
    "shuffle": Option(
        "",
        "Draw the seats anew for each game, or keep the order given. "
        "[default: anew, for three or more]",
        "--shuffle/--no-shuffle",
    ),
    "output": Option("FILE", "Stream the rows to a .csv or .parquet file."),
    "record": Option("FILE", "Also save the game, as a record to review."),
    "records": Argument("FILE", "A game's record; or several, for a season.", "", matching_files),
    "paper": Option("a4|letter", "The size of the page."),
    "parameter": Argument("KEY", "A rule key, players, or rules."),
    "values": Argument(
        "VALUE", "Values, or a range FROM:TO:STEP; for rules, presets and files.", "", list
    ),
}

_RULES = Verb("Show the rules in force, and list the presets.", chart=False)
_SEATED = Option("K", "Seat K at a time, at every table that the policies can make.")
_TOURNAMENT = Verb("Play whole games, and say who wins most.", options={"players": _SEATED})
_GAMES = Verb("Give a row for each game of a tournament.")
_REPLAY = Verb("Tell one game of a tournament, turn by turn.", chart=False)
_REVIEW = Verb("Say how much of a played game was luck, and how much skill.")
_PAGE = Option("FILE", "Save the page: .pdf, .svg or .png.")
_CARD = Verb("Make a one-page card of advice, to print.", chart=False, options={"output": _PAGE})


def _with(verb: Verb, **options: Option) -> Verb:
    return verb._replace(options={**verb.options, **options})


def _sweep(strong: str, habit: str) -> Verb:
    return Verb(
        "Show what a rule does to the length, the first seat's edge and skill.",
        options={
            "policy": Option("POLICY", f"Strong play. [default: {strong}]"),
            "against": Option("POLICY", f"The habit that it meets. [default: {habit}]", "", list),
            "games": Option("N", "Games for each figure."),
        },
    )


_FARKLE_POLICIES = "Such as bank:300, table:FILE.csv, max-points, to-win, card or FILE.py:Name."
_TABLE = Option("N", "Players at the table, 2 to 8. [default: 2]")
_ADVICE = {
    "players": Option("N", "With no --scores, the table whose card to follow. [default: 2]"),
    "scores": Option("ME,THEM...", "Banked scores in turn order; the aim is then to win."),
    "against": Option(
        "POLICY", "Simulate against this rival; repeat for each, in order.", "", list
    ),
}
_FARKLE = Game(
    "Farkle and 10,000.",
    {
        "rules": _RULES,
        "score": Verb("List the keeps that a roll offers.", chart=False),
        "odds": Verb("Give the chance of a farkle and of hot dice."),
        "dice": Verb("List the weighted dice that a loadout can name.", chart=False),
        "loadout": Verb("Find the best weighted dice to carry, of those that you own."),
        "thresholds": Verb("Say when to bank and when to press, for the most points."),
        "evaluate": Verb("Give a policy's exact distribution of points in a turn."),
        "compare": Verb("Compare policies by points a turn."),
        "advise": Verb("Rank every move after a roll.", False, _ADVICE),
        "press": Verb(
            "Say whether to press the last bank or start fresh.",
            chart=False,
            options={
                **_ADVICE,
                "dice": Option("N", "The dice that the bank left."),
                "turn_total": Option("POINTS", "The total that was banked."),
            },
        ),
        "solve": Verb(
            "Give everybody's chance of winning, and when to bank for your own.",
            options={
                "scores": Option("ME,THEM...", "Banked scores in turn order."),
                "players": Option("N", "Players at the table, 1 to 8. [default: 2]"),
            },
        ),
        "tournament": _with(
            _TOURNAMENT,
            games=Option("N", "Games to play; in a round robin, for each pair. [default: 100k]"),
        ),
        "games": _GAMES,
        "replay": _REPLAY,
        "review": _with(_REVIEW, by=Option("wins|points", "[default: wins; alone, points]")),
        "search": Verb(
            "Find the best policy that a person can remember.",
            options={
                "players": _TABLE,
                "against": Option(
                    "POLICY", "An opponent; repeat for more. [default: max-points]", "", list
                ),
                "games": Option("N", "The most for a candidate in one race. [default: 200k]"),
                "exact": Option("", "With two players, also compute the winner's share."),
            },
        ),
        "sweep": _with(
            _sweep("to-win", "bank:300,press=never; for X, max-points"),
            parameter=Argument(
                "KEY|POLICY",
                "A rule key, extra.AABB, players, rules, or a policy with X for the value: bank:X.",
            ),
            games=Option("N", "For each figure. [default: 100k; 10k if to-win is estimated]"),
        ),
        "card": _with(_CARD, players=Option("N", "How many play, from 2 to 8.")),
    },
    {
        "dice": Argument(
            "DICE",
            "A roll, such as 115234. With --loadout, in its order: 15x3J4, where x is set aside "
            "and J a joker.",
            repeats=spaced,
        ),
        "policy": Argument("POLICY", _FARKLE_POLICIES),
        "policies": Argument("POLICY", _FARKLE_POLICIES, repeats=list),
        "turn_total": Option("POINTS", "The turn total before this roll."),
        "unopened": Option("", "You have yet to make the opening."),
        "qualified": Option("", "A keep of this turn has reached the opening."),
        "farkles": Option("ME[,THEM...]", "Farkles in a row so far."),
        "scores": Option("A,B...", "Start from these scores, with the first policy to move."),
        "seat": Option("N", "Under equal_turns or rounds, where you sit; 1 started. [default: 1]"),
        "round": Option("N", "Under rounds, the one being played, from 1."),
        "method": Option("auto|exact|estimate", "auto is exact where that is quick or cached."),
        "rollouts": Option("N", "Simulate so many games after each move. [with --against: 100k]"),
        "loadout": Option(
            "DICE",
            'Weighted dice, such as "2 odd, lucky, 3:1:1:1:2:1"; the rest are fair. At a table, '
            "once for all or for each player.",
            repeats=unescaped_dice,
        ),
        "have": Option("DICE", 'The dice that you own: "3 odd, 2 lucky, weighted".', "", list),
        "catalogue": Option(
            "kcd2|kcd1|FILE", "Where dice are looked up. [default: kcd2]", read=unescaped_path
        ),
        "cap": Option("POINTS", "Count a turn only up to the points you need."),
        "turns": Option("N", "Turns for each policy."),
        "by_lead": Option("", "Show how the thresholds move with your lead."),
        "grid": Option("", "Give the mover's chance at every pair of scores."),
        "exact": Option("", "Compute two players' shares, with no sampling."),
        "round_robin": Option("", "Play every pair head to head."),
        "family": Option("threshold|roll-with|per-dice", "What may vary."),
        "by": Option("wins|points", "Judge by whole games, or by points a turn."),
        "keep": Option("simple|most|best", "The keep rule."),
    },
)

_YAHTZEE_POLICIES = "optimal, to-win, card, card:short, greedy, target:N, random or FILE.py:Name."
_YAHTZEE = Game(
    "Yahtzee, Yatzy, Yacht, Generala and Maxi Yatzy.",
    {
        "rules": _RULES,
        "score": Verb("Give what a roll scores in each box.", chart=False),
        "solve": Verb("Give the results of best play, or the chances against rivals."),
        "advise": Verb("Rank every keep and box."),
        "openings": Verb("Give the best first move of a game, for every roll.", chart=False),
        "odds": Verb(
            "Give the chance of each box within a turn, from some dice or from scratch.",
            options={"rolls_left": Option("N", "Rerolls after DICE; by default, all.")},
        ),
        "evaluate": Verb("Give a policy's exact results, box by box."),
        "compare": Verb("Compare policies by points a game."),
        "tournament": _TOURNAMENT,
        "games": _GAMES,
        "replay": _REPLAY,
        "review": _with(_REVIEW, by=Option("points|wins", "What to judge by. [default: points]")),
        "card": _CARD,
        "sweep": _with(
            _sweep("optimal", "greedy"),
            parameter=Argument("KEY", "A rule key, own_boxes.NAME.points, players, or rules."),
        ),
    },
    {
        "dice": Argument("DICE", "All the dice, such as 22333 or 2 2 3 3 3.", repeats=spaced),
        "policy": Argument("POLICY", "optimal, card, card:short, greedy, random or FILE.py:Name."),
        "policies": Argument("POLICY", _YAHTZEE_POLICIES, repeats=list),
        "rolls_left": Option("N", "Rerolls that you still have."),
        "open": Option("BOXES", "The open boxes, with commas.", repeats=with_commas),
        "filled": Option("BOXES", "Or else the filled boxes.", repeats=with_commas),
        "upper": Option("POINTS", "The upper subtotal, without its bonus."),
        "has_yahtzee": Option("", "The Yahtzee box holds a Yahtzee."),
        "need": Option("POINTS", "Play for at least this many more."),
        "score": Option("POINTS", "Your score, with bonuses earned, against rivals."),
        "rivals": Option(
            "CARD",
            'Play to win against "score=210; open=chance,full-house; upper=55; has-yahtzee". Once '
            "for each, the next to move first. One with no open boxes has finished.",
            "--rival",
            list,
        ),
        "by": Option("points|turn|wins", "Points in the game, in this turn alone, or the win."),
        "chart": Option("distribution|boxes|zeros", "What --plot draws."),
        "short": Option("", "At most ten rules."),
    },
)

_TRASH = Game(
    "Trash.",
    {
        "rules": _RULES,
        "solve": Verb(
            "Give the starter's chances, in a hand and in the match.",
            options={"hands": Option("N", "Hands to play, where it is not exact. [default: 400k]")},
        ),
        "simulate": Verb("Play single hands; the first policy starts."),
        "tournament": _TOURNAMENT,
        "games": _GAMES,
        "replay": _REPLAY,
        "card": _CARD,
        "sweep": _sweep("take", "draw"),
    },
    {
        "policies": Argument("POLICY", "take, draw or FILE.py:Name; by default, take.", "", list),
        "cards": Option("A,B...", "The slots in each layout, the starter's first: 10,8."),
        "hands": Option("N", "Hands to play."),
        "games": Option("N", "Matches to play."),
    },
)

_GOLF = Game(
    "Golf, with four to twelve cards.",
    {
        "rules": _RULES,
        "score": Verb("Score a layout.", chart=False),
        "advise": Verb("Rank every move from the cards that you can see."),
        "study": Verb("Measure what a common decision, or a seat, is worth."),
        "compare": Verb("Compare seats by points a hole; the first always starts."),
        "tournament": _TOURNAMENT,
        "games": _GAMES,
        "replay": _REPLAY,
        "card": _CARD,
        "sweep": _sweep("strong", "threshold:4"),
    },
    {
        "cards": Argument(
            "CARDS",
            "A layout, top row first: 7 K 2 7 joker A. Face down is ? or x; face down but known "
            "to you, (7).",
            repeats=spaced,
        ),
        "policies": Argument(
            "POLICY",
            "random, threshold:4, expected, strong, strong,by=hole, card or FILE.py:Name.",
            repeats=list,
        ),
        "opponents": Option(
            "CARDS", "A layout; once for each, the next to move first.", "--opponent", list
        ),
        "discard": Option("CARDS", "The discards you recall, top first."),
        "drawn": Option("CARD", "The card that you have just drawn."),
        "knocked": Option("N", "The opponent who has knocked; 1 is the next to move."),
        "scores": Option("ME,THEM...", "The totals before --hole; the aim is then the match."),
        "hole": Option("N", "With --scores, the hole to be played, from 1."),
        "rollouts": Option("N", "Times to play out each move. [default: 2,000 for six cards]"),
        "question": Argument("QUESTION", "turn-up, discard, going-out, card-lead or seats."),
        "policy": Option("strong|card", "How everybody otherwise plays."),
        "deals": Option("N", "Holes to play."),
        "games": Option("N", "Matches to play."),
    },
)

GAMES = {"farkle": _FARKLE, "yahtzee": _YAHTZEE, "trash": _TRASH, "golf": _GOLF}

PUBLISH = Verb(
    "Write a site of strategy charts and cards.",
    options={
        "directory": Argument("DIR", "The folder for the site; made if it is missing."),
        **{
            f"{game}_rules": Option("PRESET|FILE", f"The rules of {game.capitalize()}.")
            for game in GAMES
        },
        "players": Option("N", "How many play Farkle, from 2 to 8."),
        "paper": Option("a4|letter", "The size of the cards."),
    },
)
