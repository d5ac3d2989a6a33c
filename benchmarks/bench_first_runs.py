"""First runs, each alone with nothing compiled or solved"""

import os
import tempfile
from collections.abc import Iterator
from unittest import mock

from benchmarks.measure import at_most, run_command

_HOUSE = "--set opening=550 --set three_pairs=750"
_FOUR_SCORES = "farkle advise 115234 --scores 600,1500,0,2000"
SECONDS = {
    "farkle tournament bank:300 max-points": 7,
    "farkle advise 115234 --scores 600,1500": 7,
    _FOUR_SCORES: 5,
    f"{_FOUR_SCORES} {_HOUSE}": 12,
    "farkle card --players 4": 5,
    f"farkle card --players 4 {_HOUSE}": 20,
    "golf advise 7x2xKx --opponent 99xxxx --opponent Ax4xx5 --discard 4": 6,
}


def figures() -> Iterator[str]:
    for line, target in SECONDS.items():
        with (
            tempfile.TemporaryDirectory() as empty,
            mock.patch.dict(os.environ, SIMFARKLE_CACHE=empty, NUMBA_CACHE_DIR=empty),
        ):
            yield at_most(line, run_command(line)[0], "s", target)
