"""Files that the first release wrote. They are never edited, and must always open whole."""

import json
import shutil
import tomllib
import warnings
from pathlib import Path

import pytest

from simfarkle import farkle, golf, trash, yahtzee

RELEASED = Path(__file__).with_name("released")
HALF_DONE = {
    "farkle-turns": "farkle compare bank:300 random --set opening=750 --turns 2000",
    "farkle-games": "farkle tournament bank:300 max-points random --games 2000",
    "yahtzee-games": "yahtzee tournament random random --set boxes=upper --games 2000",
    "yatzy-games": "yahtzee compare random optimal --rules yatzy --set boxes=3ofk,4ofk,small,pair "
    "--games 2000",
    "trash-matches": "trash tournament take draw --games 2000",
    "golf-holes": "golf compare expected threshold:4 random --deals 2000",
}


@pytest.mark.parametrize("game", [farkle, yahtzee, trash, golf])
def test_rule_files(game):
    path = RELEASED / f"{game.Rules.GAME}.toml"
    written, rules = tomllib.loads(path.read_text("utf-8")), game.Rules.load(path)
    assert written.items() <= {**rules.to_dict(), "extends": rules.extends}.items()


def test_a_threshold_table():
    table = farkle.Table(RELEASED / "thresholds.csv")
    assert farkle.evaluate(table).mean == pytest.approx(582.317214, abs=1e-6)
    assert [table.press(farkle.Turn(total, 3)) for total in (650, 700)] == [False, True]


@pytest.mark.parametrize("name", HALF_DONE)
def test_a_checkpoint_goes_on_to_the_result_of_an_unbroken_run(cli, name):
    shutil.copyfile(RELEASED / f"{name}.json", "run.json")
    (job,) = json.loads(Path("run.json").read_text())["jobs"].values()
    assert 16 < job["done"] < 2000
    resumed = cli.json(f"{HALF_DONE[name]} --checkpoint run.json")
    assert resumed["rows"] == cli.json(f"{HALF_DONE[name]} --seed 1")["rows"]


def test_a_checkpoint_of_a_policy_that_has_since_changed_reports_its_results_so_far(tmp_path):
    path = shutil.copyfile(RELEASED / "yahtzee-card.json", tmp_path / "run.json")
    rules = yahtzee.Rules(boxes="ones,twos,fours,4ofk,large,yahtzee,chance", upper_threshold=21)
    with pytest.warns(UserWarning, match="version of the policy card.*1,000 games so far"):
        result = yahtzee.compare(["card", "random"], rules, games=2000, checkpoint=path)
    assert (result.games, [row.mean for row in result.rows]) == (1000, [103.77, 24.867])
    assert path.read_bytes() == (RELEASED / "yahtzee-card.json").read_bytes()

    run = {"games": 100, "checkpoint": tmp_path / "new.json"}
    first = yahtzee.compare("card", rules, **run)
    with warnings.catch_warnings(action="error"):
        assert yahtzee.compare("card", rules, **run).rows == first.rows
