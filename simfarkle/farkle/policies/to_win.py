"""The policy `to-win`: each turn solved against everybody's chances between turns."""

import functools
from collections.abc import Sequence

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.max_wins import MaxWins
from simfarkle.farkle.policies.solved_turn import SolvedTurn, standing_of
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep
from simfarkle.farkle.wins.methods import AUTO, check_weighted, parse_method, table_method
from simfarkle.farkle.wins.value_function import EXACT


class ToWin(Policy):
    """The strongest play for the win, at any table. For two players it is `max-wins`.

    `method` is "exact", "estimate", or by default exact where solving takes only seconds.
    """

    name = "to-win"
    _method = AUTO

    def __init__(self, *, method: str = AUTO, name: str | None = None) -> None:
        self._method = parse_method(method)
        if self._method != AUTO:
            self._name_by_text(f"to-win,method={self._method}")
        self._call_it(name)

    def keep(self, turn: Turn, options: Sequence[Keep]) -> Keep:
        if self._is_perfect(turn):
            return MaxWins().keep(turn, options)
        return self._solved(turn).keep(options)

    def bank(self, turn: Turn) -> bool:
        return MaxWins().bank(turn) if self._is_perfect(turn) else self._solved(turn).bank()

    def press(self, turn: Turn) -> bool:
        return MaxWins().press(turn) if self._is_perfect(turn) else self._solved(turn).press()

    def _method_at(self, rules: Rules, players: int) -> str:
        """Not by what is cached, so that a seed plays the same games on every machine."""
        return _table_method(rules, players, self._method)

    def _is_perfect(self, turn: Turn) -> bool:
        if turn._held.pools:
            check_weighted(len(turn.opponents) + 1, self._method)
            return True
        return len(turn.opponents) == 1 and self._method_at(turn.rules, 2) == EXACT

    def _solved(self, turn: Turn) -> SolvedTurn:
        if not turn.opponents or turn.total < 0:
            raise SimfarkleError(
                "to-win needs the opponents' scores, and a turn total of 0 or more."
            )
        return SolvedTurn(turn, self._method_at(turn.rules, len(standing_of(turn).scores)))


_table_method = functools.lru_cache(maxsize=64)(table_method)
