"""Windows' refusal to replace or remove a file that is mapped, on any system."""

import mmap
import os
import time
import weakref
from pathlib import Path


def lock_mapped_files(monkeypatch):
    maps = weakref.WeakKeyDictionary()

    class Watched(mmap.mmap):
        def __init__(self, descriptor, *_, **__):
            maps[self] = os.fstat(descriptor)

    def refusing(change, place):
        def checked(*paths, **options):
            path = paths[place]
            held = [status for each, status in maps.items() if not each.closed]
            if os.path.exists(path) and any(os.path.samestat(os.stat(path), s) for s in held):
                raise PermissionError(13, "Access is denied", os.fspath(path))
            return change(*paths, **options)

        return checked

    monkeypatch.setattr(mmap, "mmap", Watched)
    monkeypatch.setattr(os, "replace", refusing(os.replace, 1))
    monkeypatch.setattr(Path, "unlink", refusing(Path.unlink, 0))
    monkeypatch.setattr(time, "sleep", lambda _: None)
