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
            yield at_most("publish from an empty cache, compiling included", seconds, "s", 45)
            sizes = [path.stat().st_size for path in Path(folder, "site").glob("[!.]*")]
            yield at_most("the memory of its largest process", megabytes, "MB", 600)
            yield f"the site: {len(sizes)} files of {sum(sizes) / 2**20:.1f} MB"
            again = f"publish {folder}/site"
            yield at_most("publish again, unchanged", run_command(again, 3)[0], "s", 5)
            seconds, _ = run_command(f"{again} --trash-rules classic")
            yield f"publish again, with other rules for Trash: {seconds:.0f} s"
            seconds, _ = run_command(f"{again} --farkle-rules playmonster --players 4")
            yield at_most("again, with another Farkle preset and four players", seconds, "s", 30)
            Path(folder, "ours.toml").write_text("opening = 750\nthree_pairs = 750\n")
            seconds, _ = run_command(f"{again} --farkle-rules {folder}/ours.toml --players 4")
            yield at_most("the same with house rules", seconds, "s", 30)
