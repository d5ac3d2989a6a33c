"""A game between turns: its state, the checks on one that a user gives, and what a turn does to it.

Scores are counted in *units*: the points of which every score is a multiple.

Play, advice, review and fitting all hold their games in `States`; one game is an array of one.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_count, parse_counts
from simfarkle.core.jit.parts import part, pick
from simfarkle.farkle.keys import has_seats, has_streak_penalty
from simfarkle.farkle.model.graph import BANK, FARKLE, NEVER, NO_OFFER, WIN, Edges, turn_graph
from simfarkle.farkle.rules import Rules

Counts = Count | Iterable[Count]
_NO_TARGET = 2**30


class House(NamedTuple):
    """The rules of the game around a turn."""

    players: int
    unit: int
    step: int
    """The units in a level of the turn graph."""
    target: int
    last_turns: int
    """The most that follow the bank that reaches the target."""
    equal_turns: int
    """1 if only the later places in the round get one."""
    exact: int
    """1 if no keep may pass the target. A level is then one unit."""
    press_unopened: int
    streak: int
    """The farkles in a row that cost the penalty; 0 where none do."""
    penalty: int
    """`NEVER` for the whole score."""
    floor: int
    """The lowest score that can arise."""
    points: int
    """The target, in points."""
    press_own: int
    """1 if a player who has opened may press, whoever else has not."""
    rounds: int
    """If any, the target is out of reach, and a game's `last_turns` count down from its start."""


