"""What saved games rely on."""

import json

import pytest

from simfarkle import farkle, yahtzee
from simfarkle.publish.companion.books import farkle_book, yahtzee_book


def test_a_book_is_known_by_how_its_rules_play():
    ids = [
        farkle_book(rules)["id"]
        for rules in (
            farkle.Rules(dice=4),
            farkle.Rules(dice=4, name="Sunday"),
            farkle.Rules(dice=4, target=5000),
        )
    ]
    assert ids[0] == ids[1] != ids[2]
    official = yahtzee.Rules.load("basic", joker="forced", yahtzee_bonus=100)
    assert yahtzee_book(official)["id"] == yahtzee_book(yahtzee.Rules.load("official"))["id"]


@pytest.mark.slow
def test_the_largest_book_leaves_room_for_the_tables():
    extras = ("low_straight", "high_straight", "four_and_pair", "two_triplets", "full_house")
    rules = farkle.Rules(dice=8, opening_counts="roll", **dict.fromkeys(extras, 750))
    assert len(json.dumps(farkle_book(rules))) < 700_000
