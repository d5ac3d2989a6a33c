"""Calling a card policy's `answer(table, mind)` by its address, in Numba's own convention.

So exceptions pass through, a game compiles once whoever plays it, and a policy compiles only when
it is seated. Both arguments are records.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic
from numba.np.unsafe import ndarray

from simfarkle.core.arrays import Record
from simfarkle.core.compiled.faithful import Unfaithful, compile_faithfully
from simfarkle.core.compiled.jit import inline

to_fixed_tuple = ndarray.to_fixed_tuple
"""For the views that users' policies are shown."""
REFUSED = -1
_ANSWER_BITS = 16
NO_MIND = np.dtype([("unused", np.int64)])

PythonAnswer = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 3
)
"""The same convention for a Python function: status = f(&answer, &exception, table, mind)."""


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


def compile_answer(answer: Any, table: np.dtype[Any], mind: np.dtype[Any]) -> int:
    """The address of a policy's function, which lasts as long as the function does."""
    signature = numba.int64(numba.from_dtype(table), numba.from_dtype(mind))
    answer.compile(signature)
    compiled = answer.overloads[signature.args]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def compile_method(
    function: Any,
    settings: Any,
    view_of: Callable[[Record], Any],
    table: np.dtype[Any],
    python: int,
    returns: type,
) -> tuple[Any, int]:
    """A user's method as an answer, with its address. If it gives up, `python` is asked."""
    method = compile_faithfully(function)

    @numba.njit(nogil=True)  # type: ignore[untyped-decorator]
    def answer(table: Record, mind: Record) -> Any:
        try:
            move = np.int64(method(settings, view_of(table)))
        except Exception:
            move = np.int64(REFUSED)
        return move if allows(table.legal, move) else call_answer(python, table, 0)  # type: ignore[arg-type]

    address = compile_answer(answer, table, NO_MIND)
    wanted = numba.boolean if returns is bool else numba.int64
    if numba.types.unliteral(method.nopython_signatures[0].return_type) != wanted:
        raise Unfaithful
    return answer, address
