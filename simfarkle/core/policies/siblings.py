"""The modules beside a policy file, which that file alone can import."""

import contextlib
import importlib
import os
import pkgutil
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from simfarkle.core.policies.base import is_library

_SWAPPING = threading.RLock()


class Siblings:
    """They are in `sys.modules` only while the file imports. So another folder's file gets its
    own, and a cluster is sent their code and not a name that workers cannot import."""

    def __init__(self, folder: str) -> None:
        self._folder, self._modules = folder, dict[str, ModuleType]()
        self._names = {each.name for each in pkgutil.iter_modules([folder])} - {"__main__"}
        self._open = False
        importlib.invalidate_caches()

    def import_(self, name: str, *more: Any, **keywords: Any) -> ModuleType:
        """The file's `__import__`, for a method may import as it plays."""
        beside = name.partition(".")[0] in self._names
        with self.importable() if beside else contextlib.nullcontext():
            return __import__(name, *more, **keywords)

    @contextlib.contextmanager
    def importable(self) -> Iterator[None]:
        with _SWAPPING:
            if self._open:
                yield
                return
            loaded = {name for name in self._names & sys.modules.keys() if not is_library(name)}
            hidden = _take_out({n for n in loaded if n in self._modules or not self._holds(n)})
            before, self._open = set(sys.modules), True
            sys.modules.update(self._modules)
            sys.path.insert(0, self._folder)
            try:
                yield
            finally:
                new = sys.modules.keys() - before
                self._modules = _take_out({n for n in new if "." not in n and self._holds(n)})
                sys.path.remove(self._folder)
                sys.modules.update(hidden)
                self._open = False
                for name in self._modules.keys() & hidden.keys():
                    # A cluster would be sent the name, which is another module's.
                    self._modules[name].__name__ = f"{name} in {self._folder}"

    def files(self) -> list[Path]:
        files = (getattr(module, "__file__", None) for module in self._modules.values())
        return [Path(file) for file in files if file]

    def _holds(self, name: str) -> bool:
        """Whether the loaded module or package of this name is from the folder."""
        spec = getattr(sys.modules[name], "__spec__", None)
        places = spec and (spec.submodule_search_locations or [spec.origin or ""])
        return any(
            os.path.realpath(os.path.dirname(each)) == self._folder for each in places or () if each
        )


def _take_out(packages: set[str]) -> dict[str, ModuleType]:
    names = [name for name in list(sys.modules) if name.partition(".")[0] in packages]
    return {name: sys.modules.pop(name) for name in names}
