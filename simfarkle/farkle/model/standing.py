"""The scores and streaks of a game in progress, checked against what its rules allow."""

from collections.abc import Iterable
from typing import NamedTuple

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_count, parse_counts
from simfarkle.farkle.keys import has_streak_penalty
from simfarkle.farkle.model.game import house_of
from simfarkle.farkle.rules import Rules

Counts = Count | Iterable[Count]


class Standing(NamedTuple):
    """For each player in turn order, from the one to move."""

    scores: tuple[int, ...]
    farkles: tuple[int, ...]
    place: int = 0
    """The mover's in the round, where 0 started the game. It is 0 unless turns are equal."""


def parse_standing(
    rules: Rules,
    scores: Counts,
    farkles: Counts | None,
    seat: Count | None = None,
    minding_opening: bool = True,
) -> Standing:
    """Streaks that are not given are zero."""
    points = parse_counts(scores, "scores", -limits.TARGET, 2 * limits.TARGET)
    if not 2 <= len(points) <= limits.DICE_PLAYERS:
        raise SimfarkleError(
            f"Give 2 to {limits.DICE_PLAYERS} scores, yours first, as in --scores 4500,6000; "
            f"not {len(points)}."
        )
    given = () if farkles is None else parse_counts(farkles, "farkles", 0, 1000)
    if len(given) > len(points):
        raise SimfarkleError(
            f"{len(given)} streaks of farkles are too many for {len(points)} scores."
        )
    streaks = (*(parse_streak(rules, n) for n in given), *(0,) * (len(points) - len(given)))
    for score in points:
        _check_score(rules, score, minding_opening)
    if points[0] >= rules.target or (max(points) >= rules.target and not rules.final_round):
        who = "You have" if points[0] >= rules.target else "Another player has"
        raise SimfarkleError(
            f"{who} reached the target of {rules.target:,}, so you have no turn left to play. "
            "Give the banked scores, yours first."
        )
    return Standing(points, streaks, _parse_place(rules, points, seat))


def _parse_place(rules: Rules, scores: tuple[int, ...], seat: Count | None) -> int:
    place = 0 if seat is None else parse_count(seat, "seat", 1, len(scores)) - 1
    if not rules.equal_turns:
        if place:
            raise SimfarkleError(
                "Where you sit matters only under equal_turns. Set that, or leave out --seat."
            )
        return 0
    if max(scores[: len(scores) - place]) >= rules.target:
        raise SimfarkleError(
            f"Under equal_turns, seat {place + 1} gets no turn once a later seat has reached the "
            "target. Say where you sit with --seat N; seat 1 started the game."
        )
    return place


def parse_streak(rules: Rules, farkles: Count) -> int:
    """A player's farkles in a row, which the rules restart when a streak is complete."""
    if not has_streak_penalty(rules):
        if parse_count(farkles, "farkles", 0, 1000):
            raise SimfarkleError(
                f"The rules {rules.name!r} have no penalty for farkles in a row. "
                "Set farkle_streak and streak_penalty, or leave out --farkles."
            )
        return 0
    what = f"farkles (the count restarts at {rules.farkle_streak})"
    return parse_count(farkles, what, 0, rules.farkle_streak - 1)


def _check_score(rules: Rules, score: int, minding_opening: bool) -> None:
    house = house_of(rules, 2)
    unit, floor = house.unit, house.floor * house.unit
    least = max(rules.opening, rules.min_bank)
    if score % unit:
        reason = f"scores move in steps of {unit:,}"
    elif score < floor:
        reason = f"no score falls below {floor:,}"
    elif rules.exact_target and score > rules.target:
        reason = f"nobody passes {rules.target:,}"
    elif minding_opening and not _loses_points(rules) and _is_off_step(rules, score, score):
        reason = f"every bank is a multiple of {rules.bank_step:,}"
    elif _lands(rules, score):
        return
    elif minding_opening and 0 < score < least and not _loses_points(rules):
        reason = f"a first bank is at least {least:,}"
    else:
        return
    raise SimfarkleError(f"A score of {score:,} is impossible: under these rules {reason}.")


def _lands(rules: Rules, score: int) -> bool:
    return rules.exact_target and score == rules.target


def _is_off_step(rules: Rules, total: int, score: int) -> bool:
    return bool(rules.bank_step and total % rules.bank_step) and not _lands(rules, score)


def _loses_points(rules: Rules) -> bool:
    return has_streak_penalty(rules) and rules.streak_penalty != "all"


def check_offer(rules: Rules, standing: Standing, dice: int, total: int) -> None:
    """Refuses a press of `total` that the player before cannot have left on offer."""
    if min(standing.scores) <= 0 and not rules.press_unopened:
        raise SimfarkleError("Nobody may press until every player has a score above zero.")
    if standing.farkles[-1]:
        raise SimfarkleError("The player before you has just banked, so give their farkles as 0.")
    if rules.exact_target and standing.scores[0] + total >= rules.target:
        raise SimfarkleError(
            f"Under exact_target, nobody presses a total that reaches {rules.target:,}."
        )
    must_roll = dice == rules.dice and rules.hot_dice == "forced" and total >= rules.hot_dice_from
    if must_roll and not _lands(rules, standing.scores[-1]):
        raise SimfarkleError("Hot dice must be rolled under these rules, so were not banked.")
    if reason := why_not_banked(rules, standing.scores[-1], total):
        raise SimfarkleError(
            f"The player before you cannot have just banked {total:,} to reach "
            f"{standing.scores[-1]:,}{reason}."
        )


def why_not_banked(rules: Rules, score: int, total: int) -> str:
    """Empty if a bank of `total` can have brought a player to `score`."""
    before, house = score - total, house_of(rules, 2)
    if before < house.floor * house.unit:
        return ". Give the scores with that bank included"
    if before >= rules.target:
        return ": they would have reached the target a turn ago"
    if _lands(rules, score):
        return ""
    if total < rules.min_bank:
        return f": a bank is at least {rules.min_bank:,}"
    if _is_off_step(rules, total, score):
        return f": every bank is a multiple of {rules.bank_step:,}"
    if before <= 0 and total < rules.opening:
        return f": a first bank is at least {rules.opening:,}"
    return ""
