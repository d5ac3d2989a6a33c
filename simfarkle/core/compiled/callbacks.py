"""Calling Python from a kernel, with one integer each way."""

import ctypes
from collections.abc import Callable, Generator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

FAILED = -1


class Callback:
    """Keep it while its address is in use. Once the function has raised, calls return `FAILED`."""

    def __init__(self, function: Callable[[int], int]) -> None:
        self._error: BaseException | None = None
        replies = self._replies(function)
        next(replies)
        self._thunk = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(replies.send)
        self.address = ctypes.cast(self._thunk, ctypes.c_void_p).value or 0

    def _replies(self, function: Callable[[int], int]) -> Generator[int, int, None]:
        """A generator, because it resumes inside its `try`: ctypes would swallow a Ctrl-C that
        arrived as a plain function was entered."""
        try:
            argument = yield 0
            while True:
                argument = yield function(argument)
        except GeneratorExit:
            return
        except BaseException as error:
            self._error = error
        while True:
            yield FAILED

    def raise_any_error(self) -> None:
        if self._error:
            raise self._error


@intrinsic  # type: ignore[untyped-decorator]
def call_back(typing: Any, address: Any, argument: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = ir.FunctionType(ir.IntType(64), [ir.IntType(64)]).as_pointer()
        return builder.call(builder.inttoptr(values[0], function), values[1:])

    return types.int64(types.int64, types.int64), emit
