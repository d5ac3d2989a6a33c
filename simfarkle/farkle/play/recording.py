"""The record of one game of a tournament. The tournament's own kernel plays it."""

import random
from collections.abc import Sequence

import numpy as np

from simfarkle.core.run.seeds import seed_key
from simfarkle.farkle.model.graph import TurnGraph, throws
from simfarkle.farkle.model.loadouts import Loadout, pools_of
from simfarkle.farkle.model.record import Offer, PlayedTurn, Record, Roll
from simfarkle.farkle.model.states import States
from simfarkle.farkle.play.arena import Arena
from simfarkle.farkle.play.games import PLAYING, Games, deal, final_scores, new_games
from simfarkle.farkle.play.weighted_rolls import Thrower
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import keeps_of
from simfarkle.farkle.turn.playing import NO_KEEP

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
    throwers = [Thrower(rules, loadout, source) for loadout in loadouts if pools]

    def play_turn() -> PlayedTurn:
        before, seat = games.states.copy(), int(games.movers[0])
        graph, log = arena.roster.graphs[seat], np.full((_LONGEST_TURN, 3), -1)
        arena.play_on(games, log)
        rolls: list[Roll] = []
        for phase, number, place in log[log[:, 0] >= 0].tolist():
            if pools:
                column = graph.phases["twin"][phase]
                rolls.append(
                    throwers[seat].roll(column, number, place, rolls[-1] if rolls else None)
                )
            else:
                rolls.append(_fair_roll(graph, phase, number, place))
        return _turn(graph, arena.roster.house.unit, seat, before, games, rolls)

    def play_game() -> list[PlayedTurn]:
        turns = []
        while games.winners[0] == PLAYING and not arena.roster.stopped:
            turns.append(play_turn())
        return turns

    turns = arena.roster.shielded(play_game)
    scores = final_scores(arena.roster.house, games)[:, 0].tolist()
    return Record(turns, scores, [n for n in range(len(field)) if int(games.winners[0]) >> n & 1])


def _fair_roll(graph: TurnGraph, phase: int, number: int, place: int) -> Roll:
    *misses, faces = throws(graph.rules, graph.phases[phase], number)
    keep = keeps_of(graph.rules, tuple(sorted(faces)))[place] if place != NO_KEEP else None
    return Roll(faces, keep, tuple(face for (face,) in misses))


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
