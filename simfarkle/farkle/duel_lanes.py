"""`LANES` floats as one value in a kernel, so that sixteen turns are solved at once.

LLVM maps these onto whatever vector registers the machine has. Plain loops over the lanes would
leave that to its optimiser, which gives up on arrays that might overlap.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 16

_FLOATS = ir.VectorType(ir.DoubleType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(64), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


register_model(_LanesType)(_LanesModel)
_lanes = _LanesType()


def _operation(typer: Callable[..., Any]) -> Callable[..., Any]:
    operation: Callable[..., Any] = intrinsic(typer)
    return operation


def _row_pointer(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    array = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, row, builder.extract_value(array.shape, 0))
    return builder.gep(builder.bitcast(array.data, _FLOATS.as_pointer()), [row])


def _repeated(builder: Any, value: Any, kind: Any) -> Any:
    first = builder.insert_element(kind(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


@_operation
def load(_: Any, array: Any, row: Any) -> Any:
    """A row of a C-ordered `[rows, LANES]` array of 8-byte items."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_row_pointer(context, builder, array, *values), align=8, typ=_FLOATS)

    return _lanes(array, types.intp), emit


@_operation
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(values[2], _row_pointer(context, builder, array, *values[:2]), align=8)
        return context.get_dummy_value()

    return types.none(array, types.intp, _lanes), emit


@_operation
def everywhere(_: Any, number: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return _repeated(builder, values[0], _FLOATS)

    return _lanes(types.float64), emit


@_operation
def add_scaled(_: Any, total: Any, weight: Any, lanes: Any) -> Any:
    """`total + weight * lanes`."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        scaled = builder.fmul(_repeated(builder, values[1], _FLOATS), values[2], flags=["contract"])
        return builder.fadd(values[0], scaled, flags=["contract"])

    return _lanes(_lanes, types.float64, _lanes), emit


@_operation
def if_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """`then if left > right else otherwise`, in each lane."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values[:2]), *values[2:])

    return _lanes(_lanes, _lanes, _lanes, _lanes), emit


@_operation
def flip_bits(_: Any, lanes: Any, bits: Any) -> Any:
    """Exclusive or with an integer, for lanes that hold hashes."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        mask = _repeated(builder, values[1], _INTEGERS)
        return builder.bitcast(builder.xor(builder.bitcast(values[0], _INTEGERS), mask), _FLOATS)

    return _lanes(_lanes, types.int64), emit
