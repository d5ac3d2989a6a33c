"""Working space for kernels that may allocate nothing, and that many threads run at once."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def stack_floats(typing: Any, count: Any) -> Any:
    """A constant number of floats, unset and unchecked. They last until the caller returns."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item = context.get_value_type(types.float64)
        return cgutils.alloca_once(builder, item, size=count.literal_value)

    known = isinstance(count, types.IntegerLiteral)
    return (types.CPointer(types.float64)(count), emit) if known else None
