import itertools

import numpy as np
import pytest

from simfarkle import SimfarkleError, farkle
from simfarkle.farkle.scoring import holds_single, keeps_of
from tests.farkle import plain
from tests.farkle.house_rules import random_rules, with_further_keys

ROLLS = [r for n in range(1, 7) for r in itertools.combinations_with_replacement(range(1, 7), n)]


@pytest.mark.parametrize("source", [*farkle.Rules.PRESETS, *range(9)])
def test_every_roll_agrees_with_the_plain_scorer(source):
    rules = random_rules(source) if isinstance(source, int) else farkle.Rules.load(source)
    if source in range(5, 9):
        rules = with_further_keys(rules, source, dice=[3, 4, 5, 7][source - 5])
    sizes = range(1, rules.dice + 1)
    for roll in (r for n in sizes for r in itertools.combinations_with_replacement(range(1, 7), n)):
        expected, result = plain.keeps(rules, roll), farkle.score(roll, rules)
        for keep in keeps_of(rules, roll):
            assert holds_single(rules, keep) == plain.has_single(rules, keep.dice, len(roll))
        assert {tuple(row.keep): row.points for row in result.rows} == expected
        assert all(row.dice_left == len(roll) - len(row.keep) for row in result.rows)
        assert result.points == max(expected.values(), default=0)


@pytest.mark.parametrize(
    ("rules", "dice", "points"),
    [
        ("miami", "222233", 400),
        ("miami", "111155", 2100),
        ("miami", "111555", 1500),
        ("miami", "666666", 4800),
        ("miami", "223366", 1500),
        ("miami", "223346", 0),
        ("ten-thousand", "444", 400),
        ("ten-thousand", "111", 300),
        ("zilch", "223346", 500),
        ("kingdom-come", "123455", 550),
        ("busche-neller", "222222", 400),
    ],
)
def test_known_scores(rules, dice, points):
    assert farkle.score(dice, rules).points == points


@pytest.mark.parametrize(
    "text",
    [
        'four_of_a_kind = "+1000"\nfull_house = "+ 250"',
        "four_of_a_kind = +1000 # +5\nfull_house=+250\nname = 'a, +1'",
        "Four of a kind = +1,000\nfull_house = +250.0",
    ],
)
def test_a_plus_adds_to_the_triple(tmp_path, text):
    (path := tmp_path / "ours.toml").write_text(text)
    rules = farkle.Rules.load(path)
    assert (rules.four_of_a_kind, rules.full_house) == ("+1000", "+250")
    rolls = {"2222": 1200, "1111": 2000, "66622": 850, "22266": 450, "11155": 1250}
    assert {roll: farkle.score(roll, rules).points for roll in rolls} == rolls
    assert "Its three of a kind, plus 250" in str(rules.describe())
    path.write_text(rules.to_toml())
    assert farkle.Rules.load(path) == rules


@pytest.mark.slow
def test_a_plus_survives_a_record_and_a_checkpoint(cli):
    keys = "--rules kingdom-come --set four_of_a_kind=+1000 --set full_house=+250"
    assert cli.json(f"farkle score 3333 {keys}")["points"] == 1300
    cli(f"farkle replay bank:300 bank:500 --seed 1 --record game.txt {keys} --set target=1000")
    assert cli.json("farkle review game.txt")["rules"]["full_house"] == "+250"
    line = "farkle tournament bank:300 bank:500 --games 100 --seed 1 --checkpoint run.json"
    cli(f"{line} {keys}")
    assert "was '+1000'" in cli.error(f"{line} {keys.replace('+', '')}")


def test_farkle_counts():
    assert [round(r.farkle * 6**r.dice) for r in farkle.odds().rows] == [4, 16, 60, 204, 600, 1080]
    assert farkle.odds("busche-neller").rows[5].farkle == 1440 / 6**6
    assert farkle.odds().rows[1] == {
        "dice": 2,
        "farkle": 4 / 9,
        "hot_dice": 1 / 9,
        "mean_points": 50,
    }


@pytest.mark.kernels
@pytest.mark.parametrize("dice", range(1, 7))
def test_arrays_of_rolls_score_as_single_ones(dice):
    rules, rolls = farkle.Rules.load("zilch"), farkle.roll(500, dice=dice, seed=1)
    assert rolls.shape == (500, dice)
    assert np.array_equal(rolls, farkle.roll(1000, dice=dice, seed=1)[:500])
    expected = [max(plain.keeps(rules, roll).values(), default=0) for roll in rolls.tolist()]
    for array in (rolls, rolls.astype(float), rolls.astype(np.uint64), rolls.tolist()):
        assert farkle.score_many(array, rules=rules).tolist() == expected


@pytest.mark.parametrize(
    "rolls",
    [[[0, 1]], [[7]], [[257]], [[1.5]], [[np.nan]], [1, 2], [[1] * 7], [[1], [1, 2]], [["1"]]],
)
def test_bad_arrays_are_refused(rolls):
    with pytest.raises(SimfarkleError):
        farkle.score_many(rolls)
