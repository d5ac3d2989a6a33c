"""What a family does at the table, one tap at a time."""

import pytest

from simfarkle import farkle, yahtzee
from tests.publish.companion.pages import FARKLE, YAHTZEE, Tab, build, number, phone
from tests.records import saved

pytestmark = pytest.mark.slow


def test_nothing_is_judged_until_the_roll_is_complete(tab):
    tab.dice("233")
    assert "farkle" not in tab.text("#app").lower() and tab.text("h1") == "North"
    tab.dice("466")
    assert tab.text(".news") == "North farkled with 2 3 3 4 6 6." and tab.text("h1") == "South"


def test_a_tap_too_many_is_answered_and_joins_no_roll(tab):
    tab.dice("115234").page.get_by_label("Enter 1").click(force=True)
    assert "The roll is complete" in tab.text(".refusal")
    tab.press("Keep 1 1 5 and roll 3 dice")
    assert tab.page.locator(".tray .blank").count() == 3
    assert "Turn total 250" in tab.text(".mover")


def test_a_total_is_not_carried_into_the_next_turn(tab):
    tab.dice("115234").press("Keep 1 1 5 and bank 250")
    assert (tab.text(".mover"), tab.scores()) == ("SouthTurn total 0", [250, 0])


def test_typing_100_gives_100(tab):
    tab.press("Just the result").page.get_by_label("Points banked").press_sequentially("100\n")
    assert tab.scores() == [100, 0]
    assert tab.page.get_by_label("Points banked").input_value() == ""


def test_results_are_checked_and_can_be_pressed(tab):
    tab.bank(425)
    assert "steps of 50" in tab.text(".refusal") and tab.scores() == [0, 0]
    tab.press("Undo", "Undo", "Undo").bank(300).bank(450, leaving=2)
    tab.press("Press").bank(400)
    assert "The turn already has 450" in tab.text(".refusal")
    tab.press("Farkle").bank(1550).press("Farkle")
    assert tab.text(".winner") == "South wins with 2,000!"
    assert tab.record().splitlines()[-5:] == [
        "North: bank 300",
        "South: bank 450 leaving 2",
        "North: press farkle",
        "South: bank 1550",
        "North: farkle",
    ]


def test_every_tap_can_be_undone(tab):
    taps = [f"Enter {face}" for face in "111235"] + ["Keep 1 1 1 5 and roll 2 dice"]
    taps += ["Enter 1", "Enter 5", "Keep 1 5 and bank 1,200", *(f"Enter {n}" for n in "223346")]
    screens = []
    for tap in taps:
        screens.append(tab.page.locator(".mover, .board, .tray, .panel").all_inner_texts())
        screens[-1].append(tab.page.locator(".tray .blank").count())
        tab.press(tap)
    end = tab.record()
    for screen in reversed(screens):
        tab.press("Undo")
        texts = tab.page.locator(".mover, .board, .tray, .panel").all_inner_texts()
        assert [*texts, tab.page.locator(".tray .blank").count()] == screen
    assert tab.press(*["Redo"] * 5).record() == end


def test_an_earlier_turn_can_be_corrected(tab):
    tab.bank(300).bank(450).bank(1000).press("Sheet", "300 +300")
    tab.page.get_by_label("North, round 1").fill("bank 2000")
    assert "in the way: North, round 2" in tab.press("Save the correction").text(".refusal")
    tab.page.get_by_label("North, round 1").fill("115234 keep 115 bank")
    assert tab.press("Save the correction", "Game").scores() == [1250, 450]
    assert tab.press("Undo").scores() == [1300, 450]


def test_the_four_ways_of_advising(tab):
    best = farkle.advise("115234", FARKLE, scores=[0, 0]).rows[0]
    assert tab.dice("115234").text(".counsel") == ""
    words, _, chance = tab.press("Advice").text(".advice").partition(" dice ")
    assert words == f"Keep {' '.join(map(str, best.keep))} and roll {6 - len(best.keep)}"
    assert number(chance.split()[0]) == pytest.approx(best.value, abs=1e-4)
    assert number(tab.text(".chance").split()[0]) == pytest.approx(best.value, abs=0.0051)
    tab.page.locator(".advice").click()
    assert tab.dice("15234").text(".counsel") == ""
    assert tab.press("Menu", "Always", "Game").text(".advice")
    tab.press("Menu", "Never", "Hidden", "Game")
    assert "%" not in tab.text("#app") and "Advice" not in tab.text(".bar")
    tab.press("Menu", "After a mistake", "Game", "Keep 5 and bank 150")
    advice = farkle.advise("15234", FARKLE, turn_total=100, scores=[0, 0])
    (loss,) = (row.loss for row in advice.rows if (row.keep, row.action) == ([5], "bank"))
    assert tab.text(".mistake").startswith(f"North, that was bad ({loss:.2%})")
    tab.press("Take back", "Advice").page.locator(".advice").click()
    assert tab.text(".counsel") == ""


