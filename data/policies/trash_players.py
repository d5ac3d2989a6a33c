"""Try: simfarkle trash tournament data/policies/trash_players.py:LowCards take"""

from simfarkle import trash


class LowCards(trash.Policy):
    """Takes a discard only if it is a five or lower."""

    def take(self, view):
        return view.card <= 5
