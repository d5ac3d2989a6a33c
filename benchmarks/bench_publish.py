"""Publishing the site"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from benchmarks.measure import at_most, run_command


def figures() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        caches = {name: f"{folder}/{name}" for name in ("SIMFARKLE_CACHE", "NUMBA_CACHE_DIR")}
        with mock.patch.dict(os.environ, caches):
            seconds, megabytes = run_command(f"publish {folder}/site")
            yield at_most("publish from an empty cache, compiling included", seconds, "s", 180)
            sizes = [path.stat().st_size for path in Path(folder, "site").glob("[!.]*")]
            yield f"its memory: {megabytes:.0f} MB"
            yield f"the site: {len(sizes)} files of {sum(sizes) / 2**20:.1f} MB"
            yield f"publish again: {run_command(f'publish {folder}/site')[0]:.0f} s"
