"""Nothing is lost to a slip of the thumb, and what was entered wrong can be put right."""

import pytest

from simfarkle import farkle
from tests.publish.companion.pages import Tab, phone
from tests.records import saved

pytestmark = pytest.mark.slow


@pytest.fixture
def context(browser):
    with phone(browser, has_touch=True) as context:
        yield context


def double_tap(tab, name):
    """The touches carry their own times, so that a busy machine cannot part them."""
    box = tab.page.get_by_role("button", name=name).first.bounding_box()
    touch = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    tab.page.wait_for_timeout(500)
    session, now = (
        tab.page.context.new_cdp_session(tab.page),
        tab.page.evaluate("Date.now() / 1000"),
    )
    for delay in (0, 0.12):
        for kind, points in (("touchStart", [touch]), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": points, "timestamp": now + delay}
            session.send("Input.dispatchTouchEvent", event)
    tab.page.wait_for_timeout(200)
    return tab


def test_a_double_tap_acts_once_in_farkle(tab):
    assert double_tap(tab.bank(300).bank(300), "Farkle").text("h1") == "South"
    double_tap(tab.press("3", "50", "Leaving 2 dice"), "Bank 350")
    assert "Press: 2 dice on 350" in tab.text(".panel")
    double_tap(tab.press("Start fresh", "Enter dice").dice("22334"), "Enter 6")
    assert tab.text("h1") == "South" and tab.page.locator(".tray .blank").count() == 6
    assert double_tap(tab, "Enter 1").page.get_by_label("Remove 1").count() == 2
    double_tap(tab.visit("new").press("Start").visit("games"), "Delete")
    assert tab.reload().page.locator(".games li").count() == 1


def test_a_double_tap_acts_once_in_yahtzee(context, yahtzee_page):
    tab = double_tap(Tab(context, yahtzee_page).start(["North"], "The page rolls"), "Roll 5")
    assert "Round 1/13 · roll 1/3" in tab.text(".mover")
    assert "roll 2/3" in double_tap(double_tap(tab, "Hold"), "Reroll 4").text(".mover")


def test_a_result_must_follow_from_the_turn_so_far(tab):
    tab.bank(100).bank(100).press("Enter dice")
    tab.dice("111234").press("Keep 1 1 1 and roll 3 dice").bank(100)
    assert "already has 1,000" in tab.text(".refusal") and tab.scores() == [100, 100]
    tab.press(*["Undo"] * 3).bank(1150).press("Offered 1 die", "Press").bank(1200, leaving=3)
    assert "cannot be banked leaving 3" in tab.text(".refusal") and tab.scores() == [1250, 100]


def correct(tab, cell, turn, text):
    tab.press("Sheet", cell).page.get_by_label(turn).fill(text)
    return tab.press("Save the correction")


def test_a_correction_is_a_number_and_says_whom_else_it_changes(tab):
    tab.bank(100).bank(100).bank(450, leaving=2).press("Press", "Enter dice").dice("12").press(
        "Keep 1 and bank 550"
    )
    correct(tab, "550 +450", "North, round 2", "1200")
    assert "North from 550 to 1,300 and South from 650 to 1,400" in tab.text(".notice")
    assert tab.press("Game").scores() == [1300, 1400]


def test_yahtzee_scores_are_corrected_and_swap_boxes(context, yahtzee_page):
    tab = Tab(context, yahtzee_page).start(["North"], "We enter results")
    tab.press("threes: open", "9", "chance: open", "22", "four of a kind: open", "26")
    correct(tab, "9", "North, round 1", "12").press("22", "Swap with 4 of a kind")
    assert tab.press("Game").record().splitlines()[-3:] == [
        "North: 12 threes",
        "North: 22 four of a kind",
        "North: 26 chance",
    ]


def test_undo_takes_back_a_correction_and_no_move_with_it(context, farkle_page):
    tab = Tab(context, farkle_page).new_game(farkle.Rules(target=3000, opening=0, press=False))
    tab.page.get_by_label("Who plays player 2").select_option("casual")
    tab.start(["North", "South"]).page.clock.install()
    tab.page.clock.pause_at(tab.page.evaluate("Date.now() / 1000 + 5"))
    tab.bank(300)
    correct(tab, "300 +300", "North, round 1", "400").press("Game").page.clock.run_for(60_000)
    tab.bank(500).page.clock.run_for(60_000)
    assert tab.press("Undo").scores()[0] == 400
    assert tab.press("Undo").scores()[0] == 300


def test_a_changed_name_is_kept_on_going_back(tab):
    tab.press("Menu").page.get_by_label("Name of player 1").fill("West")
    assert tab.press("Game").text("h1") == "West"


def test_players_join_and_leave(tab, tmp_path):
    tab.bank(300).bank(450).bank(500).press("Menu").edit().press("A player joins")
    tab.press("Game").bank(200).bank(1000)
    assert tab.scores() == [800, 650, 1000]
    review = farkle.review(saved(tmp_path, tab.record()), by="points")
    assert [each.score for each in review.players] == tab.scores()
    assert tab.press("Menu").edit().press("North leaves").scores() == [650, 1000]
    assert tab.visit("games").page.locator(".games li").count() == 3


def test_review_lists_a_move_that_threw_away_the_win(context, yahtzee_page):
    record = """set: boxes=ones,sixes
    players: North, South
    North: 5 ones
    South: 0 ones
    North: 18 sixes
    South: 66612 keep 666, 66612 keep 66612 sixes"""
    tab = Tab(context, yahtzee_page).paste(record).visit("review")
    shown = tab.page.locator(".account").last.text_content()
    assert "very bad" in shown and "of the chance of winning" in shown
