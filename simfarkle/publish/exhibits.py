"""The charts of each game's page: a question, and the command that answers it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.results import Result
from simfarkle.core.rules.base import GameRules
from simfarkle.farkle.wins.grid import make_grid
from simfarkle.farkle.wins.values import fresh_chances
from simfarkle.yahtzee.wording import NUMBERS

SEED = 1
# Longer games are played fewer times, so that a high target or many holes cost no more.
_FARKLE_GAMES, _FARKLE_TARGET = 200_000, 10_000
_GOLF_HOLES = 18_000
_GOLF_DEALS = {"discard": 40_000, "turn-up": 10_000, "going-out": 10_000, "seats": 5_000}
"""Enough for clear answers: the discard has 26 cases, some of them rare."""

Numbers = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Exhibit:
    slug: str
    question: str
    explanation: str
    verb: Callable[..., Result]
    subject: str | list[str] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    numbers: Callable[[Result], Numbers] | None = None
    """What the chart draws, where that is not the result's rows."""

    def result(self, rules: GameRules) -> Result:
        subject = [] if self.subject is None else [self.subject]
        return self.verb(*subject, rules=rules, **self.options)

    def arguments(self) -> Iterator[str]:
        """The same call, as it follows `simfarkle GAME` on the command line."""
        yield self.verb.__name__
        yield from [self.subject] if isinstance(self.subject, str) else self.subject or []
        for name, value in self.options.items():
            yield "--" + name.replace("_", "-")
            if value is not True:
                yield str(value)


