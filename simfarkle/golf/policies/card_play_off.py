"""Which of several cards does best in play, each meeting the same deals and the same rivals."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.compiled.jit import kernel
from simfarkle.core.policies.lineups import Lineup
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.hole import Holes, deal_hole, margin_of, new_holes, play_out
from simfarkle.golf.policies.built_in import Expected, Policy
from simfarkle.golf.policies.card_player import CARD_MIND, play_card
from simfarkle.golf.rules import Rules

Numbers = tuple[int, ...]

_HOLES = 40_000
_CHUNK = 500  # a kernel is deaf to Ctrl-C until it returns


class _Candidate(Policy):
    def __init__(self, numbers: Numbers) -> None:
        self._numbers = numbers

    @staticmethod
    def _kernel() -> Any:
        return play_card

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        return np.array([self._numbers], CARD_MIND)


@kernel
def _first_seats_margin(holes: Holes, key: Bits, start: int) -> int:
    hole, margin = holes[0], 0
    for trial in range(start, start + _CHUNK):
        deal_hole(hole, trial_stream(key, trial), np.int64(0), trial % hole.table.players)  # type: ignore[arg-type]
        play_out(hole)
        margin += margin_of(hole, np.int64(0))  # type: ignore[arg-type]
    return margin


def play_off(rules: Rules, cards: Iterable[Numbers], key: Bits) -> Numbers:
    """The card with the best margin at a table of `expected`. Each is all of a `CARD_MIND`."""

    def margin(card: Numbers) -> int:
        field = [_Candidate(card), *[Expected()] * (rules.players - 1)]
        holes = new_holes(rules)
        with Lineup(field, rules).seated(holes[0]["seats"]):
            return sum(_first_seats_margin(holes, key, start) for start in range(0, _HOLES, _CHUNK))

    return min(dict.fromkeys(cards), key=margin)
