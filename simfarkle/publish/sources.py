"""Digests of all that a page is made from, so that one made before is never stale."""

import contextlib
import functools
import hashlib
import importlib.metadata
import json
import locale
import os
import sys
import zlib
from pathlib import Path
from types import FunctionType
from typing import Any

import cloudpickle

from simfarkle.core.report.lettering import list_new_fonts
from simfarkle.core.rules import GameRules

_LIBRARIES = (
    *("numpy", "numba", "llvmlite", "pydantic", "jinja2", "markupsafe"),
    *("matplotlib", "contourpy", "fonttools", "kiwisolver", "pillow"),
)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=_plain).encode()).hexdigest()


def _plain(value: Any) -> object:
    """A function goes by its name, since the package's digest covers its code."""
    if isinstance(value, GameRules):
        return [repr(type(value)), dict(value), sorted(value.model_fields_set)]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, FunctionType):
        if "<locals>" in value.__qualname__:
            raise TypeError(f"{value.__qualname__} may hide an option. Use functools.partial.")
        return [value.__module__, value.__qualname__]
    return [repr(type(value)), vars(value)]


class Package:
    """The code, the presets, the templates and every other file, as they were when imported."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.digest = self._read()

    def has_changed(self) -> bool:
        """If so, this process may be running a mixture of old code and new."""
        return self._read() != self.digest

    def _read(self) -> str:
        digests = {}
        for folder, inner, names in os.walk(self._folder):
            inner[:] = set(inner) - {"__pycache__"}
            for path in (Path(folder, name) for name in names):
                with contextlib.suppress(OSError):  # such as an editor's lock: a broken link
                    content = hashlib.sha256(path.read_bytes()).hexdigest()
                    digests[path.relative_to(self._folder).as_posix()] = content
        return _digest(sorted(digests.items()))


package = Package(Path(__file__).parents[1])


def style_settings() -> dict[Any, Any]:
    """The user's, less those that only say how to show a figure on a screen."""
    from matplotlib import rcParams

    on_screen = ("backend", "backend_fallback", "interactive")
    return {key: rcParams[key] for key in rcParams if key not in on_screen}


def _style() -> object:
    from matplotlib import colormaps

    settings = style_settings()
    settings["axes.prop_cycle"] = sorted(settings["axes.prop_cycle"].by_key().items())
    colours = colormaps.get(str(settings["image.cmap"]))  # the user may have registered it
    shades = colours(range(colours.N)).tolist() if colours else None
    described = json.dumps(settings, default=lambda value: cloudpickle.dumps(value).hex())
    return described, shades, locale.localeconv()


def _fonts() -> object:
    from matplotlib.font_manager import fontManager

    def stamp(file: str) -> object:
        with contextlib.suppress(OSError):
            status = os.stat(file)
            return file, status.st_size, status.st_mtime_ns
        return file

    list_new_fonts()  # now, or the first rare letter would change both the list and the charts
    return [stamp(file) for file in sorted({font.fname for font in fontManager.ttflist})]


def _versions() -> object:
    from matplotlib import __version__, ft2font

    # As loaded too, since matplotlib may have been upgraded under a notebook.
    versions = [sys.version, zlib.ZLIB_RUNTIME_VERSION, __version__, ft2font.__freetype_version__]
    for name in _LIBRARIES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            versions.append(f"{name} {importlib.metadata.version(name)}")
    return versions


def sources_of(*orders: object) -> list[dict[str, str]]:
    """A cache key for each order: any objects that hold rules and options, and no results yet."""
    shared = {"package": package.digest, "tools": _digest([_versions(), _style(), _fonts()])}
    return [{"order": _digest(order), **shared} for order in orders]
