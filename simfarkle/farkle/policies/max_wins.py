"""The policy `max-wins`: perfect play against one perfect opponent."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.model.standing import parse_standing
from simfarkle.farkle.policies.built_in import Policy
from simfarkle.farkle.wins.grid import make_grid
from simfarkle.farkle.wins.values import best_values, solved_table

if TYPE_CHECKING:
    from simfarkle.core.inputs.parsing import Count
    from simfarkle.core.run.cache import Arrays
    from simfarkle.farkle.model.scoring import Keep
    from simfarkle.farkle.policies.view import Turn
    from simfarkle.farkle.rules import Rules
    from simfarkle.farkle.wins.moves import Moves


class MaxWins(Policy):
    """The best chance of winning a two-player game. The rules are solved when it first plays."""

    name = "max-wins"

    def keep(self, turn: Turn, options: Sequence[Keep]) -> Keep:
        moves, row = _look_up(turn)
        roll_class = _classes(turn.rules).get(tuple(options))
        if roll_class is None:
            raise SimfarkleError("max-wins must be given all of a roll's keeps, in their order.")
        return options[int(moves.keeps[row, roll_class])]

    def bank(self, turn: Turn) -> bool:
        moves, row = _look_up(turn)
        return bool(moves.banks[row, turn.dice % 6])

    def press(self, turn: Turn) -> bool:
        moves, row = _look_up(turn)
        return bool(moves.presses[row, turn.dice % 6])


def best_moves(rules: Rules, workers: Count | None = None) -> Moves:
    from simfarkle.farkle.wins.moves import Moves

    grid = make_grid(rules)

    def build() -> Arrays:
        from simfarkle.farkle.wins.listing import record_moves

        return record_moves(rules, *best_values(rules, workers))

    arrays = solved_table("farkle-moves", rules, build)
    return Moves(grid.unit, grid.zero, grid.size, grid.streaks, int(grid.qualifying > 0), **arrays)


_recent_moves = functools.lru_cache(maxsize=2)(best_moves)
_checked = functools.lru_cache(maxsize=64)(parse_standing)


@functools.lru_cache(maxsize=8)
def _classes(rules: Rules) -> dict[tuple[Keep, ...], int]:
    return {keeps: number for number, keeps in enumerate(score_table(rules).keeps)}


def _look_up(turn: Turn) -> tuple[Moves, int]:
    from simfarkle.farkle.wins.moves import move_row

    if len(turn.opponents) != 1:
        raise SimfarkleError(
            f"max-wins plays against one opponent, not {len(turn.opponents)}. "
            "With more players, use max-points."
        )
    if turn.total < 0:
        raise SimfarkleError(f"A turn total cannot be {turn.total:,}.")
    streaks = (turn.farkles, *turn.opponent_farkles)
    scores = (turn.score, *turn.opponents)
    (score, other), (streak, theirs) = _checked(turn.rules, scores, streaks, False)
    moves = _recent_moves(turn.rules)
    return moves, move_row(moves, score, other, streak, theirs, turn.total, turn.qualified)