def farkle_exhibits(rules: farkle.Rules) -> list[Exhibit]:
    players = ["max-points", "bank:350,roll-with=4", "bank:300", "bank:1000"]
    if _solvable(rules):
        players = ["max-wins", "card", *players]
    games = max(_FARKLE_GAMES * _FARKLE_TARGET // max(rules.target, _FARKLE_TARGET), 100)
    caution = (
        " With the press, playing for points loses games: to win, follow the card." * rules.press
    )
    return [
        Exhibit(
            "thresholds",
            "When should I bank?",
            "Count the dice that you would roll next. From the turn total shown, banking scores "
            f"at least as much on average as rolling on.{caution}",
            farkle.thresholds,
        ),
        Exhibit(
            "odds",
            "How risky is the next roll?",
            "A farkle is a roll in which nothing scores. Hot dice is one in which every die does.",
            farkle.odds,
        ),
        Exhibit(
            "points",
            "What does a rule of thumb cost?",
            "Every strategy meets the same dice. bank:300 banks from 300; roll-with=4 always "
            "rolls four dice or more; a table has a threshold for each number of dice; "
            "max-points also chooses the best dice to keep.",
            farkle.compare,
            options={"turns": 10_000_000, "seed": SEED},
        ),
        Exhibit(
            "wins",
            "Which strategy wins games?",
            "Each pair plays whole games, taking turns to start. Read along a row for how often "
            "that strategy beats each of the others."
            + " max-wins plays perfectly, and card follows the card."
            * ("card" in players),
            farkle.tournament,
            players,
            {"round_robin": True, "games": games, "seed": SEED},
        ),
        Exhibit(
            "chances",
            "Who is winning?",
            "Find your score along the bottom and your opponent's up the side, just before your "
            "turn in a game for two." + " This is for the player who started." * rules.equal_turns,
            farkle.solve,
            numbers=_farkle_chances,
        ),
        Exhibit(
            "lead",
            "Should the score change my play?",
            "Find your lead, and bank if your turn total is shaded. That gives the best chance "
            "of winning a game for two, which is not the same as the most points. Banking need not "
            "stay best as the total grows.",
            farkle.solve,
            options={"by_lead": True},
        ),
    ]


def _solvable(rules: farkle.Rules) -> bool:
    try:
        make_grid(rules)
    except SimfarkleError:
        return False
    return True


def _farkle_chances(result: Result) -> Numbers:
    scores, chances = (array.tolist() for array in fresh_chances(result.rules))
    return [
        {"score": score, "other_score": other, "win": win}
        for score, wins in zip(scores, chances, strict=True)
        for other, win in zip(scores, wins, strict=True)
    ]


def yahtzee_exhibits(rules: yahtzee.Rules) -> list[Exhibit]:
    rolls = f"{NUMBERS[rules.rolls].capitalize()} rolls, with every keep chosen for that one box."
    return [
        Exhibit(
            "scores",
            "What is a good score?",
            "The exact chance of every final score, for a player who never makes a mistake.",
            yahtzee.solve,
            numbers=_yahtzee_scores,
        ),
        Exhibit(
            "boxes",
            "Where do the points come from?",
            "What each box brings in under best play, and how often it ends up with a zero.",
            yahtzee.solve,
            options={"chart": "boxes"},
            numbers=_yahtzee_boxes,
        ),
        Exhibit(
            "zeros",
            "Which box should I give up?",
            "Even best play takes zeros. This shows where it puts them, round by round.",
            yahtzee.solve,
            options={"chart": "zeros"},
            numbers=_yahtzee_zeros,
        ),
        Exhibit(
            "odds",
            "What are my chances in one turn?",
            rolls if rules.rolls > 1 else "One roll, with no second try.",
            yahtzee.odds,
        ),
        Exhibit(
            "points",
            "How much does skill matter?",
            "Every strategy meets the same dice. optimal plans for the whole game, card follows "
            "the card, and greedy takes the most that it can expect from each turn.",
            yahtzee.compare,
            options={"games": 20_000, "seed": SEED},
        ),
    ]


def _yahtzee_scores(result: Result) -> Numbers:
    chances = enumerate(result.distribution)
    return [{"score": score, "probability": chance} for score, chance in chances if chance]


def _yahtzee_boxes(result: Result) -> Numbers:
    rules, rows = result.rules.to_dict(), list[Mapping[str, Any]](result.rows)
    if rate := result.bonus_rate:
        mean = rate * rules["upper_bonus"]
        rows.append({"box": "upper-bonus", "mean": mean, "zero_rate": 1 - rate})
    if count := result.yahtzee_bonuses:
        mean = count * rules["yahtzee_bonus"]
        rows.append({"box": "yahtzee-bonuses", "mean": mean, "zero_rate": None})
    return rows


def _yahtzee_zeros(result: Result) -> Numbers:
    return [
        {"box": box, "round": number, "probability": chance}
        for box, chances in result.zeros_by_round.items()
        for number, chance in enumerate(chances, 1)
    ]


def trash_exhibits() -> list[Exhibit]:
    return [
        Exhibit(
            "chances",
            "Who wins the hand?",
            "Find the row for the slots of the player who starts, and the column for the other's.",
            trash.solve,
        ),
        Exhibit(
            "wins",
            "Is there any skill in it?",
            "There is one choice: take picks up every discard that fits, and draw never does.",
            trash.tournament,
            ["take", "draw"],
            {"games": 100_000, "seed": SEED},
        ),
    ]


def golf_exhibits(rules: golf.Rules) -> list[Exhibit]:
    def study(slug: str, question: str, explanation: str) -> Exhibit:
        options = {"deals": _GOLF_DEALS[slug], "seed": SEED}
        return Exhibit(slug, question, explanation, golf.study, slug, options)

    players = ["strong", "card", "threshold:4", "expected", "threshold:2", "random"]
    exhibits = [
        study(
            "discard",
            "Should I take the discard?",
            "Each deal is played out both ways from the first turn. Above zero, taking is better.",
        ),
        study(
            "turn-up",
            "Which two cards should I turn up?",
            "Above zero, the second card is better turned up in another column than the first.",
        ),
        study(
            "going-out",
            "When should I go out?",
            "Above zero, turning up your last card at the first chance is better than waiting.",
        ),
        study("seats", "Does the seat matter?", "Seat 1 starts, and everyone plays equally well."),
        Exhibit(
            "wins",
            "Which strategy wins matches?",
            "One table, with the seats rotated. strong is the best play that we have, and card "
            "follows the card."
            + " threshold:4 makes pairs and keeps cards worth 4 or less."
            * (rules.players > 2),
            golf.tournament,
            players[: rules.players],
            {"games": _GOLF_HOLES // rules.holes, "seed": SEED},
        ),
    ]
    return [each for each in exhibits if each.slug != "turn-up" or rules.turn_up == 2]
