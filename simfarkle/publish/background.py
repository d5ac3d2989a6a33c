"""Why a chart's numbers are not the card's. Each function takes the chart's result and the card."""

from simfarkle.core.report.results import Result
from simfarkle.farkle.wording import dice_count, number_word
from simfarkle.golf.policies.card_fitting import card_numbers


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
    own = "one column" if card_numbers(card.rules)[0]["one_column"] else "two columns"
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
