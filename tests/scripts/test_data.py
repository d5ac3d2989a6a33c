import io
import shlex

import pandas as pd
import pytest

from scripts import make_data
from simfarkle import farkle

DATA = make_data.ROOT / "data"
SLOW = ("farkle-thresholds-by-lead", "golf-discard", "golf-going-out")


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.slow if name in SLOW else [])
        for name in make_data.TABLES
    ],
)
def test_table_is_not_stale(name):
    stored = pd.read_csv(make_data.TABLE_FOLDER / f"{name}.csv")
    fresh = pd.read_csv(io.StringIO(make_data.table_text(name)))
    pd.testing.assert_frame_equal(
        stored, fresh, rtol=0, atol=2 * 10**-make_data.DECIMALS, obj=f"{name} (run `make data`)"
    )


def test_every_table_is_made_by_the_script_and_described():
    stored = {path.stem for path in make_data.TABLE_FOLDER.iterdir()}
    assert stored == set(make_data.TABLES)
    assert all(f"`{name}.csv`" in (DATA / "README.md").read_text("utf-8") for name in stored)
    assert all((make_data.IMAGE_FOLDER / f"{name}.png").is_file() for name in make_data.IMAGES)


@pytest.mark.parametrize("path", sorted(DATA.glob("rules/*")), ids=lambda path: path.name)
def test_example_rules_load_and_change_something(path, cli):
    game = path.name.partition("-")[0]
    rules = cli.json(f"{game} rules --rules {shlex.quote(str(path))}")["rules"]
    assert rules | {"name": ""} != cli.json(f"{game} rules")["rules"] | {"name": ""}


def test_threshold_tables_are_policies():
    best = farkle.evaluate(farkle.Table(DATA / "tables" / "farkle-thresholds.csv")).mean
    rounded = farkle.evaluate(farkle.Table(DATA / "policies" / "farkle-round-numbers.csv")).mean
    assert best == pytest.approx(582.317214, abs=1e-6)
    assert best - 5 < rounded < best


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(DATA.glob("policies/*.py")), ids=lambda path: path.name)
def test_example_policies_run(path, cli, monkeypatch):
    monkeypatch.chdir(make_data.ROOT)
    line = path.read_text("utf-8").splitlines()[0].strip('"').removeprefix("Try: simfarkle ")
    name = line.split()[2].partition(":")[2]
    rows = cli.json(f"{line} --games 200 --seed 1")["rows"]
    assert name in rows[0]["policy"]


@pytest.mark.parametrize("path", sorted(DATA.glob("records/*")), ids=lambda path: path.name)
def test_example_records_are_reviewed(path, cli):
    result = cli.json(f"{path.name.partition('-')[0]} review {shlex.quote(str(path))} --by points")
    assert result["players"][0]["loss"] > 0
