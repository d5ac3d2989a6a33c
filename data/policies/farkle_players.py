"""Try: simfarkle farkle tournament data/policies/farkle_players.py:Chaser bank:300"""

from simfarkle import farkle


class Cautious(farkle.Policy):
    """Banks 300 once half of the dice are gone."""

    def bank(self, turn):
        return turn.total >= 300 and turn.dice <= 3


class Chaser(farkle.Policy):
    """Asks more of a turn the further behind it is, and never stops short on a last turn."""

    def bank(self, turn):
        behind = max(turn.opponents) - turn.score
        if turn.last_turn:
            return turn.total > behind
        return turn.dice <= 3 and turn.total >= 300 + max(behind, 0) // 10
