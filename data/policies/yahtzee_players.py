"""Try: simfarkle yahtzee compare data/policies/yahtzee_players.py:Collector optimal"""

from simfarkle import yahtzee


class Collector(yahtzee.Policy):
    """Always keeps its commonest face, the higher on a tie. Boxes are left to best play."""

    def keep(self, turn):
        face = max(turn.dice, key=lambda face: (turn.dice.count(face), face))
        return [face] * turn.dice.count(face)
