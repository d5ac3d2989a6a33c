"""The state of a game between turns, and what a turn does to it.

Play, advice, review and fitting all hold their games in `States`; one game is an array of one.
"""

from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.parts import part
from simfarkle.farkle.model.game import House, Mover, end_turn, house_of, is_opened, last_turns_at
from simfarkle.farkle.model.graph import NO_OFFER, WIN, Edges
from simfarkle.farkle.model.standing import Standing
from simfarkle.farkle.rules import Rules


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

    def take(self, games: Any) -> "States":
        return States(*(np.ascontiguousarray(each[games]) for each in self))

    def copy(self) -> "States":
        return States(*(each.copy() for each in self))


def new_states(players: int, count: int) -> States:
    """Of games yet to start."""
    return States(*np.zeros((2, count, players), np.int64), *np.zeros((4, count), np.int64))


def state_of(rules: Rules, standing: Standing) -> States:
    house = house_of(rules, len(standing.scores))
    scores = [points // house.unit for points in standing.scores]
    last_turns = last_turns_at(house, scores, standing.place)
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
