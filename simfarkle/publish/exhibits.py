"""The charts of each game's page: a question, its command, and why the card may differ."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.core.report.phrases import number_word
from simfarkle.core.report.results import Result
from simfarkle.core.rules import GameRules
from simfarkle.farkle.policies.base import thresholds_text
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.value.methods import is_solvable
from simfarkle.farkle.value.two.values import fresh_chances
from simfarkle.farkle.wording import dice_count
from simfarkle.golf.api.studies import no_choice_of_opening
from simfarkle.golf.policies.card_fitting import card_numbers
from simfarkle.publish import grids
from simfarkle.publish.grids import Grid
from simfarkle.trash import solver as trash_solver

SEED = 1
# Longer games are played fewer times, so that a high target or many holes cost no more.
_FARKLE_GAMES, _FARKLE_TARGET = 200_000, 10_000
_GOLF_HOLES = 18_000
_GOLF_DEALS = {"card-lead": 100_000, "discard": 500_000, "turn-up": 50_000, "seats": 200_000}
"""Enough for intervals well inside the bars. `turn-up` is played by `strong`, which is slow."""

_TOTALS = (300, 1000, 500, 750, 1500)
_PLAIN_NAMES = {
    "card": "The card",
    "card:short": "The card",
    "random": "Random play",
    "max-wins": "Perfect play",
    "max-points": "Playing for points",
    "bank:350,roll-with=4": "Banking from 350 with few dice",
    **{f"bank:{total}": f"Banking from {total:,}" for total in _TOTALS},
    "optimal": "Perfect play",
    "greedy": "Greedy play",
    "take": "Taking the discard",
    "draw": "Always drawing",
    "strong": "Strong play",
    "expected": "Counting cards",
    **{f"threshold:{limit}": f"Keeping {limit} or less" for limit in (2, 4)},
}
_RULES_OF_THUMB = ("bank:350,roll-with=4", *(f"bank:{total}" for total in _TOTALS))
_THUMBS_EXPLAINED = (
    "Those that bank from one total keep every die that scores; “with few dice” always rolls on "
    "with four or more."
)

Numbers = Sequence[Mapping[str, Any]]


def thresholds_for_points(chart: Result, card: Result) -> str:
    if card.objective == "points":
        return "The card banks from these totals too, and adds what the scores change."
    said = "These totals make the most of one turn. They ignore the scores and the other players"
    said += ", and what a bank leaves to press" * chart.rules.press
    differing = [
        (own.dice, points.bank_at, own.bank_at)
        for points, own in zip(chart.rows, card.rows, strict=True)
        if points.bank_at and own.bank_at and points.bank_at != own.bank_at
    ]
    if not differing:
        return f"{said}. The card minds those too."
    # Three dice is the choice that comes up most.
    dice, points, own = min(differing, key=lambda case: abs(case[0] - 3))
    return (
        f"{said}. That is why this chart has {points:,} with {dice_count(dice)} to roll. "
        f"To win, bank from the card's {own:,}."
    )


def points_are_not_wins(chart: Result, card: Result) -> str:
    if card.objective == "points":
        return "This counts the points of one turn. The card also minds how the game stands."
    return "More points need not mean more wins. The card plays for the game, and not for the turn."


def perfect_play(chart: Result, card: Result) -> str:
    if card.players > 2:
        return f"{two_player_chances(chart, card)} The card is worked out for your table."
    return (
        "Perfect play has other totals for every pair of scores, which is too much to remember. "
        "These are for one score of the opponent's. The card has one set for the whole game, so "
        "its totals differ; what that costs is at the foot of the card."
    )


def two_player_chances(chart: Result, card: Result) -> str:
    return f"This is for two players, and does not hold for {number_word(card.players)}."


def turning_up(chart: Result, card: Result) -> str:
    own = "one column" if card_numbers(card.rules)["one_column"] else "two columns"
    if chart.rows[-1].answer in (own, None):
        return f"The card turns up cards in {own}. This is what is at stake in strong play."
    return (
        f"The card turns up cards in {own}, which suits the rest of its advice. Strong play goes "
        "on differently, and so it starts differently."
    )


def first_discard(chart: Result, card: Result) -> str:
    return (
        "This is for the first turn alone. The card has one count for every turn, so it can "
        "differ where a bar is close to zero, and little is at stake."
    )


@dataclass(frozen=True)
class Exhibit:
    slug: str
    topic: str
    """A word or two for the page's contents."""
    question: str
    explanation: str
    verb: Callable[..., Result]
    subject: str | list[str] | Callable[[Any], list[str]] | None = None
    """A function of the rules, where it takes some solving."""
    options: Mapping[str, Any] = field(default_factory=dict)
    numbers: Callable[[Result], Numbers] | None = None
    """What the chart draws, where that is not the result's rows."""
    grid: Callable[[Result], Grid] | None = None
    """Its table, where the result's rows are others, or too many to read."""
    height: float = 5.2
    """In inches."""
    background: Callable[[Result, Result], str] | None = None
    """For a chart that could pass for other advice: from it and the card, why the two differ."""

    def result(self, rules: GameRules) -> Result:
        subject = [] if self.subject is None else [self._subject(rules)]
        return self.verb(*subject, rules=rules, **self.options)

    def arguments(self, rules: GameRules) -> Iterator[str]:
        """The same call, as it follows `simfarkle GAME` on the command line."""
        yield self.verb.__name__
        subject = self._subject(rules)
        yield from [subject] if isinstance(subject, str) else subject or []
        yield from as_flags(self.options)

    def _subject(self, rules: GameRules) -> str | list[str] | None:
        return self.subject(rules) if callable(self.subject) else self.subject


