"""Compiling kernels, with a disk cache that cannot serve stale code.

Numba gives every function wrappers for Python and C, and makes machine code of it. A compiled
caller uses none of that: it takes the LLVM code, and makes machine code of it again. So here a
callee stops at its LLVM code, which takes a third off the time to compile.
"""

import contextlib
import functools
import gc
import os
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba
from llvmlite import binding
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.serialize import dumps
from numba.extending import register_jitable

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import replacing
from simfarkle.core.jit import parts
from simfarkle.core.jit.fingerprints import fingerprint
from simfarkle.core.progress import waiting

_ENVIRONMENT = "_ZN08NumbaEnv"

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy"}
_FORMS_KEPT = 24
"""Of each kernel, on disk: the newest, over all signatures, machines and versions of the source."""


class _CalleeLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
        for_callers = self._get_module_for_linking().global_variables
        # Numba writes the address of the function's environment there, so that much must exist.
        places = [each for each in for_callers if each.name.startswith(_ENVIRONMENT)]
        empty = self._codegen._create_empty_module(self.name)
        self._final_module = binding.parse_assembly("\n".join(map(str, [empty, *places])))
        super()._finalize_final_module()


class _CalleeCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        # A function that calls itself may do so by its address. Two may not call each other.
        if function.__name__ not in function.__code__.co_names:
            library = _CalleeLibrary(self.state.targetctx.codegen(), function.__qualname__)
            library.enable_object_caching()
            self.state.library = library
        return super().compile_extra(function)


AS_CALLEE = {
    "pipeline_class": _CalleeCompiler,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
"""Numba's options for a function that Python never calls."""


class Compiled(CPUDispatcher):  # type: ignore[misc]
    """A function that Python may call. Compiled code that names it gets its `callee` instead."""

    def __init__(self, function: Any, locals: Any, options: dict[str, Any]) -> None:
        super().__init__(function, locals, options | {"nopython": True, "no_cfunc_wrapper": True})
        self.callee = numba.jit(function, locals=locals, **self.targetoptions | AS_CALLEE)

    @property
    def _numba_type_(self) -> Any:
        return self.callee._numba_type_


if numba.config.DISABLE_JIT:
    raise SimfarkleError(
        "NUMBA_DISABLE_JIT is set, but simfarkle's solvers and games only run compiled. Unset it."
    )


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile a serial function that frees the GIL. Options are those of `numba.njit`."""
    if function is None:
        return functools.partial(kernel, **options)
    _register_parts()
    compiled = Compiled(function, options.pop("locals", {}), _OPTIONS | options)
    # With no writable folder, Numba raises; the kernel then compiles in each process.
    with contextlib.suppress(RuntimeError, OSError):
        for form in (compiled, compiled.callee):
            form._cache = _GuardedCache(form)
    return compiled


def _register_parts() -> None:
    while parts.unregistered:
        function, inlined = parts.unregistered.pop()
        options = {"error_model": "numpy", "forceinline": inlined, "_nrt": False}
        register_jitable(**options, **AS_CALLEE)(function)


def inline(function: F) -> F:
    """Compile a small helper that is always merged into the kernels that call it."""
    return cast(F, Compiled(function, {}, _OPTIONS | {"forceinline": True}))


class _GuardedCache(FunctionCache):  # type: ignore[misc]
    """Each compiled form is one file, named by a fingerprint of all that went into it.

    Numba's own cache watches only the kernel's source file, and keeps an index that a failed write
    leaves pointing at older code.
    """

    def __init__(self, compiled: Any) -> None:
        super().__init__(compiled.py_func)
        self._compiled = compiled
        self._prefix = self._impl.filename_base.rpartition("-")[0]  # less the line number
        self._files: dict[Any, Path] = {}

    def load_overload(self, signature: Any, context: Any) -> Any:
        _register_parts()
        with _no_collections():
            context.refresh()
        machine = (context.codegen().magic_tuple(), numba.config.BOUNDSCHECK)
        name = f"{self._prefix}-{fingerprint(self._compiled, signature, machine)}.nbc"
        file = self._files[signature] = Path(self.cache_path, name)
        try:
            return self._impl.rebuild(context, pickle.loads(file.read_bytes()))
        except Exception:  # a damaged pickle can raise anything
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not self._impl.check_cachable(result):
            return
        file = self._files[signature]
        with contextlib.suppress(OSError, SimfarkleError):
            self._impl.locator.ensure_cache_path()
            with replacing(file) as scratch:
                scratch.write_bytes(dumps(self._impl.reduce(result)))
            forms = sorted(file.parent.glob(f"{self._prefix}-*.nb[ci]"), key=os.path.getmtime)
            for old in forms[:-_FORMS_KEPT]:
                old.unlink()


@contextlib.contextmanager
def _no_collections() -> Iterator[None]:
    """Numba makes so many lasting objects that a tenth of its time would go to sifting them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _WhileCompiling(event.Listener):  # type: ignore[misc]
    """Shows why a first run is slow. Numba's lock lets one thread compile at a time."""

    def __init__(self) -> None:
        self._outermost: Any = None
        self._held = contextlib.ExitStack()

    def on_start(self, compiling: Any) -> None:
        dispatcher = compiling.data["dispatcher"]
        package = str(dispatcher.py_func.__module__).partition(".")[0]
        if self._outermost is None and (isinstance(dispatcher, Compiled) or package == "simfarkle"):
            self._outermost = compiling.data
            self._held.enter_context(_no_collections())
            self._held.enter_context(waiting("Compiling for this machine"))

    def on_end(self, compiling: Any) -> None:
        if compiling.data is self._outermost:
            self._outermost = None
            self._held.close()


event.register("numba:compile", _WhileCompiling())
