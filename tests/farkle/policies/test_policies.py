import itertools
import random

import pytest
from pytest import approx

from simfarkle import SimfarkleError, farkle
from simfarkle.farkle.policies.text import one_policy

BEST = "350/250/450/1050/3100/17750"


def policy(**methods):
    return type("Mine", (farkle.Policy,), {"bank": lambda self, turn: turn.total >= 300, **methods})


@pytest.mark.kernels
def test_a_users_class_plays_as_its_built_in_twin():
    mine = policy(bank=lambda self, turn: turn.total >= 350 and turn.dice <= 3)
    own, twin = farkle.compare([mine(), farkle.BankAt(350, 4)], turns=10_000, seed=1).rows
    assert {**own, "policy": "bank:350,roll-with=4"} == twin


def test_a_users_own_keep_is_followed():
    best = farkle.MaxPoints()
    mine = policy(
        bank=lambda self, turn: turn.total >= 1000,
        keep=lambda self, turn, options: best.keep(turn, options),
    )
    assert farkle.evaluate(mine).mean == approx(farkle.evaluate("bank:1000,keep=best").mean)


@pytest.mark.kernels
@pytest.mark.parametrize("rules", ["miami", "zilch"])
def test_a_policy_that_never_banks_still_ends(rules):
    (row,) = farkle.compare(policy(bank=lambda self, turn: False), rules, turns=50_000).rows
    assert (row.exact_mean, row.mean, row.farkle_rate) == (0, 0, 1)


def test_reading_the_scores_is_reported():
    result = farkle.evaluate(policy(bank=lambda self, turn: turn.total >= turn.score))
    assert result.mean == approx(433.050222)
    assert "500 each" in str(result)


coin, counter = random.Random(1), itertools.count()


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({"bank": lambda self, turn: 1 / 0}, r"bank\(\) raised ZeroDivisionError"),
        ({"bank": farkle.Policy.bank}, "must define bank"),
        ({"bank": lambda self, turn: None}, "returned None, not True or False"),
        ({"keep": lambda self, turn, options: farkle.Keep((2,), 9, 5)}, "not one of its options"),
        ({"bank": lambda self, turn: coin.random() < 0.9}, "two different answers"),
        ({"bank": lambda self, turn: next(counter) % 2 == 0}, "two different answers"),
        ({"keep": lambda self, turn, options: coin.choice(options)}, "two different answers"),
    ],
)
def test_a_bad_policy_is_named_with_the_position(methods, cause):
    with pytest.raises(SimfarkleError, match=f"Policy Mine: .*{cause}.* at a turn total of"):
        farkle.evaluate(policy(**methods))


def test_policy_files(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(
        "import dataclasses\nfrom simfarkle import farkle\n"
        "@dataclasses.dataclass\nclass Steady(farkle.Policy):\n    least: 'int' = 300\n"
        "    def bank(self, turn): return turn.total >= self.least\n",
        "utf-16",
    )
    assert farkle.evaluate(f"{path}:Steady").mean == approx(478.692346)
    for name, cause in [(":Stedy", "Did you mean 'Steady'"), ("", "mine.py:Steady")]:
        with pytest.raises(SimfarkleError, match=cause):
            farkle.evaluate(f"{path}{name}")
    path.write_text("def broken(:")
    with pytest.raises(SimfarkleError, match="SyntaxError"):
        farkle.evaluate(f"{path}:Steady")


@pytest.mark.parametrize(
    ("text", "presses"),
    [
        ("bank:300", [False, True]),
        ("bank:300,press=never", [False, False]),
        ("max-points,press=always", [True, True]),
        ("Bank: 300, Press=never/never/650/never/never", [True, True]),
    ],
)
def test_press_options(text, presses):
    assert [one_policy(text).press(farkle.Turn(total, 3)) for total in (650, 700)] == presses


def test_objects_are_named_by_text_that_makes_them():
    made = farkle.BankAt("1k", 4, keep="best", press=[1, 2, 3, 4, None])
    assert made.name == "bank:1000,roll-with=4,keep=best,press=1/2/3/4/never"
    assert vars(one_policy(made.name)) == vars(made)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bank:1,000", "thousands comma"),
        ("table:350/250/450/1,050/3100/never", "thousands comma"),
        ("bank", "bank:300"),
        ("bank:lots", "whole number"),
        ("bank:300,rol-with=4", "Did you mean 'roll-with'"),
        ("bank:300,roll-with=7", "from 1 to 6"),
        ("bank:300,keep=most,keep=best", "twice"),
        ("bank:300,press=1/2", "needs 5 thresholds"),
        ("table:1/2/3", "needs 6 thresholds"),
        ("table:missing.csv", "Cannot read"),
        ("max-point", "Did you mean 'max-points'"),
        ("random:3", "takes no value"),
        (300, "not a policy"),
    ],
)
def test_bad_policy_text(text, cause):
    with pytest.raises(SimfarkleError, match=cause):
        farkle.tournament([text, "random"], games=1)


CSV = "dice,bank_at,press_from\n1,350,50\n2,250,\n3,450,700\n4,1050,500\n5,3100,350\n6,17750,\n"


@pytest.mark.parametrize(
    "data",
    [
        CSV.encode(),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace(",", "\t").encode("utf-16"),
        CSV.replace(",", ";").replace("1050", "1050,00").upper().encode(),
        CSV.replace("1050", '"1,050"').replace("bank_at", "Bank At").encode(),
        ("Our table é,,\n,,\n" + CSV.replace("\n3", "\n\n,,\n3") + "By us\n").encode("cp1252"),
    ],
)
def test_a_table_reads_however_it_was_saved(tmp_path, data):
    (tmp_path / "t.csv").write_bytes(data)
    table = one_policy(f"table:{tmp_path / 't.csv'}")
    assert table._bank_at == farkle.Table(BEST)._bank_at
    assert table._press_from(farkle.Rules()) == (50, None, 700, 500, 350, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CSV.replace("1050", "1,050"), "line 5: more cells"),
        (CSV.replace("1050", "1.050"), "line 5.*thousands dot"),
        (CSV.replace("2,250,\n", ""), "no row for 2 dice"),
        (CSV + "3,500,\n", "second row for 3"),
        (CSV.replace("bank_at", "bank"), "header row"),
        ("PK\x03\x04", "workbook"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, text, cause):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(SimfarkleError, match=cause):
        farkle.Table(tmp_path / "t.csv")
