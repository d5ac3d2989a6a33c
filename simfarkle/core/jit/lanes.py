"""Several floats that kernels treat as one, so that each operation is a SIMD instruction.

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
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats

Operation = Callable[..., Any]

_CACHE_LINE = 64
_intrinsic: Callable[[Operation], Operation] = intrinsic


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, width: int, dtype: Any) -> None:
        self.width, self.dtype = width, dtype
        super().__init__(f"Lanes{width}_{dtype}")


def _floats(kind: _Lanes) -> Any:
    item = ir.FloatType() if kind.dtype == types.float32 else ir.DoubleType()
    return ir.VectorType(item, kind.width)


register_model(_Lanes)(lambda owner, kind: models.PrimitiveModel(owner, kind, _floats(kind)))


def aligned_rows(count: int, width: int) -> Floats:
    """Zeros for `load` and `store`, starting on a cache line."""
    spare = np.zeros(count * width + _CACHE_LINE // 8)
    start = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[start : start + count * width].reshape(count, width)


def aligned_copy(records: NDArray[np.void]) -> NDArray[np.void]:
    """One that starts on a cache line."""
    space: NDArray[np.uint8] = aligned_rows(1, records.nbytes // 8 + 1)[0].view(np.uint8)
    space = space[: records.nbytes]
    space[:] = records.view(np.uint8)
    return space.view(records.dtype)


def _repeated(builder: Any, value: Any, width: int) -> Any:
    empty = ir.VectorType(value.type, width)(ir.Undefined)
    first = builder.insert_element(empty, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), width)(None))


def of_width(width: int, single: bool = False) -> tuple[Operation, Operation, Operation]:
    """`load(rows, row)`, `store(rows, row, lanes)` and `spread(number)`, for so many lanes.

    `rows` is a C-ordered `[rows, width]` array of 8-byte items; or with `single`, of float32.
    """
    kind = _Lanes(width, types.float32 if single else types.float64)
    vector, align = _floats(kind), kind.dtype.bitwidth // 8

    def address(context: Any, builder: Any, array_type: Any, rows: Any, row: Any) -> Any:
        array = context.make_array(array_type)(context, builder, rows)
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, row, builder.extract_value(array.shape, 0))
        return builder.gep(builder.bitcast(array.data, vector.as_pointer()), [row])

    def load(typing: Any, rows: Any, row: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(address(context, builder, rows, *values), align=align)

        return (kind(rows, types.intp), emit) if rows.layout == "C" else None

    def store(typing: Any, rows: Any, row: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            builder.store(values[2], address(context, builder, rows, *values[:2]), align=align)
            return context.get_dummy_value()

        return (types.none(rows, types.intp, kind), emit) if rows.layout == "C" else None

    def spread(typing: Any, number: Any) -> Any:
        return kind(kind.dtype), lambda _, builder, __, values: _repeated(builder, values[0], width)

    return _intrinsic(load), _intrinsic(store), _intrinsic(spread)


@_intrinsic
def short_loops(typing: Any) -> Any:
    """Turn the compiler's vectoriser off for this kernel, and for any that it is merged into."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.function.attributes.add("noimplicitfloat")
        return context.get_dummy_value()

    return types.none(), emit


@_intrinsic
def add(typing: Any, first: Any, second: Any) -> Any:
    return first(first, first), lambda context, builder, _, values: builder.fadd(*values)


@_intrinsic
def times(typing: Any, first: Any, second: Any) -> Any:
    return first(first, first), lambda context, builder, _, values: builder.fmul(*values)


@_intrinsic
def add_scaled(typing: Any, total: Any, weight: Any, lanes: Any) -> Any:
    """`total + weight * lanes`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        weights = _repeated(builder, values[1], lanes.width)
        scaled = builder.fmul(weights, values[2], flags=["contract"])
        return builder.fadd(values[0], scaled, flags=["contract"])

    return lanes(lanes, lanes.dtype, lanes), emit


@_intrinsic
def add_weighted(typing: Any, total: Any, weights: Any, row: Any, lanes: Any) -> Any:
    """`total + weights[row] * lanes`, from a weight in each row or from one for each lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(weights)(context, builder, values[1])
        if context.enable_boundscheck:
            cgutils.do_boundscheck(
                context, builder, values[2], builder.extract_value(array.shape, 0)
            )
        if weights.ndim == 1:
            weight = _repeated(
                builder, builder.load(builder.gep(array.data, values[2:3])), lanes.width
            )
        else:
            rows = builder.bitcast(array.data, _floats(lanes).as_pointer())
            weight = builder.load(builder.gep(rows, values[2:3]), align=8)
        scaled = builder.fmul(weight, values[3], flags=["contract"])
        return builder.fadd(values[0], scaled, flags=["contract"])

    return (lanes(lanes, weights, types.intp, lanes), emit) if weights.layout == "C" else None


@_intrinsic
def add_up(typing: Any, lanes: Any) -> Any:
    """Their sum, half upon half, so that every processor rounds it alike."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (rest,), width = values, lanes.width
        while width > 1:
            width //= 2
            places = ir.VectorType(ir.IntType(32), width)
            halves = (places(list(range(first, first + width))) for first in (0, width))
            rest = builder.fadd(*(builder.shuffle_vector(rest, rest, half) for half in halves))
        return builder.extract_element(rest, ir.IntType(32)(0))

    return (lanes.dtype(lanes), emit) if lanes.width.bit_count() == 1 else None


@_intrinsic
def squash(typing: Any, lanes: Any) -> Any:
    """`x / (1 + |x|)`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (x,), one = values, _repeated(builder, ir.DoubleType()(1), lanes.width)
        size = builder.select(builder.fcmp_ordered("<", x, x.type(None)), builder.fneg(x), x)
        return builder.fdiv(x, builder.fadd(one, size))

    return lanes(lanes), emit


@_intrinsic
def if_above(typing: Any, first: Any, second: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then if first > second else otherwise`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values[:2]), *values[2:])

    return first(first, first, first, first), emit


@_intrinsic
def larger(typing: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values), *values)

    return first(first, first), emit


@_intrinsic
def any_above(typing: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        above = builder.bitcast(builder.fcmp_ordered(">", *values), ir.IntType(first.width))
        return builder.icmp_unsigned("!=", above, above.type(0))

    return types.boolean(first, first), emit


@_intrinsic
def flip_bits(typing: Any, lanes: Any, bits: Any) -> Any:
    """Exclusive or with an integer, for lanes that hold hashes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask = _repeated(builder, values[1], lanes.width)
        flipped = builder.xor(builder.bitcast(values[0], mask.type), mask)
        return builder.bitcast(flipped, values[0].type)

    return lanes(lanes, types.int64), emit


@_intrinsic
def prefetch(typing: Any, array: Any, item: Any) -> Any:
    """Start bringing an item, by its flat index, into the processor's cache, and do not wait."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), cgutils.voidptr_t)
        reading, keep_near, is_data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, reading, keep_near, is_data])
        return context.get_dummy_value()

    return types.none(array, types.intp), emit


@_intrinsic
def high_word(typing: Any, first: Any, second: Any) -> Any:
    """The upper half of the product of two unsigned words."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(value, wide) for value in values))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.uint64(types.uint64, types.uint64), emit
