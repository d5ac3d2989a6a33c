"""How a card game's kernel asks a policy for a move.

A policy is a function `answer(table, mind)`. The table is a record of what everyone can see, with
the `player` to move, the `question`, and a bit in `legal` for each answer allowed. The mind is a
record of the policy's own settings and scratch space.

Kernels call these functions by address, in Numba's own calling convention. So exceptions pass
through, a game compiles once whoever plays it, and a policy compiles only when it is seated.
"""

import ctypes
import functools
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from simfarkle.core.compiled.jit import inline
from simfarkle.core.run.deck import Record

MAX_SEATS, _MAX_QUESTIONS = 6, 4
_ANSWER_BITS = 16

SEATS = np.dtype(
    [("answer", np.intp, (MAX_SEATS, _MAX_QUESTIONS)), ("mind", np.intp, MAX_SEATS)], align=True
)
NO_MIND = np.dtype([("unused", np.int64)])

PythonAnswer = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 3
)
"""The same convention for a Python function: status = f(&answer, &exception, table, mind)."""


class IllegalMove(Exception):
    """Stops a kernel. Whoever seated the policy knows the reason."""


@intrinsic  # type: ignore[untyped-decorator]
def call_answer(typing: Any, address: Any, table: Any, mind: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, types = context.call_conv, (table, table)  # any record is a bare pointer
        function_type = convention.get_function_type(numba.int64, types)
        function = builder.inttoptr(arguments[0], function_type.as_pointer())
        records = (arguments[1], builder.inttoptr(arguments[2], arguments[1].type))
        status, answer = convention.call_function(builder, function, numba.int64, types, records)
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return answer

    return numba.int64(numba.intp, table, numba.intp), generate


@inline
def allows(legal: int, answer: int) -> bool:
    return 0 <= answer < _ANSWER_BITS and (legal >> answer) & 1 == 1


@inline
def ask_seat(seats: Record, table: Record) -> int:
    """The answer of the player to move."""
    player, question = np.uint64(table.player), np.uint64(table.question)
    answer: int = call_answer(seats.answer[player, question], table, seats.mind[player])
    if not allows(table.legal, answer):
        raise IllegalMove
    return answer


def compile_answer(answer: Any, table: np.dtype[Any], mind: np.dtype[Any]) -> int:
    """The address of a policy's function, which lasts as long as the function does."""
    signature = numba.int64(numba.from_dtype(table), numba.from_dtype(mind))
    answer.compile(signature)
    compiled = answer.overloads[signature.args]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


built_in_address = functools.cache(compile_answer)
