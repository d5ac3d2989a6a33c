"""Calling a policy's `answer(observation, parameters)` by its address, in Numba's own convention.

So exceptions pass through, a game compiles once whoever plays it, and a policy compiles only when
it is seated. The observation is a record. The answer may be our own code, a user's compiled
method, or Python.
"""

import collections
import contextlib
import ctypes
import functools
import inspect
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numba
import numpy as np
from numba.cpython.unsafe import tuple as tuples
from numba.extending import intrinsic
from numba.np.unsafe import ndarray

from simfarkle.core.arrays import Ints, Record
from simfarkle.core.jit.faithful import Unfaithful, compile_faithfully, is_plain
from simfarkle.core.jit.fingerprints import names_in
from simfarkle.core.jit.kernels import inline, kernel

to_fixed_tuple, with_item = ndarray.to_fixed_tuple, tuples.tuple_setitem
"""For the views that users' policies are shown."""
REFUSED = -1
_ANSWER_BITS = 16
NO_MIND = np.dtype([("unused", np.int64)])
_PACKED_WORDS = 512

_CONVENTION = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 3
)
"""status = f(&answer, &exception, observation, parameters)"""
_failure = threading.local()


class IllegalMove(Exception):
    """Stops a kernel. `explained` gives the reason."""


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """Around a kernel: raise the error of the `PythonAnswer` that stopped it."""
    try:
        yield
    except IllegalMove:
        error = vars(_failure).pop("error", None)
        if error is None:
            raise
        raise error from error.__cause__


class PythonAnswer:
    """A Python function of the observation, at an `address`. If it raises, it answers `REFUSED`."""

    def __init__(self, function: Callable[[Record], int], observation: np.dtype[Any]) -> None:
        memory: Any = ctypes.c_char * observation.itemsize

        def called(answer: Any, exception: int, shown: int, parameters: int) -> int:
            try:
                answer[0] = function(np.frombuffer(memory.from_address(shown), observation)[0])
            except BaseException as error:  # ctypes would print it and carry on
                _failure.error, answer[0] = error, REFUSED
            return 0

        self._callback = _CONVENTION(called)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0


class Packed:
    """A tuple of arrays and numbers, at an `address` from which compiled code can read it.

    Numba cannot read a `bool` back through a pointer, so flags in it are integers.
    """

    def __init__(self, value: tuple[Any, ...]) -> None:
        self.value, self._words = value, np.zeros(_PACKED_WORDS, np.int64)
        _pack(self._words, value)
        self.address: int = self._words.ctypes.data


class Closure:
    """One of our answers with its parameters, which it reads as `parameters[0]`."""

    def __init__(
        self, answer: Any, observation: np.dtype[Any], parameters: tuple[Any, ...]
    ) -> None:
        self.parameters = Packed(parameters)
        pointer = numba.types.CPointer(numba.typeof(parameters))
        self.code = _closure_code(answer, observation, pointer)


@functools.cache
def _closure_code(answer: Any, observation: np.dtype[Any], parameters: Any) -> int:
    return _address(_as_kernel(answer), numba.from_dtype(observation), parameters)


_as_kernel = functools.cache(kernel(_nrt=False))


@intrinsic  # type: ignore[untyped-decorator]
def _store(typing: Any, words: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        assert context.get_abi_sizeof(arguments[1].type) <= 8 * _PACKED_WORDS
        start = context.make_array(words)(context, builder, arguments[0]).data
        builder.store(arguments[1], builder.bitcast(start, arguments[1].type.as_pointer()))
        return context.get_dummy_value()

    return numba.void(words, value), generate


@kernel
def _pack(words: Ints, value: Any) -> None:
    _store(words, value)


@intrinsic  # type: ignore[untyped-decorator]
def unpack(typing: Any, address: Any, like: Any) -> Any:
    """The `Packed` value there, which must have just the type of `like`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], arguments[1].type.as_pointer()))

    return like(numba.intp, like), generate


def have_one_type(values: Any) -> bool:
    return len({*map(numba.typeof, values)}) == 1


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
    """The address of a function of two records, which lasts as long as the function does."""
    return _address(answer, numba.from_dtype(table), numba.from_dtype(mind))


def _address(answer: Any, *arguments: Any) -> int:
    answer.compile(numba.int64(*arguments))
    compiled = answer.overloads[arguments]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def plain_values(values: Mapping[str, Any]) -> Any:
    """A named tuple of the numbers, tuples and arrays among them, to stand in for their owner."""
    fields = {name: value for name, value in values.items() if is_plain(value)}
    make: Any = collections.namedtuple
    return make("Settings", [*fields, "_"], rename=True)(*fields.values(), 0)


def compile_method(
    bound: Any, view_of: Callable[[Record], Any], table: np.dtype[Any], python: int, returns: type
) -> tuple[Any, int]:
    """A user's method as an answer, with its address. If it gives up, `python` is asked."""
    owner, method = bound.__self__, compile_faithfully(bound.__func__)
    if inspect.getattr_static(owner, "__getattribute__") is not object.__getattribute__:
        raise Unfaithful
    # Statically, since a property may answer differently each time.
    names = names_in(bound.__func__.__code__)
    settings = plain_values({name: inspect.getattr_static(owner, name, None) for name in names})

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
