"""The table of first moves is what `advise` says of each roll."""

from itertools import combinations_with_replacement

import pytest

from simfarkle import yahtzee

SMALL = {"boxes": "upper"}


@pytest.mark.parametrize("rolls", [3, pytest.param(1, marks=pytest.mark.slow)])
def test_every_roll_once_with_the_advised_move(rolls):
    rules = yahtzee.Rules(**SMALL, rolls=rolls)
    rows = yahtzee.openings(rules).rows
    assert [tuple(row.dice) for row in rows] == [*combinations_with_replacement(range(1, 7), 5)]
    for row in rows[::9]:
        best = yahtzee.advise(row.dice, rules, rolls_left=rolls - 1).rows[0]
        assert (row.action, row.keep, row.box) == (best.action, best.keep, best.box)
        assert row.value == pytest.approx(best.value, abs=1e-9)


@pytest.mark.slow
def test_the_official_game():
    rows = {"".join(map(str, row.dice)): row for row in yahtzee.openings().rows}
    assert rows["12345"].box == "large-straight"
    assert rows["66666"].points == 50
    assert rows["11266"].keep == [6, 6]
