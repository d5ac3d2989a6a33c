"""Compiling a function for other compiled code to call.

Numba gives every function wrappers for Python and C, and makes machine code of it. A compiled
caller uses none of that: it takes the LLVM code, and makes machine code of it again. So here a
callee stops at its LLVM code, which takes a third off the time to compile.
"""

from typing import Any

import numba
from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

_ENVIRONMENT = "_ZN08NumbaEnv"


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
