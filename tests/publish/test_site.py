"""A light site of Farkle's one-turn parts, which need no compiling."""

import csv
import dataclasses
import html

import pytest

from simfarkle import SimfarkleError, farkle, golf
from simfarkle.core.report import charts
from simfarkle.publish import pages, parts
from simfarkle.publish.site import publish_pages
from tests.publish.browser import DESKTOP, PHONE, check_adviser, check_page, visit

NAME = '=1+1 <script>alert("x")</script> $x_1$ {{ 7*7 }} ' + "W" * 60


def light_page(rules, *slugs):
    page = pages.farkle_page(rules, "a4")
    chosen = [chart for chart in page.charts if chart.exhibit.slug in slugs]
    return dataclasses.replace(page, charts=chosen, card=None)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    page = light_page(farkle.Rules(name=NAME), "thresholds", "odds")
    return publish_pages(tmp_path_factory.mktemp("site"), [page]).index.parent


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("file", ["index.html", "farkle.html"])
def test_pages_are_sound(browser, site, file, width):
    check_page(browser, site / file, width)


@pytest.mark.parametrize("cards", [0, 1, 2])
def test_golfs_opening_is_studied_only_where_there_is_a_choice(cards):
    page = pages.golf_page(golf.Rules(turn_up=cards), "a4")
    assert ("turn-up" in [chart.exhibit.slug for chart in page.charts]) == (cards == 2)


def test_a_name_stays_text(browser, site):
    with visit(browser, site / "farkle.html") as page:
        assert page.title() == f"Farkle strategy: {NAME}"
        assert page.inner_text("#rules h2") == f"The rules: {NAME}"
        assert NAME in page.get_attribute("#farkle-odds img", "alt")
        assert page.evaluate("[...document.scripts].every((script) => script.src)")
    assert "<script" not in (site / "farkle-odds.svg").read_text("utf-8")
    assert farkle.Rules.load(site / "farkle-rules.toml").name == NAME


def test_adviser_agrees_with_advise(browser, site):
    with visit(browser, site / "farkle.html") as page:
        assert "most expected points" in page.inner_text("#objective")
        assert "press" in page.inner_text("#objective")
        check_adviser(page, farkle.Rules(), 200)


@pytest.mark.parametrize(
    "keys",
    [
        {"extends": "ten-thousand", "opening": 2000},
        {"extends": "zilch"},
        {"opening_counts": "roll", "min_bank": 600, "hot_dice": "forced"},
        {"keep": "all", "five": 30, "hot_dice_from": 1500},
        {"dice": 3, "instant_win": "1,2,3", "last_die_tries": 3, "bank_step": 100},
        {"dice": 7, "bank_needs_single": True, "combinations": "full-throw", "exact_target": True},
    ],
    ids=str,
)
def test_adviser_follows_house_rules(browser, tmp_path, keys):
    rules = farkle.Rules(**keys)
    publish_pages(tmp_path, [light_page(rules)])
    with visit(browser, tmp_path / "farkle.html") as page:
        assert page.is_visible("#situation") == bool(rules.opening)
        check_adviser(page, rules, 60)


def test_adviser_by_touch(browser, site):
    with visit(browser, site / "farkle.html", PHONE) as page:
        for face in "5422213":  # the seventh die is one too many
            page.tap(f"#add-{face}")
        assert page.inner_text("#verdict") == "Keep 1 and roll 5 dice."
        assert "402.58" in page.inner_text("#moves tbody tr")
        page.tap("#more")
        assert page.input_value("#turn-total") == "50"
        page.fill("#turn-total", "3,000")
        assert page.inner_text("#verdict") == "Keep 1 2 2 2 5 and bank 3,350."
        page.get_by_label("Remove a 1").tap()
        assert page.inner_text("#verdict") == "Keep 2 2 2 5 and bank 3,250."
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
        for typed, reason in {"75": "steps of 50", "-50": "whole", "9000000": "go up to"}.items():
            page.fill("#turn-total", typed)
            assert reason in page.inner_text("#verdict")
            assert not page.is_visible("#moves")


def test_csv_holds_the_charts_numbers(site):
    assert all(path.read_bytes().startswith(b"\xef\xbb\xbf") for path in site.glob("*.csv"))
    lines = (site / "farkle-thresholds.csv").read_text("utf-8-sig").splitlines()
    rows = list(csv.DictReader(lines))
    assert [int(row["bank_at"]) for row in rows] == [350, 250, 450, 1050, 3100, 17750]


def test_rules_too_large_to_solve_leave_charts_out_and_say_so(tmp_path):
    rules = farkle.Rules(target=1_000_000)
    site = publish_pages(tmp_path, [light_page(rules, "chances", "lead")])
    assert list(site.left_out) == ["farkle-chances", "farkle-lead"]
    text = html.unescape((tmp_path / "farkle.html").read_text("utf-8"))
    assert text.count("This chart is left out.") == 2
    assert "too large to solve" in text
    assert not list(tmp_path.glob("farkle-chances.*"))


def test_a_turn_that_need_never_end_leaves_the_adviser_out(browser, tmp_path):
    rules = farkle.Rules(one=0, five=0, nothing=500, three_of_a_kind=0, five_of_a_kind=0)
    site = publish_pages(tmp_path, [light_page(rules, "thresholds")])
    assert list(site.left_out) == ["adviser-tables", "farkle-thresholds"]
    check_page(browser, tmp_path / "farkle.html", PHONE)


@pytest.mark.parametrize("error", [KeyboardInterrupt(), SimfarkleError("The disk is full.")])
def test_a_failed_run_leaves_the_earlier_site_whole(site, monkeypatch, error):
    def fail(*_):
        raise error

    earlier = contents(site)
    monkeypatch.setattr(charts, "save", fail)
    with pytest.raises(type(error)):
        publish_pages(site, [light_page(farkle.Rules.load("zilch"), "odds")])
    assert contents(site) == earlier


def test_the_same_rules_give_the_same_bytes(site, tmp_path):
    publish_pages(tmp_path, [light_page(farkle.Rules(name=NAME), "thresholds", "odds")])
    assert contents(tmp_path) == contents(site)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("site --paper a5", "a4"),
        ("site --farkle-rules miamy", "miami"),
        ("site --yahtzee-rules yatzi", "yatzy"),
        ("site --trash-rules none.toml", "none.toml"),
        ("site --golf-rules none.toml", "none.toml"),
        ("index.html", "not a folder"),
        (".", "index.html (not written by publish)"),
    ],
)
def test_bad_input_is_refused_before_any_work(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.delattr(parts.Part, "make")
    (tmp_path / "index.html").write_bytes(b"mine")
    assert cause in cli.error(f"publish {arguments}")
    assert contents(tmp_path) == {"index.html": b"mine"}