def test_yahtzee_by_results_with_both_bonuses_and_a_joker(context, yahtzee_page, tmp_path):
    tab = Tab(context, yahtzee_page).start(["North"], "We enter results")
    tab.press("Yahtzee: open", "50", "sixes: open", "30 +100", "fives: open", "20")
    tab.press("fours: open", "16")
    assert "earned the upper bonus of 35" in tab.text(".news")
    tab.press("Enter dice").dice("33333").page.get_by_label("chance: open").click(force=True)
    assert "forced joker: it must go in threes" in tab.text(".refusal")
    tab.press("Take 15 in threes").dice("66666").press("Take 40 in large straight")
    assert tab.scores() == [50 + 130 + 20 + 16 + 35 + 115 + 140]
    assert yahtzee.review(saved(tmp_path, tab.record())).players[0].score == tab.scores()[0]
    assert "Yahtzee bonus300" in tab.press("Sheet").text(".sheet")


@pytest.mark.parametrize("game", [farkle, yahtzee])
def test_practice_against_computers(context, request, tmp_path, game):
    tab = Tab(context, request.getfixturevalue(f"{game.Rules.GAME}_page"))
    tab.page.get_by_label("Who plays player 1").select_option("strong")
    tab.start(["North", "South"], "The page rolls", "Always")
    tab.page.get_by_role("button", name="Roll").first.wait_for()
    tab.page.evaluate("""() => {
      for (let taps = 0; taps < 5000 && !document.querySelector(".winner"); taps++) {
        (document.querySelector(".advice") ?? document.querySelector(".pad button")).click();
      }
    }""")
    review = game.review(saved(tmp_path, tab.record()))
    assert [each.score for each in review.players] == tab.scores() and review.winners
    # In Yahtzee's last rounds both play for the win, and the review is by points.
    rows = [row for row in review.rows if game is farkle or row.line < review.rows[-1].line - 5]
    assert max(row.loss for row in rows) < 0.01
    assert tab.press("Undo").text("h1") == "South"


@pytest.mark.parametrize("rules", [FARKLE, YAHTZEE], ids=["farkle", "yahtzee"])
def test_a_computer_takes_its_turn_unasked(context, request, rules):
    tab = Tab(context, request.getfixturevalue(f"{rules.GAME}_page"))
    tab.page.get_by_label("Who plays player 1").select_option("casual")
    tab.page.clock.install()
    tab.start(["North", "South"])
    assert tab.text("h1") == "North"
    tab.page.clock.run_for(60_000)
    assert tab.text("h1") == "South" and "\nNorth: " in tab.record()


def test_by_keyboard_alone(tab):
    keys = tab.page.keyboard
    keys.type("115233")
    keys.press("Backspace")
    keys.type("4a")
    advised = tab.text(".advice b")
    keys.press("Enter")
    assert advised.lower() in tab.text(".news")
    keys.press("Control+z")
    assert tab.page.get_by_label("Rolled 1 1 5 2 3 4").count()


def test_names_stay_text(context, farkle_page, tmp_path):
    names = ['<img src=x onerror="a()">', "set", "A: #1, \\u0041", "“名”", "=1+1", "'שלום", "North"]
    tab = Tab(context, farkle_page).start([*names, " NORTH"])
    assert "Two players are called" in tab.text(".refusal")
    tab.start(names)
    for _ in names:
        tab.bank(300)
    record = tab.record()
    assert [
        each.player for each in farkle.review(saved(tmp_path, record), by="points").players
    ] == names
    assert tab.paste(record).page.locator(".board bdi").all_text_contents() == names
    for screen in ("sheet", "review", "options", "games"):
        assert not tab.visit(screen).page.locator("img").count()


