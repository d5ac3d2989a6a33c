"""The record of one game of a tournament. The tournament's own kernel plays it.

A game draws only a roll's class, which is all that play depends on. Which of the class's rolls fell
is drawn here, with its true chance.
"""

import random
from collections.abc import Sequence

import numpy as np

from simfarkle.core.run.jobs import seed_key
from simfarkle.farkle.engine.arena import Arena
from simfarkle.farkle.engine.games import PLAYING, Games, deal, final_scores, new_games
from simfarkle.farkle.keys import Faces
from simfarkle.farkle.model.graph import TurnGraph, turn_graph
from simfarkle.farkle.model.loadouts import ASIDE, Loadout, filled, pools_of
from simfarkle.farkle.model.pools import (
    pool_classes,
    roll_chances,
    roll_faces,
    spelled_out,
)
from simfarkle.farkle.model.state import States
from simfarkle.farkle.notation import Offer, PlayedTurn, Record, Roll
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import keeps_of
from simfarkle.farkle.turn.playing import NO_KEEP

_LONGEST_TURN = 4096


class Thrower:
    """Shows one player's rolls."""

    def __init__(self, rules: Rules, loadout: Loadout, source: random.Random) -> None:
        self._rules, self._loadout, self._source = rules, loadout, source
        self._graph = turn_graph(rules, pool=loadout.pool)
        pool = spelled_out(loadout.pool, rules.dice)
        self._faces, self._chances = roll_faces(pool), roll_chances(rules, pool)
        self._kinds = [die for die, count in pool for _ in range(count)]
        self._classes = pool_classes(rules, pool)

    def roll(self, rolled: int, keep_place: int, last: Roll | None) -> Roll:
        """One of this class, in the loadout's order. `last` is the turn's roll before it."""
        dice = self._loadout.dice
        faces, shown = self._faces[:, self._one_of(rolled)].tolist(), [ASIDE] * len(dice)
        held = [n for n in range(len(dice)) if last and last.faces[n] and n not in last.kept]
        for kind in self._loadout.kinds:
            own = [
                face for face, die in zip(faces, self._kinds, strict=True) if die == kind and face
            ]
            for place in held or range(len(dice)):
                if dice[place].die == kind and own:
                    shown[place] = own.pop(int(self._source.random() * len(own)))
        misses = self._misses(tuple(shown))
        if keep_place == NO_KEEP:
            return Roll(tuple(shown), None, misses)
        keep = self._graph.keeps[rolled][keep_place]
        kept = self._loadout.keeps(self._rules, tuple(shown))[keep]
        return Roll(tuple(shown), keep, misses, kept)

    def _one_of(self, rolled: int) -> int:
        rolls = np.flatnonzero(self._classes.roll_class == rolled % len(self._classes.chance))
        return int(self._source.choices(rolls.tolist(), self._chances[rolls].tolist())[0])

    def _misses(self, shown: Faces) -> Faces:
        """The earlier tries of a lone die."""
        rolled, tries = [n for n, face in enumerate(shown) if face], self._rules.last_die_tries
        if len(rolled) > 1 or tries == 1:
            return ()
        die = self._loadout.dice[rolled[0]].die
        missing = {
            face: chance
            for face, chance in zip(die.faces, die.chances, strict=True)
            if not keeps_of(self._rules, (face,))
        }
        count = tries - 1
        if shown[rolled[0]] not in missing:
            odds = [sum(missing.values()) ** n for n in range(tries)]
            (count,) = self._source.choices(range(tries), odds)
        return (
            tuple(self._source.choices([*missing], [*missing.values()], k=count)) if count else ()
        )


def record_game(
    rules: Rules,
    field: Sequence[Policy],
    seed: int,
    trial: int,
    loadouts: Sequence[Loadout] = (),
) -> Record:
    pools, source = pools_of(loadouts), random.Random(f"{seed} {trial}")
    arena = Arena(rules, field, len(field), pools=pools)
    games = deal(
        new_games(rules, [range(len(field))]), seed_key(seed), np.array([trial]), rotates=True
    )
    fair = filled(rules, [])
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
