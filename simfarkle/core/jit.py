"""Compiling kernels, with a disk cache that cannot serve stale code."""

import contextlib
import functools
import hashlib
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba
from numba.core import event
from numba.core.caching import FunctionCache

from simfarkle.core.progress import notice

F = TypeVar("F", bound=Callable[..., Any])

_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile a serial function that frees the GIL. Options go to `numba.njit`."""
    if function is None:
        return functools.partial(kernel, **options)
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    # With no writable folder, Numba raises; the kernel then compiles in each process.
    with contextlib.suppress(RuntimeError, OSError):
        compiled._cache = _GuardedCache(function)
    return compiled


def inline(function: F) -> F:
    """Compile a small helper that is always merged into the kernels that call it."""
    return cast(F, numba.njit(nogil=True, error_model="numpy", forceinline=True)(function))


class _GuardedCache(FunctionCache):  # type: ignore[misc]
    """Numba watches a kernel's own file alone; this also watches every file that it imports."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = (_fingerprint(function.__module__), numba.config.BOUNDSCHECK)
        self._cache_file._source_stamp = stamp

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)


@functools.cache
def _fingerprint(module: str) -> str:
    """A digest of a module and of all that it imports, at top level, from its own package."""
    package = module.partition(".")[0]
    root = Path(str(sys.modules[package].__file__)).parent.parent
    sources: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in sources and name.partition(".")[0] == package:
            sources[name], imported = _read_module(root, name)
            waiting += imported
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()


@functools.cache
def _read_module(root: Path, name: str) -> tuple[str, list[str]]:
    path = root.joinpath(*name.split(".")).with_suffix(".py")
    if not path.is_file():
        return "", []
    source = path.read_text("utf-8")
    imported = []
    for parent, names in _IMPORT.findall(source):
        imported.append(parent)
        if root.joinpath(*parent.split(".")).is_dir():
            imported += [f"{parent}.{child}" for child in re.findall(r"\w+", names)]
    return hashlib.sha256(source.encode()).hexdigest(), imported


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says once why a first run is slow."""

    said = False

    def on_start(self, compiling: Any) -> None:
        cache = getattr(compiling.data["dispatcher"], "_cache", None)
        if not self.said and isinstance(cache, _GuardedCache):
            self.said = True
            notice("Compiling for this machine; later runs start at once.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
