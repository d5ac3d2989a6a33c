"""Yahtzee's short card"""

import os
import tempfile
from collections.abc import Iterator
from unittest import mock

from benchmarks.measure import at_least, at_most, run_command
from simfarkle import yahtzee

_HOUSE = "yahtzee card --short --set full_house=30"


def figures() -> Iterator[str]:
    for preset in yahtzee.Rules.PRESETS:
        card = yahtzee.card(preset, short=True)
        name = f"{preset}, {card.mean:.2f} of {card.best_mean:.2f}"
        yield at_least(name, 100 * card.mean / card.best_mean, "%", 96)
        size = min(card._layout("pdf", paper).size for paper in ("a4", "letter"))
        yield at_least(f"{preset}, type", size, "points", 11)
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, SIMFARKLE_CACHE=empty):
        yield at_most("house rules, once", run_command(_HOUSE)[0], "s", 30)
        yield at_most("house rules, again", run_command(_HOUSE)[0], "s", 3)
