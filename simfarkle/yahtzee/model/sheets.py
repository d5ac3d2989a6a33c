"""One card in plain Python values, for policies that are asked a position at a time."""

import functools

from simfarkle.yahtzee.model.scorecard import open_boxes
from simfarkle.yahtzee.model.tables import FIVE_OF, game_tables, legal_fills
from simfarkle.yahtzee.rules import Rules

_IS_YAHTZEE = (FIVE_OF > 0).tolist()


@functools.lru_cache(maxsize=16)
def _plain_fills(rules: Rules) -> tuple[list[dict[str, int]], list[int]]:
    game = game_tables(rules)
    by_roll = [dict(zip(rules.boxes, fills, strict=True)) for fills in game.fill_of[0].tolist()]
    return by_roll, game.fill_points.tolist()


class Sheet:
    __slots__ = ("_fills", "_points", "card", "open", "rules")

    def __init__(self, rules: Rules, card: int) -> None:
        self.rules, self.card, self.open = rules, card, open_boxes(rules, card)
        self._fills, self._points = _plain_fills(rules)

    def _yahtzee_fills(self, roll: int) -> dict[str, int]:
        fills, legal = legal_fills(game_tables(self.rules), self.card, roll)
        return {box: int(fills[i]) for i, box in enumerate(self.rules.boxes) if legal[i]}

    def options(self, roll: int) -> dict[str, int]:
        points = self._points
        if _IS_YAHTZEE[roll]:
            return {box: points[fill] for box, fill in self._yahtzee_fills(roll).items()}
        fills = self._fills[roll]
        return {box: points[fills[box]] for box in self.open}

    def fill(self, roll: int, box: str) -> int | None:
        """None for a box that the roll may not fill."""
        if _IS_YAHTZEE[roll]:
            return self._yahtzee_fills(roll).get(box)
        return self._fills[roll][box] if box in self.open else None
