"""`advise --by turn`: the most points now, whatever that leaves for later."""

import pytest

from simfarkle import yahtzee
from tests.yahtzee import plain


class OneTurn(plain.Solver):
    def start(self, sheet, need):
        return 0.0


def test_the_puzzle_of_44455(cli):
    line = "yahtzee advise 44455 --rolls-left 1 --by turn"
    answer = cli.json(line)
    assert answer["objective"] == "turn"
    assert (answer["rows"][0]["box"], answer["rows"][0]["value"]) == ("full-house", 25)
    assert "25.00 points this turn" in cli(line)


@pytest.mark.parametrize("dice", [(4, 4, 4, 5, 5), (6, 6, 6, 6, 6), (1, 2, 3, 6, 6)])
def test_every_move_with_both_bonuses_and_a_joker(dice):
    rules = yahtzee.Rules.load(
        "official", boxes="fours,sixes,3ofk,large,yahtzee", upper_threshold=30
    )
    sheet, solver = (
        plain.Sheet(("sixes", "three-of-a-kind", "large-straight"), 12, True),
        OneTurn(rules),
    )
    rows = yahtzee.advise(dice, rules, rolls_left=2, by="turn", **sheet._asdict()).rows
    expected = [
        solver.box(sheet, None, dice, row.box)
        if row.box
        else solver.keep(sheet, None, tuple(row.keep), 2)
        for row in rows
    ]
    assert [row.value for row in rows] == pytest.approx(expected)
    assert expected == pytest.approx(sorted(expected, reverse=True))
    assert rows[0].value == pytest.approx(solver.roll(sheet, None, dice, 2))


def test_the_rest_of_the_game_decides_between_equals():
    assert yahtzee.advise("44456", by="turn").best.box == "three-of-a-kind"


def test_the_chart_is_of_points():
    assert "this turn" in yahtzee.advise("44455", by="turn").plot().get_xlabel()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--by turn --need 20", "not both"),
        ("--by turn --score 0 --rival open=upper,lower", "not both"),
        ("--by wins", "--rival"),
        ("--by trun", "turn"),
    ],
)
def test_one_aim_at_a_time(cli, options, words):
    assert words in cli.error(f"yahtzee advise 44455 {options}")
