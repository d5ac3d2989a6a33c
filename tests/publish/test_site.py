"""A light site of Farkle's one-turn parts, which need no compiling."""

import csv
import dataclasses
import html

import pytest

from simfarkle import SimfarkleError, farkle, golf
from simfarkle.core.report import charts
from simfarkle.publish import pages, parts
from simfarkle.publish.folder import LEDGER, write_site
from simfarkle.publish.site import publish_pages
from tests.publish.browser import DESKTOP, PHONE, check_page, visit

NAME = '=1+1 <script>alert("x")</script> $x_1$ {{ 7*7 }} ' + "W" * 60


def light_page(rules, *slugs):
    page = pages.farkle_page(rules, "a4")
    chosen = [chart for chart in page.charts if chart.exhibit.slug in slugs]
    return dataclasses.replace(page, charts=chosen, card=None, companion=None)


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


def test_full_size_is_larger_than_the_page_shows_it(browser, site):
    with visit(browser, site / "farkle.html") as page:
        sizes = page.eval_on_selector("#farkle-odds img", "img => [img.width, img.naturalWidth]")
        assert sizes[0] < sizes[1]


def test_the_page_says_how_to_get_simfarkle(site):
    assert all("pip install" in page.read_text("utf-8") for page in site.glob("*.html"))


def test_a_companion_is_linked_above_the_fold(browser, tmp_path):
    class Companion(parts.Part):
        SUFFIXES = (".html",)

        def _work_out(self):
            pass

        def _save(self, stem):
            stem.with_suffix(".html").write_text("<!DOCTYPE html><title>At the table</title>")

    game = light_page(farkle.Rules())
    companion = Companion(game.rules, "farkle-table", "At the table")
    publish_pages(tmp_path, [dataclasses.replace(game, companion=companion)])
    for file in ("index.html", "farkle.html"):
        with visit(browser, tmp_path / file, PHONE) as page:
            assert page.locator(".companion").bounding_box()["y"] < 500
            page.tap(".companion")
            page.wait_for_url("**/farkle-table.html")


def test_an_earlier_releases_files_are_removed(tmp_path):
    old = ("adviser.js", "adviser-tables.js")
    write_site(tmp_path, dict.fromkeys((*old, "farkle.html"), b"old"))
    site = publish_pages(tmp_path, [light_page(farkle.Rules())])
    assert set(contents(tmp_path)) == {*site.files, LEDGER}
    assert not set(old) & set(site.files)


@pytest.mark.parametrize("players", range(3, 9))
def test_the_strategies_fill_the_table_asked_for(players):
    page = pages.farkle_page(farkle.Rules(), "a4", players)
    assert f"--players {players}" in page.card.command
    assert len(set(page.charts[0].exhibit.subject)) == players
    foreground = [chart.exhibit.slug for chart in page.charts if not chart.exhibit.background]
    assert foreground == ["wins", "odds"]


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


def test_a_turn_that_need_never_end_leaves_its_chart_out(browser, tmp_path):
    rules = farkle.Rules(one=0, five=0, nothing=500, three_of_a_kind=0, five_of_a_kind=0)
    site = publish_pages(tmp_path, [light_page(rules, "thresholds")])
    assert list(site.left_out) == ["farkle-thresholds"]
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


def test_the_same_rules_give_the_same_bytes(site, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path_factory.mktemp("empty")))
    publish_pages(tmp_path, [light_page(farkle.Rules(name=NAME), "thresholds", "odds")])
    assert contents(tmp_path) == contents(site)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("site --paper a5", "a4"),
        ("site --players 1", "players"),
        ("site --players 9", "players"),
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