def as_flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        yield "--" + name.replace("_", "-")
        if value is not True:
            yield str(value)


def _named(*policies: str) -> list[str]:
    return [f"{policy},name={_PLAIN_NAMES[policy]}" for policy in policies]


def _habit(policy: str, rules: farkle.Rules) -> str:
    """A rule of thumb in whole games. It stands for a person, so no solver presses for it."""
    if not rules.press:
        return _named(policy)[0]
    return f"{policy},press=never,name={_PLAIN_NAMES[policy]}, never pressing"


def farkle_exhibits(rules: farkle.Rules, players: int = 2) -> list[Exhibit]:
    reading = (
        "Find your score along the bottom and your opponent's up the side, just before your turn."
        + " This is for the player who started." * rules.equal_turns
    )
    halfway = {"round": rules.rounds // 2 + 1} if rules.rounds else {}
    return [
        _farkle_wins(rules, players),
        Exhibit(
            "odds",
            "The odds",
            "How risky is the next roll?",
            "A farkle is a roll in which nothing scores. Hot dice is one in which every die does.",
            farkle.odds,
        ),
        Exhibit(
            "chances",
            "Who is winning",
            "Who is winning a game for two?",
            "Whoever plays last knows what they need." if rules.rounds else reading,
            farkle.solve,
            numbers=_farkle_seats if rules.rounds else _farkle_chances,
            grid=grids.farkle_seats if rules.rounds else grids.farkle_chances,
            background=two_player_chances if players > 2 else None,
        ),
        Exhibit(
            "lead",
            "Perfect play",
            "How does a perfect player use the scores?",
            "In a game for two, a perfect player banks from the turn total on the line for the "
            "dice left. Banking need not stay best as the total grows.",
            farkle.solve,
            options={"by_lead": True, **halfway},
            grid=grids.farkle_leads,
            height=6,
            background=perfect_play,
        ),
        Exhibit(
            "thresholds",
            "Most points",
            "What if only points counted?",
            "From the turn total shown, banking scores at least as much on average as rolling on, "
            "or wins the game.",
            farkle.thresholds,
            background=thresholds_for_points,
        ),
        Exhibit(
            "points",
            "Rules of thumb",
            "What does a rule of thumb cost in points?",
            "Every strategy meets the same dice. Playing for points uses the totals of the chart "
            "above, and chooses the best dice to keep. Keeping all that scores uses those totals "
            f"too. {_THUMBS_EXPLAINED}",
            farkle.compare,
            _farkle_point_scorers,
            {"turns": 10_000_000, "seed": SEED},
            height=6,
            background=points_are_not_wins,
        ),
    ]


def _farkle_wins(rules: farkle.Rules, players: int) -> Exhibit:
    games = max(_FARKLE_GAMES * _FARKLE_TARGET // max(rules.target, _FARKLE_TARGET), 100)
    games //= 10 if rules.rounds else 1  # perfect play then solves each turn as it comes
    habits = [_habit(policy, rules) for policy in _RULES_OF_THUMB]
    field = [*_named("card", "max-points"), *habits][:players]
    seating = f"All {number_word(players)} sit at one table, in a new order for each game."
    if players == 2:
        field = [*_named(*["max-wins", "card"] * is_solvable(rules), "max-points"), *habits[:3]]
        seating = "Each pair plays whole games, taking turns to start. The table has each pair."
    pairs = {"round_robin": True} if players == 2 else {}
    return Exhibit(
        "wins",
        "What wins",
        "Which strategy wins games?",
        f"{seating} Playing for points makes the most of each turn, whatever the scores"
        + ", and presses whenever that scores more" * rules.press
        + f". {_THUMBS_EXPLAINED}",
        farkle.tournament,
        field,
        {**pairs, "games": games, "seed": SEED},
        height=3.2 + 0.5 * len(field),
    )


def _farkle_point_scorers(rules: farkle.Rules) -> list[str]:
    totals = thresholds_text(tuple(solve_turn(rules).bank_at()))
    table = f"table:{totals},keep=most,name=Keeping all that scores"
    return [*_named("max-points"), table, *_named(*_RULES_OF_THUMB[:4])]


def _farkle_seats(result: Result) -> Numbers:
    return [{"seat": seat, "win": win} for seat, win in enumerate(result.wins, 1)]


def _farkle_chances(result: Result) -> Numbers:
    scores, chances = (array.tolist() for array in fresh_chances(result.rules))
    return [
        {"score": score, "other_score": other, "win": win}
        for score, wins in zip(scores, chances, strict=True)
        for other, win in zip(scores, wins, strict=True)
    ]


def yahtzee_exhibits(rules: yahtzee.Rules) -> list[Exhibit]:
    rolls = (
        f"{number_word(rules.rolls).capitalize()} rolls, with every keep chosen for that one box."
    )
    tall = round(2.8 + 0.28 * len(rules.boxes), 1)
    return [
        Exhibit(
            "scores",
            "Good scores",
            "What is a good score?",
            "The chance of every final score, for a player who never makes a mistake.",
            yahtzee.solve,
            numbers=_yahtzee_scores,
            grid=grids.yahtzee_scores,
        ),
        Exhibit(
            "boxes",
            "The boxes",
            "Where do the points come from?",
            "What each box brings in under best play, and how often it ends up with a zero.",
            yahtzee.solve,
            options={"chart": "boxes"},
            numbers=_yahtzee_boxes,
            height=tall,
        ),
        Exhibit(
            "zeros",
            "Zeros",
            "Where do the zeros go?",
            "Even best play takes zeros. This shows where it puts them, round by round.",
            yahtzee.solve,
            options={"chart": "zeros"},
            numbers=_yahtzee_zeros,
            grid=grids.yahtzee_zeros,
            height=tall,
        ),
        Exhibit(
            "odds",
            "The odds",
            "What are my chances in one turn?",
            rolls if rules.rolls > 1 else "One roll, with no second try.",
            yahtzee.odds,
            height=tall,
        ),
        Exhibit(
            "points",
            "Skill",
            "How much does skill matter?",
            "Every strategy meets the same dice. Perfect play plans for the whole game, and "
            "greedy play takes the most that it can expect from each turn.",
            yahtzee.compare,
            _named("optimal", "card:short", "greedy", "random"),
            {"games": 20_000, "seed": SEED},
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


def trash_exhibits(rules: trash.Rules) -> list[Exhibit]:
    reading = "Find the row for the slots of the player who starts, and the column for the other's."
    how = {}
    if not trash_solver.is_solvable(rules):
        reading = "These are simulated first hands, in which everybody takes any discard that fits."
        how = {"seed": SEED}
    return [
        Exhibit(
            "wins",
            "The one choice",
            "Should I take the discard?",
            "That is the only choice in the game. One player takes every discard that fits, and "
            "everybody else draws.",
            trash.tournament,
            _named("take", *["draw"] * (rules.players - 1)),
            {"games": 100_000, "seed": SEED},
            height=2.6 + 0.5 * rules.players,
        ),
        Exhibit(
            "chances",
            "Who wins",
            "Who wins the hand?",
            reading,
            trash.solve,
            options=how,
            grid=None if how else grids.trash_chances,
        ),
    ]


def golf_exhibits(rules: golf.Rules) -> list[Exhibit]:
    def study(slug: str, topic: str, question: str, explanation: str, **options: str) -> Exhibit:
        how = {**options, "deals": _GOLF_DEALS[slug], "seed": SEED}
        return Exhibit(slug, topic, question, explanation, golf.study, slug, how)

    going_out = study(
        "card-lead",
        "Going out",
        "When should I go out?",
        "Your lead is how far your score would be below everyone else's, counted as the card "
        "says. Each bar is what you save by asking for that lead instead, at a table that follows "
        "the card. Below zero, the card's lead is better.",
    )
    turn_up = study(
        "turn-up",
        "Turning up",
        "Which cards should I turn up?",
        "Above zero, the second card is better turned up in another column than the first. "
        "Everybody then plays as well as we know how.",
    )
    seats = study(
        "seats",
        "Seats",
        "Does the seat matter?",
        "Seat 1 starts, and everybody follows the card.",
        policy="card",
    )
    discard = study(
        "discard",
        "The first discard",
        "What is the first discard worth?",
        "Each deal is played out both ways from the first turn, and everybody then follows the "
        "card. Above zero, taking is better than drawing.",
        policy="card",
    )
    field = ["strong", "card", "threshold:4", "expected", "threshold:2", "random"][: rules.players]
    wins = Exhibit(
        "wins",
        "What wins",
        "Which strategy wins matches?",
        "One table, in a new order for each match. Strong play is the best that we have, and "
        "takes a computer."
        + " Keeping 4 or less makes pairs, and otherwise keeps only such cards."
        * (rules.players > 2)
        + " Counting cards lowers its own expected score, and ignores the others'."
        * (rules.players > 3),
        golf.tournament,
        _named(*field),
        {"games": _GOLF_HOLES // rules.holes, "seed": SEED},
    )
    return [
        replace(going_out, slug="going-out"),
        wins,
        seats,
        *([] if no_choice_of_opening(rules) else [replace(turn_up, background=turning_up)]),
        replace(discard, background=first_discard),
    ]
