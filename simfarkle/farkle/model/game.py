"""What a turn's end does to the game. Solvers, simulators and advice all ask `end_turn`.

Scores are counted in *units*: the points of which every score is a multiple.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.compiled.parts import part, pick
from simfarkle.farkle.keys import has_streak_penalty
from simfarkle.farkle.model.graph import BANK, FARKLE, NEVER, WIN, turn_graph
from simfarkle.farkle.rules import Rules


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


def house_of(rules: Rules, players: int) -> House:
    step, streak = turn_graph(rules, opened=True).step, rules.farkle_streak
    unit, penalty, floor = step, NEVER, 0
    if not has_streak_penalty(rules):
        streak = 0
    elif rules.streak_penalty != "all":
        unit = math.gcd(step, rules.streak_penalty, rules.score_floor)
        penalty, floor = rules.streak_penalty // unit, rules.score_floor // unit
    target, last_turns = -(-rules.target // unit), (players - 1) * rules.final_round
    switches = map(int, (rules.equal_turns, rules.exact_target, rules.press_unopened))
    sizes = players, unit, step // unit, target, last_turns
    return House(*(*sizes, *switches, streak, penalty, floor, rules.target))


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
    opened = mover.others_opened & is_opened(score) | (house.press_unopened > 0)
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


def last_turns_at(house: House, scores: Sequence[int], place: int) -> int:
    """Those left, the mover's included. The first in turn order on the target began the round."""
    finisher = next((seat for seat, score in enumerate(scores) if score >= house.target), 0)
    return house.players - place if finisher and house.equal_turns else finisher
