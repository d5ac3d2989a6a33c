"""Files that a release wrote. They are never edited, and must always open whole."""

import json
import shutil
import tomllib
import warnings
from pathlib import Path

import pytest

import simfarkle
from simfarkle import farkle, yahtzee
from simfarkle.publish.folder import write_site

RELEASED = Path(__file__).with_name("released")
HALF_DONE = {
    "farkle-turns": "farkle compare bank:300 random --set opening=750 --turns 2000",
    "farkle-games": "farkle tournament bank:300 max-points random --games 2000",
    "yahtzee-games": "yahtzee tournament random random --set boxes=upper --games 2000",
    "yatzy-games": "yahtzee compare random optimal --rules yatzy --set boxes=3ofk,4ofk,small,pair "
    "--games 2000",
    "trash-matches": "trash tournament take draw --games 2000",
    "golf-holes": "golf compare expected threshold:4 random --deals 2000",
    "golf-matches": "golf tournament expected threshold:4 random --games 400",
    "trash-hands": "trash simulate --hands 400",
    "farkle-sweep": "farkle sweep opening 0,500 --set target=1000 --games 400",
    "farkle-search": "farkle search --family threshold --set target=1000 --games 400",
    "farkle-round-robin": "farkle tournament bank:300 bank:500 random --round-robin "
    "--set target=1000 --games 400",
    "farkle-rollouts": "farkle advise 115234 --scores 0,600,0 --set target=1000 --rollouts 400",
    "farkle-loadout-turns": "farkle compare bank:300,name=Cautious max-points "
    "--loadout '2 odd, J1:1:1:1:1:2' --turns 400",
    "farkle-loadout-games": "farkle tournament bank:300 max-points --rules kingdom-come "
    "--set target=1000 --loadout '2 odd' --loadout fair --games 400",
    "farkle-loadout-rollouts": "farkle advise 152346 --rules kingdom-come --set target=1000 "
    "--loadout '2 odd' --scores 0,600 --against bank:300 --rollouts 400",
    "farkle-shuffled": "farkle tournament bank:300 max-points random --shuffle --set target=1000 "
    "--games 400",
    "farkle-from-scores": "farkle tournament bank:300 random --rules farkle-further.toml "
    "--scores 500,1200 --seat 2 --games 400",
    "farkle-rivals": "farkle press --dice 3 --turn-total 600 --scores 500,700,600 "
    "--set target=1500 --against bank:300 --against random --rollouts 400",
    "farkle-rule-sets": "farkle sweep rules miami,farkle-further.toml --set target=1000 "
    "--games 400",
    "yahtzee-sweep": "yahtzee sweep rolls 2,4 --set boxes=upper --policy optimal --games 400",
    "trash-sweep": "trash sweep goal 8,9 --rules trash-further.toml --games 400",
    "golf-sweep": "golf sweep players 2,3 --rules golf-further.toml --set holes=2 "
    "--policy threshold:4 --against random --games 400",
}
IN_TODAYS_STREAMS = {
    "farkle-rounds": "farkle tournament bank:300 max-points random --rules farkle-invented.toml",
    "farkle-target": "farkle tournament bank:300 max-points --set target=1000",
    "farkle-pattern-sweep": "farkle sweep extra.AABB 100,300 --rules farkle-invented.toml "
    "--policy max-points --against bank:300",
    "yahtzee-own-boxes": "yahtzee compare optimal greedy --rules yahtzee-invented.toml",
    "golf-knocks": "golf tournament expected threshold:4 random --rules golf-invented.toml",
    "trash-three": "trash tournament take take,name=Twin draw --rules trash-invented.toml",
}
OLDER = [name for name in HALF_DONE if name.startswith("farkle")]
HALF_DONE |= {name: f"{command} --games 400" for name, command in IN_TODAYS_STREAMS.items()}
THEN = {
    "golf-matches": "--no-shuffle",
    "golf-sweep": "--no-shuffle",
}
"""The defaults with which they were begun, and which they keep."""


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.toml")), ids=lambda path: path.stem)
def test_rule_files(path):
    game = getattr(simfarkle, path.stem.partition("-")[0])
    written, rules = tomllib.loads(path.read_text("utf-8")), game.Rules.load(path)
    assert written.items() <= {**rules.to_dict(), "extends": rules.extends}.items()


def test_a_threshold_table():
    table = farkle.Table(RELEASED / "thresholds.csv")
    assert farkle.evaluate(table).mean == pytest.approx(582.317214, abs=1e-6)
    assert [table.press(farkle.Turn(total, 3)) for total in (650, 700)] == [False, True]


@pytest.mark.parametrize(
    ("game", "kind", "scores"),
    [
        (farkle, "written", {"North": 2000, "South": 1000, "Süd: #2": 1100}),
        (farkle, "invented", {"North": 3500, "South": 1600}),
        (yahtzee, "written", {"North": 12, "South": 7}),
        (yahtzee, "invented", {"North": 96, "South": 142}),
    ],
)
def test_a_record_that_replay_wrote(game, kind, scores):
    result = game.review(RELEASED / f"{game.Rules.GAME}-{kind}-record.txt", by="points")
    assert {each.player: each.score for each in result.players} == scores


def test_own_boxes_survive_an_editor_that_writes_no_break_spaces(tmp_path):
    original = RELEASED / "yahtzee-invented-record.txt"
    (tmp_path / "game.txt").write_text(original.read_text("utf-8").replace(" ", "\xa0"), "utf-8")
    assert yahtzee.review(tmp_path / "game.txt").rows == yahtzee.review(original).rows


def test_a_site_still_knows_its_own_files(tmp_path):
    site = shutil.copytree(RELEASED / "site", tmp_path / "site")
    write_site(site, {"farkle-odds.csv": b"newer"})
    assert {path.name: path.read_bytes() for path in site.glob("*.csv")} == {
        "farkle-odds.csv": b"newer"
    }


def trials_done():
    return {
        key: job["done"] for key, job in json.loads(Path("run.json").read_text())["jobs"].items()
    }


def restore(name):
    shutil.copyfile(RELEASED / f"{name}.json", "run.json")
    for rules in RELEASED.glob("*.toml"):
        shutil.copy(rules, ".")
    return trials_done().popitem()


@pytest.mark.parametrize("name", OLDER)
def test_a_checkpoint_of_an_older_stream_reports_its_results_so_far(cli, name):
    _, done = restore(name)
    with pytest.warns(UserWarning, match="other random streams") as warned:
        assert cli.json(f"{HALF_DONE[name]} --checkpoint run.json")["rows"]
    assert any(f"its {done:,} " in str(each.message) for each in warned)
    assert Path("run.json").read_bytes() == (RELEASED / f"{name}.json").read_bytes()


@pytest.mark.parametrize("name", [name for name in HALF_DONE if name not in OLDER])
def test_a_checkpoint_goes_on_to_the_result_of_an_unbroken_run(cli, name):
    last, done = restore(name)
    resumed = cli.json(f"{HALF_DONE[name]} --checkpoint run.json")
    assert 16 < done < trials_done()[last], "the job was started anew, under another key"
    assert resumed["rows"] == cli.json(f"{HALF_DONE[name]} {THEN.get(name, '')} --seed 1")["rows"]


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