def test_rules_too_large_to_solve_still_keep_score(context, tmp_path):
    page = build(tmp_path, farkle.Rules(one=7, five=3, straight=100_001, opening=0))
    tab = Tab(context, page).start(["North", "South"]).dice("115234")
    assert "cannot advise" in tab.press("Advice").text(".refusal")
    assert tab.press("Keep 1 1 5 and bank 17").scores() == [17, 0]


def test_advice_for_points_takes_a_win_and_never_banks_a_loss(context, farkle_page):
    alone = Tab(context, farkle_page).start(["North"], "Always").bank(1900).press("Enter dice")
    assert alone.dice("122346").text(".advice b") == "Keep 1 and bank 100"
    table = Tab(context, farkle_page).visit("new").start(["North", "East", "South"], "Always")
    table.bank(2000).press("Enter dice").dice("111556")
    assert "roll" in table.text(".advice b")


@pytest.mark.parametrize("roll", ["115234", "555234", "222334"])
def test_farkle_gives_the_reasons_of_the_terminal(tab, roll):
    tab.bank(300).bank(1500).press("Enter dice").dice(roll).press("Advice")
    assert "at stake" in tab.text(".why")
    assert farkle.advise(roll, FARKLE, scores=[300, 1500]).verdict.endswith(f". {tab.text('.why')}")


@pytest.mark.parametrize("boxes", ["upper,lower", "upper,chance"])
def test_yahtzee_gives_the_reasons_of_the_terminal(context, yahtzee_page, boxes):
    rules = yahtzee.Rules.load(YAHTZEE, boxes=boxes)
    tab = Tab(context, yahtzee_page).new_game(rules).start(["North"], "Always").dice("66623")
    assert "the upper bonus goes" in tab.text(".why")
    assert yahtzee.advise("66623", rules, rolls_left=2).verdict.endswith(f". {tab.text('.why')}")


def test_a_typed_total_gets_advice(tab):
    tab.press("Just the result", "Advice")
    assert "tap the dice left" in tab.text(".refusal")
    tab.press("6", "50", "Leaving 3 dice", "All moves")
    rows = farkle.advise("1246", FARKLE, turn_total=550, scores=[0, 0]).rows
    shown = [number(text) for text in tab.page.locator(".ranking b").all_text_contents()]
    assert shown == pytest.approx([row.value for row in rows], abs=2e-4)
    assert tab.text(".advice b") == "Bank 650" and rows[0].action == "bank"


_IN_VIEW = """() => [...document.querySelectorAll("header, .board, .tray, .advice, .pad, .bar")]
  .map((each) => each.getBoundingClientRect())
  .every((box) => box.left >= 0 && box.right <= innerWidth && box.bottom <= innerHeight)"""
_UNNAMED = """() => [...document.querySelectorAll("button, a, input, select, textarea")]
  .filter((each) => !(each.ariaLabel || each.textContent || each.labels?.length)).length"""


@pytest.mark.parametrize("game", ["farkle", "yahtzee", "golf", "trash"])
def test_the_keys_stay_on_a_phone_on_its_side(browser, request, game):
    with phone(browser, viewport={"width": 640, "height": 300}) as context:
        tab, players = (
            Tab(context, request.getfixturevalue(f"{game}_page")),
            8 if game in ("farkle", "yahtzee") else 6,
        )
        tab.start([f"Northwesterly {seat}" for seat in range(players)])
        assert tab.page.evaluate(_IN_VIEW)
        names = tab.page.locator(".board bdi").all_text_contents()
        assert names == [f"Nor…{seat}" for seat in range(players)]


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(("game", "roll"), [("farkle", "111555"), ("yahtzee", "22333")])
def test_eight_players_fit_a_small_phone(browser, request, game, roll, scheme):
    with phone(browser, color_scheme=scheme) as context:
        tab = Tab(context, request.getfixturevalue(f"{game}_page"))
        tab.start([f"{'W' * 30}{seat}" for seat in range(8)], "Always").dice(roll)
        assert tab.page.evaluate(_IN_VIEW)
        assert tab.page.locator(".panel").bounding_box()["height"] > 130
        tab.page.locator(".advice").click()
        for screen in ("play", "sheet", "review", "options", "new", "open", "games"):
            tab.visit(screen)
            widths = "[document.body, document.querySelector('main')].map((e) => e.scrollWidth)"
            assert tab.page.evaluate(widths) == [360, 360]
            assert tab.page.evaluate(_UNNAMED) == 0
