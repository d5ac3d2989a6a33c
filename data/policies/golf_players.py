"""Try: simfarkle golf tournament data/policies/golf_players.py:Hasty expected expected"""

from simfarkle import golf


class Hasty(golf.Policy):
    """Covers its next face-down card with anything worth 5 or less."""

    def take(self, view):
        return view.values[view.card] <= 5

    def place(self, view):
        if view.values[view.card] > 5:
            return 0
        return view.cards.index(0) + 1
