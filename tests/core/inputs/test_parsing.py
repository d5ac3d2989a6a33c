import numpy as np
import pytest

from simfarkle import SimfarkleError
from simfarkle.core.inputs.notation import parse_dice
from simfarkle.core.inputs.parsing import parse_count, parse_counts


@pytest.mark.parametrize(
    "dice", ["151", "1 1 5", "1,1,5", "1-1-5", "[1, 1, 5]", "11 5", "⚀⚀⚄", 115, np.array([5, 1, 1])]
)
def test_dice_as_people_type_them(dice):
    assert parse_dice(dice, 1, 6) == (1, 1, 5)


@pytest.mark.parametrize(
    "dice",
    ["7", "0", "-2", "1 -2", "3.3", "2²", "", "1111111", "\u0661", [1, 7], [True], [11], None, 1.5],
)
def test_bad_dice(dice):
    with pytest.raises(SimfarkleError):
        parse_dice(dice, 1, 6)


@pytest.mark.parametrize(
    "text", ["10000", "10,000", "10_000", "10k", "0.01M", "1e4", "10 000", 1e4]
)
def test_counts_as_people_type_them(text):
    assert parse_count(text, "turns", 0, 10**6) == 10_000


@pytest.mark.parametrize(
    "text", ["", "1,00", "1.5", "10.000", "-1", "1e99", "nan", float("inf"), "ten", True, None]
)
def test_bad_counts(text):
    with pytest.raises(SimfarkleError, match="turns"):
        parse_count(text, "turns", 0, 10**6)


def test_commas_part_a_list():
    assert parse_counts("4500, 6k,0", "scores", 0, 10**6) == (4500, 6000, 0)
    with pytest.raises(SimfarkleError, match="thousands comma"):
        parse_counts("4,500,6,000", "scores", 0, 10**6)
