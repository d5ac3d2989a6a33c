"""The score pads of Golf and Trash."""

import pytest

from simfarkle import golf, trash
from tests.publish.companion.pages import Tab, number

pytestmark = pytest.mark.slow


def chances(tab):
    tab.page.wait_for_selector(".chance")
    return [number(text.split()[0]) for text in tab.page.locator(".chance").all_text_contents()]


def test_a_match_of_golf_by_points_and_by_cards(context, golf_page):
    tab = Tab(context, golf_page).type_rule("holes", "2").type_rule("going_out_penalty", "10")
    tab.start(["North", "South"])
    assert tab.text(".news") == "North starts hole 1."
    tab.press("1", "2", "Went out", "Score 12", "−", "3", "Score −3")
    assert tab.scores() == [22, -3] and "Going out costs North 10 points" in tab.text(".news")
    assert "South starts hole 2" in tab.text(".news") and chances(tab)[1] > 0.95
    tab.press("Add up cards", *"777", "7", "7", "K")
    tab.page.locator(".main").click()
    assert "5 cards of rank 7, and the pack has 4" in tab.text(".refusal")
    points = golf.score("7 7 7 / 7 10 2").points
    tab.press("Undo", "Undo", "10", "2", f"Score {points}", "Type points", "0", "Score 0")
    assert tab.scores() == [22 + points, -3] and tab.text(".winner") == "South wins with −3!"
    tab.press("Sheet", "−3").page.get_by_label("South, hole 1").fill("14")
    assert (
        tab.text(".notice")
        == f"This takes North from {22 + points} to {12 + points} and South from −3 to 14."
    )


def test_the_chances_in_golf_are_near_those_of_play(context, golf_page):
    tab = Tab(context, golf_page).type_rule("holes", "4").start(["North", "East", "South"])
    tab.press("3", "Score 3", "1", "0", "Score 10", "1", "6", "Score 16")
    field = [f"expected,name={name}" for name in "ABC"]
    played = golf.tournament(
        field, golf.Rules(holes=4), scores=[3, 10, 16], hole=2, games=5000, seed=1
    )
    shares = {row.policy: row.win_share for row in played.rows}
    assert chances(tab) == pytest.approx([shares[name] for name in "ABC"], abs=0.05)


def test_a_match_of_trash(context, trash_page):
    tab = Tab(context, trash_page).type_rule("goal", "8").start(["North", "South"])
    tab.press("South")
    assert tab.scores() == [10, 9] and tab.text(".news") == "South won the hand. South starts."
    (row,) = trash.solve(trash.Rules(goal=8), cards=[9, 10]).rows
    assert chances(tab)[1] == pytest.approx(row.match_win, abs=0.013)
    tab.press("Sheet", "9 filled").page.get_by_label("Hand 1").fill("north")
    assert tab.press("Save the correction", "Game", "North").text(".winner") == "North wins with 8!"


def test_a_last_turn_can_share_the_match(context, trash_page):
    tab = Tab(context, trash_page).new_game(trash.Rules(players=3, goal=9, last_turn=True))
    tab.press("Start", "South", "East", "End the hand")
    assert tab.scores() == [10, 9, 9]
    assert "A tie between East and South" in tab.visit("games").text(".games")


def test_the_card_is_a_tap_away_and_says_if_it_is_for_other_rules(context, golf_page):
    tab = Tab(context, golf_page).start(["North", "East", "South"])
    assert tab.page.get_by_text("Advice card").get_attribute("href") == "golf.html#card"
    tab.visit("new").type_rule("jokers", "2").press("Start", "Advice card")
    assert "They differ in: jokers." in tab.text("main")
