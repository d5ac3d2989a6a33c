"""The policy `max-wins`: perfect play against one perfect opponent."""

import functools
from collections.abc import Sequence

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.policies.base import Named
from simfarkle.farkle.model.game import is_opened
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.solved_turn import SolvedTurn, standing_of
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.scoring import Keep
from simfarkle.farkle.wins.grid import seat_at
from simfarkle.farkle.wins.moves import Moves, best_moves, move_row
from simfarkle.farkle.wins.value_function import EXACT

_recent_moves = functools.lru_cache(maxsize=2)(best_moves)


class MaxWins(Named, Policy):
    """The best chance of winning a two-player game. The rules are solved when it first plays."""

    name = "max-wins"

    def keep(self, turn: Turn, options: Sequence[Keep]) -> Keep:
        if turn._held.pools:
            return SolvedTurn(turn, EXACT).keep(options)
        moves, row, _ = _look_up(turn)
        graph, given = turn_graph(turn.rules, opened=True), tuple(options)
        rolled = graph.class_by_keeps.get(given)
        if rolled is None and moves.grid.house.exact:
            spare = moves.grid.house.points - turn.score - turn.total
            legal = (tuple(each for each in keeps if each.points <= spare) for keeps in graph.keeps)
            rolled = next((number for number, keeps in enumerate(legal) if keeps == given), None)
        if rolled is None:
            raise SimfarkleError("max-wins must be given all of a roll's keeps, in their order.")
        return graph.keeps[rolled][int(moves.keeps[row, rolled])]

    def bank(self, turn: Turn) -> bool:
        if turn._held.pools:
            return SolvedTurn(turn, EXACT).bank()
        moves, row, phase = _look_up(turn)
        return bool(moves.banks[row, phase])

    def press(self, turn: Turn) -> bool:
        if turn._held.pools:
            return SolvedTurn(turn, EXACT).press()
        moves, row, phase = _look_up(turn)
        return bool(moves.presses[row, phase])


def _look_up(turn: Turn) -> tuple[Moves, int, int]:
    if len(turn.opponents) != 1:
        raise SimfarkleError(
            f"max-wins plays against one opponent, not {len(turn.opponents)}. "
            "With more players, use to-win."
        )
    if turn.total < 0:
        raise SimfarkleError(f"A turn total cannot be {turn.total:,}.")
    standing = standing_of(turn)
    moves, graph = _recent_moves(turn.rules), turn_graph(turn.rules)
    stage, level = graph.stage(is_opened(turn.score), turn.qualified), turn.total // graph.step
    return (
        moves,
        move_row(moves, seat_at(moves.grid, *standing), stage, level),
        graph.phase(turn.dice),
    )
