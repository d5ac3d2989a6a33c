"""What a turn's end does to the game. Solvers, simulators and advice all ask `end_turn`.

Scores are counted in *units*: the points of which every score is a multiple.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.compiled.parts import part, pick
from simfarkle.farkle.keys import has_streak_penalty
from simfarkle.farkle.model.graph import BANK, FARKLE, NEVER, turn_graph
from simfarkle.farkle.rules import Rules


class House(NamedTuple):
    """The rules of the game around a turn."""

    players: int
    unit: int
    step: int
    """The units in a level of the turn graph."""
    target: int
    last_turns: int
    """How many follow the bank that reaches the target."""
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
    return House(
        players, unit, step // unit, target, last_turns, streak, penalty, floor, rules.target
    )


class Aftermath(NamedTuple):
    score: Any
    streak: Any
    last_turns: Any
    """Still to be played; 0 before the final round."""
    over: Any
    """If so, the highest scores share the win."""
    may_press: Any
    """Whether the next player may take up whatever offer the turn's last phase makes."""


@part
def is_opened(score: Any) -> Any:
    return score > 0


@part
def end_turn(
    house: House, ending: Any, level: Any, score: Any, streak: Any, last_turns: Any, opened: Any
) -> Aftermath:
    """The mover's turn ends in `BANK`, `STOP` or `FARKLE`. `opened`: whether all the others have.

    Any argument may be an array.
    """
    banked = ending == BANK
    score = score + banked * level * house.step
    if house.streak:
        streak = (streak + 1) * (ending == FARKLE)
        score = pick(streak == house.streak, np.maximum(score - house.penalty, house.floor), score)
        streak = streak * (streak < house.streak)
    # Counted with this turn, so that one is the end of the game and none is no end in sight.
    left = pick(last_turns > 0, last_turns, (score >= house.target) * (house.last_turns + 1))
    return Aftermath(
        score, streak, left - (left > 0), left == 1, banked & opened & is_opened(score)
    )


@part
def needed_to_win(house: House, score: Any) -> Any:
    """The least bank that would end the game there and then."""
    return pick(house.last_turns > 0, NEVER, house.target - score)


def last_turns_at(house: House, scores: list[int]) -> int:
    """Those left, the mover's included. The first in turn order on the target began the round."""
    return next((seat for seat, score in enumerate(scores) if score >= house.target), 0)
