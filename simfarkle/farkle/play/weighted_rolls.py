"""The faces of the dice in a replay.

A game draws only a roll's class, which is all that play depends on. Which of the class's rolls fell
is drawn here, with its true chance.
"""

import random

import numpy as np

from simfarkle.farkle.keys import Faces
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.loadouts import ASIDE, Loadout
from simfarkle.farkle.model.pools import spelled_out
from simfarkle.farkle.model.record import Roll
from simfarkle.farkle.model.roll_classes import pool_classes, roll_chances, roll_faces
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import keeps_of
from simfarkle.farkle.turn.playing import NO_KEEP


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
