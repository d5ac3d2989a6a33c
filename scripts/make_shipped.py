"""Remakes `simfarkle/shipped`: the cached tables that are small, and slow to make for the presets.

Run it when a card, a policy, a stream or the estimate changes. `tests/test_shipped.py` says when.
"""

import contextlib
import functools
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.core.inputs import limits
from simfarkle.core.run import cache, runner
from simfarkle.farkle.cheatsheet.cost import card_cost
from simfarkle.farkle.policies.card_plan import card_plan
from simfarkle.farkle.value.estimate.values import estimate
from simfarkle.golf.policies.card_fitting import card_numbers
from simfarkle.golf.ranking import sample_holes
from simfarkle.publish import pages
from simfarkle.yahtzee.engine.exact import outcome_of
from simfarkle.yahtzee.policies.card_fitting import CardPlayer

KINDS = {
    *("farkle-card", "farkle-card-cost", "farkle-catching", "farkle-estimate"),
    *("yahtzee-card", "yahtzee-outcome"),
    *("golf-card", "golf-holes", "run"),
}

Recipe = Callable[[], object]


def farkle_tables(preset: str, players: int) -> None:
    rules = farkle.Rules.load(preset)
    card_plan(rules, players)
    card_cost(rules, players)
    if players > 2:
        assert estimate(rules, players).accuracy


def yahtzee_cards(preset: str) -> None:
    for short in (True, False):
        outcome_of(CardPlayer(yahtzee.Rules.load(preset), short))


def golf_tables(preset: str) -> None:
    card_numbers(golf.Rules.load(preset))
    sample_holes(golf.Rules.load(preset))


def site_studies(game: Any) -> None:
    """The simulations of the game's default page."""

    def keeping(job: Any, pool: Any, shared: Any) -> Any:
        reached, arguments = play(job, pool, shared), {**job.arguments, job.unit: job.trials}
        runner.run_slot(arguments, shared.seed).save(reached.tally)
        return reached

    play, page = runner._play, getattr(pages, f"{game.GAME}_page")(game(), "a4")
    with mock.patch.object(runner, "_play", keeping):
        for part in filter(None, [*page.charts, page.card]):
            part._work_out()


def presets() -> Iterator[Recipe]:
    """The default Farkle for every table, and the others for two and four."""
    usual, *others = farkle.Rules.PRESETS
    yield from (functools.partial(yahtzee_cards, name) for name in yahtzee.Rules.PRESETS[::-1])
    yield from (functools.partial(farkle_tables, name, n) for n in (2, 4) for name in others)
    for players in range(2, limits.DICE_PLAYERS + 1):
        yield functools.partial(farkle_tables, usual, players)
    yield from (functools.partial(golf_tables, name) for name in golf.Rules.PRESETS)


def studies() -> list[Recipe]:
    return [functools.partial(site_studies, game.Rules) for game in (farkle, yahtzee, trash, golf)]


@contextlib.contextmanager
def made_afresh(folder: Path) -> Iterator[None]:
    """With this folder for a cache, and nothing shipped."""
    with (
        mock.patch.dict(os.environ, SIMFARKLE_CACHE=str(folder)),
        mock.patch.object(cache, "SHIPPED", folder / "nothing"),
    ):
        yield


def _make(folder: Path, recipe: Recipe) -> None:
    with made_afresh(folder):
        recipe()


def main() -> None:
    with tempfile.TemporaryDirectory() as name, made_afresh(folder := Path(name)):
        with ProcessPoolExecutor() as pool:
            list(pool.map(functools.partial(_make, folder), [*presets(), *studies()]))
        made = [entry.path for entry in cache.entries() if entry.kind in KINDS]
        shipped = Path(cache.__file__).parents[2] / "shipped"
        shutil.rmtree(shipped, ignore_errors=True)
        shipped.mkdir()
        for path in made:
            with np.load(path) as arrays, open(shipped / path.name, "wb") as file:
                np.savez_compressed(file, **arrays)


if __name__ == "__main__":
    main()
