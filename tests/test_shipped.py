"""The tables that come with the package are what its own code makes, and are never stale."""

import functools

import numpy as np
import pytest

from scripts import make_shipped
from simfarkle import trash
from simfarkle.core.run import cache, jobs
from simfarkle.farkle.policies import card_plan
from simfarkle.yahtzee.policies.card_fitting import card_plan as yahtzee_card

REMAKE = "run `python -m scripts.make_shipped`"


@pytest.fixture
def nothing_is_made(monkeypatch):
    def save(slot, arrays):
        assert slot.path.name.rpartition("-")[0] not in make_shipped.KINDS, REMAKE
        return saving(slot, arrays)

    saving = cache.Slot.save
    monkeypatch.setattr(cache.Slot, "save", save)
    monkeypatch.setattr(card_plan, "STATES", 2000)


def test_every_preset_finds_its_tables(nothing_is_made):
    for recipe in make_shipped.presets():
        recipe()


@pytest.mark.slow
def test_the_default_site_finds_its_studies(nothing_is_made):
    for recipe in make_shipped.studies():
        recipe()


def test_a_run_is_served_only_for_the_same_question(monkeypatch):
    def is_served(**changes):
        asked = {"policies": ["take", "draw"], "games": 100_000, "seed": 1} | changes
        return trash.tournament(**asked).seconds == 0

    assert is_served()
    assert not is_served(seed=2)
    assert not is_served(games=99_999)
    assert not is_served(rules=trash.Rules(goal=9))
    monkeypatch.setitem(jobs.STREAM_VERSIONS, "trash", 99)
    assert not is_served()


def test_a_table_of_another_version_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "SHIPPED", tmp_path)
    old, new = (cache.Slot("test", {"version": version}) for version in (1, 2))
    old.save({"made": np.array(1)})
    old.path.rename(tmp_path / new.path.name)
    assert cache.cached("test", {"version": 2}, "", lambda: {"made": np.array(2)})["made"] == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "recipe",
    [
        functools.partial(make_shipped.farkle_tables, "greed", 4),
        functools.partial(make_shipped.yahtzee_cards, "generala"),
        functools.partial(make_shipped.golf_tables, "four-card"),
        functools.partial(make_shipped.site_studies, trash.Rules),
    ],
    ids=["farkle", "yahtzee", "golf", "site"],
)
def test_some_are_made_again_and_are_the_same(recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(card_plan, "STATES", 2000)
    for function in (card_plan.card_plan, yahtzee_card):
        function.cache_clear()
    with make_shipped.made_afresh(tmp_path):
        recipe()
        made = [entry.path for entry in cache.entries() if entry.kind in make_shipped.KINDS]
    assert made
    for path in made:
        with np.load(path) as ours, np.load(cache.SHIPPED / path.name) as shipped:
            for name in ours.files[:-1]:
                assert ours[name] == pytest.approx(shipped[name], abs=1e-6, nan_ok=True), REMAKE
