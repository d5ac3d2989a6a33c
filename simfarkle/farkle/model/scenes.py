"""Many games between turns, as arrays, for any number of players."""

from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.compiled.parts import part
from simfarkle.farkle.model.game import House, Mover, end_turn, is_opened, last_turns_at
from simfarkle.farkle.model.graph import NO_OFFER, WIN, Edges
from simfarkle.farkle.model.standing import Standing


class Scenes(NamedTuple):
    """Scores are in the house's units."""

    scores: Ints
    """`[game, player]`, in turn order from the one to move, as is `streaks`."""
    streaks: Ints
    place: Ints
    last_turns: Ints
    offer_level: Ints
    """0 where there is nothing to press."""
    offer_phase: Ints

    def take(self, games: Any) -> "Scenes":
        return Scenes(*(np.ascontiguousarray(each[games]) for each in self))


def scene_of(house: House, standing: Standing) -> Scenes:
    scores = [points // house.unit for points in standing.scores]
    last_turns = last_turns_at(house, scores, standing.place)
    values = scores, standing.farkles, standing.place, last_turns, 0, 0
    return Scenes(*(np.array([value], np.int64) for value in values))


@part
def mover_of(scenes: Scenes, game: int) -> Mover:
    scores, opened = scenes.scores[game], True
    for player in range(1, len(scores)):
        opened &= is_opened(scores[player])
    streak, place, last_turns = scenes.streaks[game, 0], scenes.place[game], scenes.last_turns[game]
    return Mover(scores[0], streak, place, last_turns, opened, scores[1])


def next_scenes(
    house: House, edges: Edges, scenes: Scenes, ending: Ints, level: Ints, phase: Ints
) -> tuple[Scenes, Bools, Floats]:
    """After these turns: also whether each game is over, and if so the shares, in the old order."""
    scores, streaks = scenes.scores.copy(), scenes.streaks.copy()
    opened = is_opened(scores[:, 1:]).all(axis=1)
    follower = scores[:, 1 % house.players]
    mover = Mover(scores[:, 0], streaks[:, 0], scenes.place, scenes.last_turns, opened, follower)
    after = end_turn(house, mover, ending, level)
    scores[:, 0], streaks[:, 0] = after.score, after.streak
    leaders = scores == scores.max(axis=1, keepdims=True)
    leaders[ending == WIN] = np.arange(house.players) == 0
    offer = edges.phases["offer"][phase]
    following = Scenes(
        np.roll(scores, -1, axis=1),
        np.roll(streaks, -1, axis=1),
        (scenes.place + 1) % house.players * house.equal_turns,
        after.last_turns,
        level * (after.may_press & (offer != NO_OFFER)),
        np.append(edges.offer_phases, 0)[offer].astype(np.int64),
    )
    return following, after.over, leaders / leaders.sum(axis=1, keepdims=True)
