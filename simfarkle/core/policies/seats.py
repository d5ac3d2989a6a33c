"""How a card game's kernel asks a policy for a move.

A policy is a function `answer(table, mind)`. The table is a record of what everyone can see, with
the `player` to move, the `question`, and a bit in `legal` for each answer allowed. It also has the
stream of the `match` and a count of the `matches` begun, by which a user's policy starts afresh.
The mind is a record of the policy's own settings and scratch space.
"""

import functools

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.compiled.answers import IllegalMove, allows, call_answer, compile_answer
from simfarkle.core.compiled.jit import inline

MAX_SEATS, _MAX_QUESTIONS = 6, 5

SEATS = np.dtype(
    [
        ("answer", np.intp, (MAX_SEATS, _MAX_QUESTIONS)),
        ("mind", np.intp, MAX_SEATS),
        ("policy", np.uint64, MAX_SEATS),  # its number in a tournament
    ],
    align=True,
)


@inline
def ask_seat(seats: Record, table: Record) -> int:
    """The answer of the player to move."""
    player, question = np.uint64(table.player), np.uint64(table.question)
    answer: int = call_answer(seats.answer[player, question], table, seats.mind[player])
    if not allows(table.legal, answer):
        raise IllegalMove
    return answer


built_in_address = functools.cache(compile_answer)