def house_of(rules: Rules, players: int) -> House:
    step, streak = turn_graph(rules, opened=True).step, rules.farkle_streak
    unit, penalty, floor = step, NEVER, 0
    if not has_streak_penalty(rules):
        streak = 0
    elif rules.streak_penalty != "all":
        unit = math.gcd(step, rules.streak_penalty, rules.score_floor)
        penalty, floor = rules.streak_penalty // unit, rules.score_floor // unit
    points = _NO_TARGET if rules.rounds else rules.target
    return House(
        players=players,
        unit=unit,
        step=step // unit,
        target=-(-points // unit),
        last_turns=(players - 1) * bool(rules.final_round or rules.rounds),
        equal_turns=int(has_seats(rules)),
        exact=int(rules.exact_target),
        press_unopened=int(rules.press_unopened is True),
        streak=streak,
        penalty=penalty,
        floor=floor,
        points=points,
        press_own=int(rules.press_unopened == "own"),
        rounds=rules.rounds,
    )


class Mover(NamedTuple):
    """The game as far as it bears on the end of one player's turn."""

    score: Any
    streak: Any
    place: Any
    """In the round; 0 started the game."""
    last_turns: Any
    """Still to be played, this one included; 0 before the final round."""
    others_opened: Any
    next_score: Any


class Aftermath(NamedTuple):
    score: Any
    streak: Any
    last_turns: Any
    """Still to be played; 0 before the final round."""
    over: Any
    """If so, the highest scores share the win, unless the turn ended in `WIN`."""
    may_press: Any
    """Whether the next player may take up whatever offer the turn's last phase makes."""


@part
def is_opened(score: Any) -> Any:
    return score > 0


@part
def is_last_turn(house: House, last_turns: Any) -> Any:
    return (last_turns > 0) & (last_turns <= house.players)


@part
def anyone_finished(house: House, last_turns: Any) -> Any:
    """Whether some player has no turn left."""
    return (last_turns > 0) & (last_turns < house.players)


@part
def open_to_press(house: House, score: Any, others_opened: Any) -> Any:
    """Whether the opening lets a player with this score press."""
    return is_opened(score) & (others_opened | (house.press_own > 0)) | (house.press_unopened > 0)


@part
def last_turns_after(house: House, place: Any) -> Any:
    """How many follow if the player in this place is the first to reach the target."""
    return house.last_turns - place * house.equal_turns


@part
def end_turn(house: House, mover: Mover, ending: Any, level: Any) -> Aftermath:
    """The turn ends in `BANK`, `STOP`, `FARKLE` or `WIN`. Any number here may be an array."""
    score, streak, last_turns = mover.score, mover.streak, mover.last_turns
    banked = ending == BANK
    score = score + banked * level * house.step
    if house.streak:
        streak = (streak + 1) * (ending == FARKLE)
        score = pick(streak == house.streak, np.maximum(score - house.penalty, house.floor), score)
        streak = streak * (streak < house.streak)
    # Counted with this turn, so that one is the end of the game and none is no end in sight.
    begins = (score >= house.target) * (last_turns_after(house, mover.place) + 1)
    left = pick(last_turns > 0, last_turns, begins)
    opened = open_to_press(house, mover.next_score, mover.others_opened & is_opened(score))
    fits = (house.exact == 0) | (mover.next_score + level < house.target)
    over = (left == 1) | (ending == WIN)
    return Aftermath(score, streak, left - (left > 0), over, banked & opened & fits)


@part
def room_at(house: House, score: Any) -> Any:
    """The highest level that a keep may reach."""
    return pick(house.exact, house.target - score, NEVER)


@part
def needed_to_finish(house: House, score: Any, place: Any, last_turns: Any) -> Any:
    """The least bank that would win there and then, or that lands on an exact target."""
    outright = (last_turns_after(house, place) == 0) & (last_turns == 0)
    return pick(outright | (house.exact > 0), house.target - score, NEVER)


def last_turns_at(house: House, scores: Sequence[int], place: int, round: int) -> int:
    """Those left, the mover's included. The first in turn order on the target began the round."""
    if house.rounds:
        return (house.rounds - round + 1) * house.players - place
    finisher = next((seat for seat, score in enumerate(scores) if score >= house.target), 0)
    return house.players - place if finisher and house.equal_turns else finisher


class Standing(NamedTuple):
    """For each player in turn order, from the one to move."""

    scores: tuple[int, ...]
    farkles: tuple[int, ...]
    place: int = 0
    """The mover's in the round, where 0 started the game. It is 0 unless turns are equal."""
    round: int = 0
    """From 1, in a game of so many."""


def parse_standing(
    rules: Rules,
    scores: Counts,
    farkles: Counts | None,
    seat: Count | None = None,
    minding_opening: bool = True,
    round: Count | None = None,
    fewest: int = 2,
) -> Standing:
    """Streaks that are not given are zero. There may be so `fewest` players."""
    points = parse_counts(scores, "scores", -limits.TARGET, 2 * limits.TARGET)
    if not fewest <= len(points) <= limits.DICE_PLAYERS:
        raise SimfarkleError(
            f"Give {fewest} to {limits.DICE_PLAYERS} scores, yours first, "
            f"as in --scores 4500,6000; not {len(points)}."
        )
    given = () if farkles is None else parse_counts(farkles, "farkles", 0, 1000)
    if len(given) > len(points):
        raise SimfarkleError(
            f"{len(given)} streaks of farkles are too many for {len(points)} scores."
        )
    streaks = (*(parse_streak(rules, n) for n in given), *(0,) * (len(points) - len(given)))
    for score in points:
        _check_score(rules, score, minding_opening)
    if rules.rounds:
        return _in_round(rules, Standing(points, streaks), seat, round, minding_opening)
    if round is not None:
        raise SimfarkleError("--round is for a game of so many. Set rounds, or leave it out.")
    if points[0] >= rules.target or (max(points) >= rules.target and not rules.final_round):
        who = "You have" if points[0] >= rules.target else "Another player has"
        raise SimfarkleError(
            f"{who} reached the target of {rules.target:,}, so you have no turn left to play. "
            "Give the banked scores, yours first."
        )
    return Standing(points, streaks, _parse_place(rules, points, seat))


def _in_round(
    rules: Rules, standing: Standing, seat: Count | None, round: Count | None, must_arise: bool
) -> Standing:
    scores = standing.scores
    if round is None and rules.rounds > 1 and any(scores):
        raise SimfarkleError(
            f"Say where the game stands: --round N, from 1 to {rules.rounds}, "
            "and --seat S unless you started."
        )
    number = 1 if round is None else parse_count(round, "round", 1, rules.rounds)
    place = 0 if seat is None else parse_count(seat, "seat", 1, len(scores)) - 1
    if must_arise and number == 1 and any(scores[: len(scores) - place]):
        raise SimfarkleError(
            "In round 1, only the seats before yours can have scored. Check --round and --seat."
        )
    return standing._replace(place=place, round=number)


def _parse_place(rules: Rules, scores: tuple[int, ...], seat: Count | None) -> int:
    place = 0 if seat is None else parse_count(seat, "seat", 1, len(scores)) - 1
    if not rules.equal_turns:
        if place:
            raise SimfarkleError(
                "Where you sit matters only under equal_turns or rounds. Leave out --seat."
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
    house, (own, *others) = house_of(rules, len(standing.scores)), standing.scores
    if not others or (standing.round, standing.place) == (1, 0):
        raise SimfarkleError("A press follows another player's bank, and nobody has played before.")
    if not open_to_press(house, own, is_opened(min(others))):
        whose = "they have" if house.press_own else "every player has"
        raise SimfarkleError(f"Nobody may press until {whose} a score above zero.")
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
    if before >= house.points:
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


class States(NamedTuple):
    """Scores are in the house's units."""

    scores: Ints
    """`[game, player]`, in turn order from the one to move, as is `streaks`."""
    streaks: Ints
    place: Ints
    """The mover's in the round. It is 0 unless turns are equal."""
    last_turns: Ints
    offer_level: Ints
    """0 where there is nothing to press."""
    offer_phase: Ints

    def take(self, games: Ints | list[int]) -> "States":
        return States(*(each.take(games, axis=0) for each in self))

    def copy(self) -> "States":
        return States(*(each.copy() for each in self))


def new_states(house: House, count: int) -> States:
    """Of games yet to start."""
    by_player = np.zeros((2, count, house.players), np.int64)
    states = States(*by_player, *np.zeros((4, count), np.int64))
    states.last_turns[:] = house.rounds * house.players
    return states


def state_of(rules: Rules, standing: Standing) -> States:
    house = house_of(rules, len(standing.scores))
    scores = [points // house.unit for points in standing.scores]
    last_turns = last_turns_at(house, scores, standing.place, standing.round)
    values = scores, standing.farkles, standing.place, last_turns, 0, 0
    return States(*(np.array([value], np.int64) for value in values))


def joined_states(parts: Any) -> States:
    return States(*map(np.concatenate, zip(*parts, strict=True)))


@part
def mover_of(states: States, game: int) -> Mover:
    scores, players, opened = states.scores, states.scores.shape[1], True
    for player in range(1, players):
        opened &= is_opened(scores[game, player])
    streak, place, last_turns = states.streaks[game, 0], states.place[game], states.last_turns[game]
    next_score = scores[game, min(1, players - 1)]
    return Mover(scores[game, 0], streak, place, last_turns, opened, next_score)


@part
def best_rival(states: States, game: int) -> Any:
    best = states.scores[game, 1]
    for player in range(2, states.scores.shape[1]):
        best = max(best, states.scores[game, player])
    return best


@part
def leave_offer(edges: Edges, states: States, game: int, level: int, phase: int) -> None:
    """That of a bank of so many levels in this phase."""
    offer = edges.phases[phase]["offer"]
    states.offer_level[game] = 0 if offer == NO_OFFER else level
    states.offer_phase[game] = 0 if offer == NO_OFFER else edges.offer_phases[offer]


@part
def pass_the_dice(
    house: House, edges: Edges, states: States, game: int, ending: int, level: int, phase: int
) -> int:
    """Score the mover's turn, and make the next player the mover.

    If that ends the game, returns a bit for each winner, in turn order from the one who moved.
    """
    scores, streaks, last = states.scores, states.streaks, house.players - 1
    after = end_turn(house, mover_of(states, game), ending, level)
    scores[game, 0] = after.score
    winners = 1 if ending == WIN else _leaders(scores[game]) if after.over else 0
    for player in range(last):
        scores[game, player] = scores[game, player + 1]
        streaks[game, player] = streaks[game, player + 1]
    scores[game, last], streaks[game, last] = after.score, after.streak
    place = states.place[game]
    states.place[game] = (place + 1) * (place < last) * house.equal_turns
    states.last_turns[game] = after.last_turns
    leave_offer(edges, states, game, level * after.may_press, phase)
    return winners


@part
def _leaders(scores: Ints) -> int:
    best, leaders = scores[0], 0
    for player in range(len(scores)):
        best = max(best, scores[player])
    for player in range(len(scores)):
        leaders |= int(scores[player] == best) << player
    return leaders
