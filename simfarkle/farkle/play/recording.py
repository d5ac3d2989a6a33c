"""The record of one game of a tournament. The tournament's own kernel plays it."""

import random
from collections.abc import Sequence

import numpy as np

from simfarkle.core.run.seeds import seed_key
from simfarkle.farkle.model.catalogues import NamedDie
from simfarkle.farkle.model.graph import TurnGraph
from simfarkle.farkle.model.loadouts import ASIDE, Loadout, pools_of
from simfarkle.farkle.model.pools import FAIR_DIE
from simfarkle.farkle.model.record import Offer, PlayedTurn, Record, Roll
from simfarkle.farkle.model.states import States
from simfarkle.farkle.play.arena import Arena
from simfarkle.farkle.play.games import PLAYING, Games, deal, final_scores, new_games
from simfarkle.farkle.play.weighted_rolls import Thrower
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.rules import Rules

_LONGEST_TURN = 4096


def record_game(
    rules: Rules,
    field: Sequence[Policy],
    seed: int,
    trial: int,
    loadouts: Sequence[Loadout] = (),
) -> Record:
    pools, source = pools_of(loadouts), random.Random(f"{seed} {trial}")
    arena = Arena(rules, field, len(field), pools=pools)
    games = deal(new_games([range(len(field))]), seed_key(seed), np.array([trial]), rotates=True)
    fair = Loadout((NamedDie("fair", FAIR_DIE),) * rules.dice)
    throwers = [Thrower(rules, loadout, source) for loadout in loadouts or [fair] * len(field)]

    def play_turn() -> PlayedTurn:
        before, seat = games.states.copy(), int(games.movers[0])
        graph, log = arena.roster.graphs[seat], np.full((_LONGEST_TURN, 2), -1)
        arena.play_on(games, log)
        rolls: list[Roll] = []
        for rolled, place in log[log[:, 0] >= 0].tolist():
            rolls.append(throwers[seat].roll(rolled, place, rolls[-1] if rolls else None))
        if not pools:
            rolls = [_dice_alike(roll) for roll in rolls]
        return _turn(graph, arena.roster.house.unit, seat, before, games, rolls)

    def play_game() -> list[PlayedTurn]:
        turns = []
        while games.winners[0] == PLAYING and not arena.roster.stopped:
            turns.append(play_turn())
        return turns

    turns = arena.roster.shielded(play_game)
    scores = final_scores(arena.roster.house, games)[:, 0].tolist()
    return Record(turns, scores, [n for n in range(len(field)) if int(games.winners[0]) >> n & 1])


def _dice_alike(roll: Roll) -> Roll:
    """Where nobody has a loadout, the dice have no places."""
    return Roll(tuple(face for face in roll.faces if face != ASIDE), roll.keep, roll.misses)


def _turn(
    graph: TurnGraph, unit: int, seat: int, before: States, games: Games, rolls: list[Roll]
) -> PlayedTurn:
    (ending, level, _), after, offer = games.last.tolist(), games.states, None
    if offered := int(before.offer_level[0]):
        offer = Offer(offered * graph.step, int(graph.phases["dice"][before.offer_phase[0]]))
    return PlayedTurn(
        seat=seat,
        offer=offer,
        pressed=level * graph.step > sum(keep.points for _, keep, *_ in rolls if keep),
        rolls=tuple(rolls),
        ending=ending,
        score_before=unit * int(before.scores[0, 0]),
        score=unit * int(after.scores[0, -1]),
        begins_final_round=bool(after.last_turns[0] and not before.last_turns[0]),
    )
