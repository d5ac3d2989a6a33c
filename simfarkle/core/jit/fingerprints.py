"""A digest of all that compiled code is made from.

It follows values, not imports: from a function to its code, its closure and the globals and module
attributes that it names, and on from each of those. Comments and line numbers are left out.
Not followed: `overload_method` and `overload_attribute`, which no function names.
"""

import dis
import functools
import hashlib
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.datamodel import default_manager
from numba.core.typing.templates import builtin_registry

_LIBRARIES = {"numba", "llvmlite", "numpy", *sys.stdlib_module_names}
_VERSIONS = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)


def fingerprint(*values: object) -> str:
    return hashlib.sha256(repr(_Walk().describe((_VERSIONS, values))).encode()).hexdigest()[:32]


class _Walk:
    """Turns values into nested plain ones, whose `repr` is the same in every process."""

    def __init__(self) -> None:
        self._seen: dict[object, int] = {}
        self._overloads: dict[object, list[Any]] = {}
        for function, kind in builtin_registry.globals:
            if isinstance(function, FunctionType) and not _in_library(function.__module__):
                for each in kind.templates:
                    made = (getattr(each, key, None) for key in ("_overload_func", "_jit_options"))
                    self._overloads.setdefault(function, []).extend(made)

    def describe(self, value: Any) -> object:
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, FunctionType | type | numba.types.Type):
            if value in self._seen:
                return "again", self._seen[value]
            self._seen[value] = len(self._seen)
        return [self.describe(part) for part in self._parts(value)]

    def _parts(self, value: Any) -> Iterator[object]:
        if isinstance(value, FunctionType | type):
            yield f"{value.__module__}.{value.__qualname__}"
            if not _in_library(value.__module__):
                yield from _class_parts(value) if isinstance(value, type) else self._reach(value)
            return
        yield type(value)
        if isinstance(value, tuple | list):
            yield from value
        elif isinstance(value, dict):
            yield from value.items()
        elif isinstance(value, np.ndarray):
            content = hashlib.sha256(value.tobytes()).hexdigest()
            yield from (value.dtype, value.shape, value.strides, content)
        elif isinstance(value, numba.types.Type):
            yield value.name
            yield from (getattr(value, key, None) for key in ("instance_class", "types", "dtype"))
        elif hasattr(value, "__wrapped__"):  # a kernel, an inlined helper or an intrinsic
            yield value.__wrapped__
            yield from (getattr(value, key, None) for key in ("targetoptions", "locals"))
        elif isinstance(value, ModuleType):
            yield value.__name__
        elif _in_library(type(value).__module__) or not hasattr(value, "__dict__"):
            yield repr(value)
        else:
            yield vars(value)

    def _reach(self, function: FunctionType) -> Iterator[object]:
        names, scope = names_in(function.__code__), function.__globals__
        named = {name: scope[name] for name in _globals_in(function.__code__) if name in scope}
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        yield _code_digest(function.__code__)
        yield from (named, cells, function.__defaults__, function.__kwdefaults__)
        yield self._overloads.get(function)
        reached, modules = [*named.values(), *cells], set()
        for value in reached:
            own_module = isinstance(value, ModuleType) and not _in_library(value.__name__)
            if own_module and value not in modules:
                modules.add(value)
                attributes = {name: getattr(value, name) for name in names if hasattr(value, name)}
                reached += attributes.values()
                yield attributes


def _class_parts(kind: type) -> Iterator[object]:
    if issubclass(kind, tuple):  # compiled code sees a named tuple's fields, and no methods
        yield getattr(kind, "_fields", None)
    elif not issubclass(kind, BaseException):
        yield from (kind.__bases__, default_manager._handlers.get(kind))
        for name, member in vars(kind).items():
            if isinstance(member, FunctionType) or not name.startswith("_"):
                yield name, getattr(kind, name, None)


def _in_library(module: str | None) -> bool:
    """Whether the versions stand for this module's content."""
    return (module or "").partition(".")[0] in _LIBRARIES


@functools.cache
def names_in(code: CodeType) -> list[str]:
    """Every global and attribute that the code names, in its inner functions too."""
    inner = [names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return sorted(set(code.co_names).union(*inner))


@functools.cache
def _globals_in(code: CodeType) -> list[str]:
    inner = [_globals_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    loads = {each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL"}
    return sorted(loads.union(*inner))


@functools.cache
def _code_digest(code: CodeType) -> str:
    def plain(constant: object) -> object:
        if isinstance(constant, frozenset):
            return sorted(map(repr, constant))
        return _code_digest(constant) if isinstance(constant, CodeType) else constant

    constants = [plain(constant) for constant in code.co_consts]
    arguments = (code.co_argcount, code.co_kwonlyargcount, code.co_flags, code.co_varnames)
    body = (code.co_code, code.co_exceptiontable, code.co_names, constants)
    return hashlib.sha256(repr((arguments, body)).encode()).hexdigest()
