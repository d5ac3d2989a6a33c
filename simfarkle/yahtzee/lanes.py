"""Eight float64 values that kernels treat as one, so that each operation is a SIMD instruction.

Loops this short defeat the compiler's own vectoriser, which spends longer checking for overlap
than adding. LLVM lowers these vectors to whatever the processor has: AVX, SSE or NEON.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from simfarkle.core.arrays import Floats

LANES = 8

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_ROWS = types.Array(types.float64, 2, "C")
_CACHE_LINE = 64

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def lane_rows(count: int) -> Floats:
    """The arrays that `load` and `store` take: each row is one vector, and one cache line."""
    spare = np.zeros((count + 1) * LANES)
    start = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[start : start + count * LANES].reshape(count, LANES)


def _address(context: Any, builder: Any, rows: Any, row: Any) -> Any:
    array = context.make_array(_ROWS)(context, builder, rows)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, row, builder.extract_value(array.shape, 0))
    return builder.gep(builder.bitcast(array.data, _VECTOR.as_pointer()), [row])


@_intrinsic
def load(typing: Any, rows: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, *values), align=8)

    return _LANES(_ROWS, types.intp), emit


@_intrinsic
def store(typing: Any, rows: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, *values[:2]), align=8)
        return context.get_dummy_value()

    return types.none(_ROWS, types.intp, _LANES), emit


@_intrinsic
def spread(typing: Any, number: Any) -> Any:
    """The number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = ir.Constant(_VECTOR, ir.Undefined)
        for lane in range(LANES):
            lanes = builder.insert_element(lanes, values[0], ir.IntType(32)(lane))
        return lanes

    return _LANES(types.float64), emit


@_intrinsic
def add(typing: Any, first: Any, second: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda context, builder, _, values: builder.fadd(*values)


@_intrinsic
def times(typing: Any, first: Any, second: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda context, builder, _, values: builder.fmul(*values)


@_intrinsic
def if_above(typing: Any, first: Any, second: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then if first > second else otherwise`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values[:2]), *values[2:])

    return _LANES(_LANES, _LANES, _LANES, _LANES), emit


@_intrinsic
def larger(typing: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values), *values)

    return _LANES(_LANES, _LANES), emit
