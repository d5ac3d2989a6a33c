"""Small sets as the bits of an integer, and other steps of an instruction or two."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from simfarkle.core.jit.kernels import inline

ROW_BYTES = 16

_intrinsic: Callable[[Callable[..., Any]], Callable[..., int]] = intrinsic


@_intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(*values)


@_intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit


@inline
def nth_bit(bits: int, skipped: int) -> int:
    for _ in range(skipped):
        bits &= bits - 1
    return lowest_bit(bits)


@_intrinsic
def places_of(typing: Any, row: Any, byte: Any) -> Any:
    """A bit for each place that holds this byte, in an array of `ROW_BYTES`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), ROW_BYTES)
        data = context.make_array(row)(context, builder, values[0]).data
        held = builder.load(builder.bitcast(data, vector.as_pointer()), align=1)
        first = builder.insert_element(vector(ir.Undefined), values[1], ir.IntType(32)(0))
        everywhere = ir.VectorType(ir.IntType(32), ROW_BYTES)(None)
        equal = builder.icmp_unsigned("==", held, builder.shuffle_vector(first, first, everywhere))
        return builder.zext(builder.bitcast(equal, ir.IntType(ROW_BYTES)), ir.IntType(64))

    is_row = row.layout == "C" and row.dtype == types.uint8
    return (types.int64(row, types.uint8), emit) if is_row else None


@_intrinsic
def copy_record(typing: Any, copy: Any, record: Any) -> Any:
    """Numba's own assignment moves each byte apart, which takes LLVM seconds to undo."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cgutils.raw_memcpy(builder, *values, ir.IntType(64)(record.size), 1)
        return context.get_dummy_value()

    return (types.void(copy, record), emit) if copy == record else None
