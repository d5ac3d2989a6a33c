import pytest

from simfarkle import SimfarkleError
from simfarkle.core.inputs.notation import check_copies, parse_cards


@pytest.mark.parametrize(
    "typed",
    [
        "10 Q K ? A 2",
        "T q K♠ ? a 2",
        "10QK?A2",
        "10h, Qd, K♠️, x, As, 2c",
        "ten queen king / ? ace 2",
        "10-Q-K-?-A-2",
        "['10', 'Q', 'K', '?', 'A', '2']",
        [10, "q", 13, None, 1, "2"],
    ],
)
def test_cards_as_people_type_them(typed):
    assert [card.rank for card in parse_cards(typed, "cards", 6)] == [10, 12, 13, 0, 1, 2]


@pytest.mark.parametrize("typed", ["1", "11", "0", "-2", "2.5", "Z", "♠", "*s", 15, 2.0, True])
def test_what_is_no_card_is_refused(typed):
    with pytest.raises(SimfarkleError, match="cannot read"):
        parse_cards(typed, "cards")


@pytest.mark.parametrize(("typed", "message"), [("77777", "5 7s"), ("K♠ ks", "K♠ is here 2")])
def test_more_copies_than_the_decks_hold(typed, message):
    check_copies(parse_cards(typed, "cards"), decks=2)
    with pytest.raises(SimfarkleError, match=message):
        check_copies(parse_cards(typed, "cards"), decks=1)


@pytest.mark.parametrize("typed", ["* J *", "Joker jack JOKER", "*J*", "🃏 Js 🃏", [14, 11, "*"]])
def test_jokers_need_a_deck_that_has_them(typed):
    cards = parse_cards(typed, "cards")
    assert [card.rank for card in cards] == [14, 11, 14]
    check_copies(cards, decks=2, jokers=1)
    for jokers, held in enumerate(["none", "1"]):
        with pytest.raises(SimfarkleError, match=f"2 jokers here, but one deck holds {held}"):
            check_copies(cards, decks=1, jokers=jokers)
