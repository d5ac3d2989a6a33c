"""A family's own rules, made in the page."""

import pytest

from simfarkle import farkle, yahtzee
from tests.publish.companion.pages import Tab, number, phone

pytestmark = pytest.mark.slow

OURS = farkle.Rules(name="Ours <b>é</b>", target=3000, opening=0, press=False)


def make_ours(tab):
    tab.type_rule("target", "3,000").page.locator("[data-key=press]").get_by_text(
        "No", exact=True
    ).click()
    tab.page.get_by_label("A name for these rules").fill(OURS.name)
    return tab


def test_they_are_edited_solved_and_kept_for_next_time(context, farkle_page):
    tab = make_ours(Tab(context, farkle_page))
    assert tab.text(".rules-line").startswith("To 3,000") and "no press" in tab.text(".rules-line")
    tab.start(["North", "South"], "Always").bank(2900).press("Enter dice").dice("115234")
    best = farkle.advise("115234", OURS, scores=[0, 2900]).rows[0].value
    assert number(tab.text(".advice small").split()[0]) == pytest.approx(best, abs=1e-4)
    tab.page.add_init_script("window.Worker = undefined")
    assert number(tab.reload().solved().text(".advice small").split()[0]) == pytest.approx(
        best, abs=1e-4
    )
    assert "To 3,000" in tab.visit("new").text(".rules-line")


def test_scoring_starts_at_once_and_says_what_advice_aims_at_meanwhile(context, farkle_page):
    tab = Tab(context, farkle_page).type_rule("target", "10000")
    assert tab.start(["North", "South"], "Always", waits=False).bank(300).scores() == [300, 0]
    tab.page.get_by_text("by an estimate").wait_for(timeout=60_000)
    tab.press("Enter dice", *(f"Enter {face}" for face in "115234"))
    assert "about" in tab.text(".advice")
    tab.page.get_by_text("Working out exact advice: ").wait_for(timeout=60_000)


def test_a_fault_has_the_words_of_a_rule_file_and_starts_no_game(context, farkle_page):
    tab = Tab(context, farkle_page).type_rule("target", "lots").press("Start")
    assert tab.text(".foot .refusal") == "target must be a whole number, not 'lots'."
    assert tab.page.locator("[name=target]").input_value() == "lots"
    tab.type_rule("target", "5k").type_rule("streak_penalty", "500")
    assert "streak_penalty has no effect" in tab.text(".key .refusal")
    assert tab.text(".foot .refusal") == ""


def test_they_are_saved_shared_and_exported(browser, context, farkle_page, tmp_path):
    tab = make_ours(Tab(context, farkle_page)).press("Save", "Share a link")
    link = tab.text(".link")
    (tmp_path / "rules.toml").write_text(tab.download("Export"), "utf-8")
    assert farkle.Rules.load(tmp_path / "rules.toml").to_dict() == OURS.to_dict()
    tab.reload().page.get_by_label("Rules", exact=True).select_option(label=OURS.name)
    assert "To 3,000" in tab.text(".rules-line")
    with phone(browser) as elsewhere:
        assert "cut short" in Tab(elsewhere, link[:-8]).text(".refusal")
        record = Tab(elsewhere, link).start(["North"]).bank(300).record()
    (tmp_path / "game.txt").write_text(record, "utf-8")
    assert farkle.review(tmp_path / "game.txt").rules.to_dict() == OURS.to_dict()


def test_a_large_card_keeps_score_only(context, yahtzee_page):
    tab = Tab(context, yahtzee_page)
    tab.page.get_by_label("Rules", exact=True).select_option("maxi-yatzy")
    tab.start(["North"]).dice("223344").press("Advice")
    assert "20 boxes is too large" in tab.text(".refusal")
    points = yahtzee.score("223344", "maxi-yatzy")
    (row,) = (row for row in points.rows if row.box == "three-pairs")
    assert tab.press("Take 18 in three pairs").scores() == [row.points]
