"""The last rounds of a large game as a small game of its own, for which tables do fit."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.yahtzee.boxes import UPPER
from simfarkle.yahtzee.model.tables import Game, bits_of, game_tables, most_small_boxes
from simfarkle.yahtzee.rules import Rules


class TooLargeError(SimfarkleError):
    pass


def _lasting(rules: Rules) -> list[str]:
    """The boxes that matter even when they are filled."""
    upper = UPPER if game_tables(rules).threshold else ()
    further = ("yahtzee",) if rules.yahtzee_bonus or rules.joker != "none" else ()
    return [box for box in rules.boxes if box in (*upper, *further)]


def too_large(rules: Rules, what: str, whose: str = "") -> TooLargeError:
    most = most_small_boxes(rules) - len(_lasting(rules))
    boxes = "lower boxes" if game_tables(rules).threshold else "boxes"
    return TooLargeError(
        f"On a card of {len(rules.boxes)} boxes, {what} takes too large a table this early. "
        f"It works once at most {most} {boxes} are open{whose}."
    )


def _fills(game: Game, boxes: Sequence[str]) -> list[tuple[str, int, int]]:
    names = [boxes[box] for box in game.fill_box]
    return list(zip(names, game.fill_points.tolist(), game.fill_extra.tolist(), strict=True))


class Endgame:
    """Rules without the boxes that are filled on all of these cards."""

    def __init__(self, rules: Rules, cards: Sequence[int], what: str) -> None:
        """`what` names the question, should the game still be large."""
        is_open = bits_of(np.bitwise_or.reduce(cards), len(rules.boxes))
        lasting = _lasting(rules)
        boxes = [
            box for box, opens in zip(rules.boxes, is_open, strict=True) if opens or box in lasting
        ]
        if len(boxes) > most_small_boxes(rules):
            raise too_large(rules, what, " among all the players" * (len(cards) > 1))
        self.rules = Rules._load_stored(rules, {"boxes": boxes})
        self._bits = [*map(rules.boxes.index, self.rules.boxes), len(rules.boxes)]
        own = _fills(game_tables(self.rules), self.rules.boxes)
        whole = _fills(game_tables(rules), rules.boxes)
        self._fills, self._fill_count = [whole.index(fill) for fill in own], len(whole)

    def cards(self, cards: Any) -> Ints:
        """From those of the whole game."""
        bits = bits_of(cards, self._bits[-1] + 1)[..., self._bits]
        return np.asarray(bits @ (1 << np.arange(len(self._bits))))

    def widened(self, by_fill: Any) -> Any:
        """`[fill, ...]` for the whole game, with zeros for the boxes left out."""
        whole = np.zeros((self._fill_count, *by_fill.shape[1:]))
        whole[self._fills] = by_fill
        return whole
