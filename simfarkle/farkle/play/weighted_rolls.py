"""The faces of weighted dice in a replay.

A game draws only a roll's class, which is all that play depends on. Which of the class's rolls fell
is drawn here, with its true chance.
"""

import random

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.farkle.keys import Faces
from simfarkle.farkle.model.graph import turn_graph, weighted_classes
from simfarkle.farkle.model.loadouts import ASIDE, Loadout
from simfarkle.farkle.model.pools import FAIR_DIE
from simfarkle.farkle.model.record import Roll
from simfarkle.farkle.model.roll_classes import roll_chances, roll_faces
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import keeps_of, wins_at_once
from simfarkle.farkle.turn.playing import NO_KEEP


class Thrower:
    """Shows one player's rolls."""

    def __init__(self, rules: Rules, loadout: Loadout, source: random.Random) -> None:
        self._rules, self._loadout, self._source = rules, loadout, source
        self._graph, pool = turn_graph(rules, True, loadout.pool), loadout.pool
        pool = pool or ((FAIR_DIE, rules.dice),)
        self._faces, self._chances = roll_faces(pool), roll_chances(rules, pool)
        self._kinds = [die for die, count in pool for _ in range(count)]
        self._class_count = self._graph.classes(len(self._graph.hands) - 1).stop
        self._classes = weighted_classes(rules, pool).roll_class if loadout.pool else self._fair()

    def _fair(self) -> Ints:
        """By roll: its class. Fair dice have classes of their own, known by what they offer."""
        graph, rules = self._graph, self._rules
        dice, wins = graph.phases["dice"][graph.class_phase], graph.edges.class_wins
        known = {(dice[n], graph.keeps[n], wins[n]): n for n in range(self._class_count)}
        rolls = [tuple(filter(None, faces)) for faces in self._faces.T.tolist()[1:]]
        offers = ((len(each), keeps_of(rules, each), wins_at_once(rules, each)) for each in rolls)
        return np.array([-1, *(known[offer] for offer in offers)])

    def roll(self, column: int, number: int, keep_place: int, last: Roll | None) -> Roll:
        """From what the kernel logged. `last` is their
        turn's roll before this."""
        rolled, dice = self._graph.classes(column)[number], self._loadout.dice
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
        rolls = np.flatnonzero(self._classes == rolled % self._class_count)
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
