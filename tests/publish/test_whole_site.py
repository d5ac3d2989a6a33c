"""Every page, chart and card, under house rules that are small enough to solve quickly."""

import html
import re
import shlex
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.publish import exhibits, parts, publish
from tests.publish.browser import DESKTOP, PHONE, check_page, visit
from tests.publish.test_site import contents

pytestmark = pytest.mark.slow

NAME = "=1+1 <script>alert(1)</script> $x_1$"
FARKLE = farkle.Rules(name=NAME, target=2000)
GAMES = ("farkle", "yahtzee", "trash", "golf")


@mock.patch.dict(exhibits._GOLF_DEALS, dict.fromkeys(exhibits._GOLF_DEALS, 1000))
def whole_site(folder):
    return publish(
        folder,
        farkle_rules=FARKLE,
        yahtzee_rules=yahtzee.Rules(name=NAME, boxes="fives,sixes,yahtzee", upper_threshold=33),
        trash_rules=trash.Rules(name=NAME, cards=4, goal=2),
        golf_rules=golf.Rules(name=NAME, players=2),
        paper="letter",
    )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = whole_site(tmp_path_factory.mktemp("site"))
    assert site.left_out == {}
    return site.index.parent


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("page", ["index", *GAMES])
def test_pages_are_sound(browser, site, page, width):
    check_page(browser, site / f"{page}.html", width)
    text = (site / f"{page}.html").read_text("utf-8")
    assert "<script>" not in text
    assert NAME in html.unescape(text)


def test_the_same_site_again_needs_no_work(site, tmp_path, monkeypatch):
    monkeypatch.delattr(parts.Part, "make")
    assert contents(whole_site(tmp_path).index.parent) == contents(site)


def shown(page, selector):
    return " ".join(" ".join(page.locator(selector).all_text_contents()).split())


@pytest.mark.parametrize("game", [farkle, yahtzee, golf])
def test_the_card_comes_first_with_all_its_words(browser, site, game):
    name = game.Rules.GAME
    card = game.card(site / f"{name}-rules.toml", **{"short": True} if game is yahtzee else {})
    with visit(browser, site / f"{name}.html", PHONE) as page:
        assert page.get_attribute("main section", "id") == "card"
        assert not page.locator("#card img").count()
        text = shown(page, "#card")
        assert [line for line in sentences(card._page) if line not in text] == []
        blocks = [block for part in card._page.sections for block in part.blocks]
        rows = [row for block in blocks for row in getattr(block, "header", ()) and block.rows]
        assert page.locator("#card tbody tr").count() == len(rows)


def sentences(page):
    yield from (page.lead, page.cost)
    for block in (block for section in page.sections for block in section.blocks):
        yield getattr(block, "text", "")
        yield from (text for text, _ in getattr(block, "steps", ()))


def test_yahtzees_long_card_is_there_too(browser, site):
    card = yahtzee.card(site / "yahtzee-rules.toml")
    with visit(browser, site / "yahtzee.html") as page:
        assert "card --short --paper letter" in shown(page, "#card .command")
        text = shown(page, "#long-card")
        assert [line for line in sentences(card._page) if line not in text] == []


def test_other_totals_to_bank_from_are_only_background(browser, site):
    three_dice = farkle.card(FARKLE).rows[2].bank_at
    with visit(browser, site / "farkle.html") as page:
        cells = page.locator("#card td:nth-of-type(2) b").all_text_contents()
        assert cells[2] == f"{three_dice:,}"
        for slug in ("thresholds", "lead", "points"):
            assert "card" in shown(page, f"#background #farkle-{slug} .aside")


def test_golfs_card_and_chart_go_out_from_one_lead(browser, site):
    with visit(browser, site / "golf.html") as page:
        lead = re.search(r"at least (\d+) points? below", shown(page, "#card"))[1]
        assert f"lead of {lead}," in shown(page, "#golf-going-out figcaption")


@pytest.mark.parametrize("game", GAMES)
def test_strategies_have_plain_names_and_simulations_intervals(browser, site, game):
    with visit(browser, site / f"{game}.html") as page:
        words = shown(page, "figcaption, .numbers, .numbers + p")
        assert not re.search(r"[a-z]:\d|max-|keep=|\b(take|strong|optimal) (wins|is)", words)
        simulated = page.locator(".numbers", has_text="(seed").locator("tbody tr")
        assert simulated.count()
        bare = [row for row in simulated.all_text_contents() if "±" not in row]
        assert all("the card" in row for row in bare), "only a baseline has no error"


@pytest.mark.parametrize("name", ["index", *GAMES])
def test_charts_are_legible_on_a_phone_and_have_tables(browser, site, name):
    with visit(browser, site / f"{name}.html", 390) as page:
        for image in page.locator("main img").all():
            svg = (site / image.get_attribute("src")).read_text("utf-8")
            points = float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
            sizes = [100 * float(size) for size in re.findall(r"scale\(([\d.]+) -\1\)", svg)]
            assert min(sizes) * image.bounding_box()["width"] / points >= 11, image
        assert page.locator("section:has(figure)").count() == page.locator(".numbers").count()


def test_no_two_commands_write_one_file(site):
    text = " ".join(page.read_text("utf-8") for page in site.glob("*.html"))
    files = re.findall(r"--(?:plot|output)</span> (\S+)", text)
    assert len(set(files)) == len(files) > 20
    assert all((site / file).is_file() for file in files)


def test_the_openings_can_be_searched(browser, site):
    best = yahtzee.advise("35566", site / "yahtzee-rules.toml", rolls_left=2).best
    with visit(browser, site / "yahtzee.html", PHONE) as page:
        rows = page.locator("#openings-list tbody tr:visible")
        for typed, count in {"": 252, "6666": 6, "7": 0, "111111": 0, "6, 5 3-5 6": 1}.items():
            page.fill("#openings-dice", typed)
            assert rows.count() == count
        assert shown(page, "#openings-count") == "1 of 252 rolls."
        cells = rows.locator("td").all_text_contents()
        assert cells == [f"Keep {' '.join(map(str, best.keep))}", f"{best.value:.1f}"]
        assert rows.locator(".kept").count() == len(best.keep)


def test_every_picture_has_its_numbers(site):
    pictures = list(site.glob("*-*.svg"))
    assert {picture.name.partition("-")[0] for picture in pictures} == set(GAMES)
    for picture in pictures:
        assert len(pd.read_csv(picture.with_suffix(".csv"))) > 1


def test_numbers_that_are_not_rows_match_their_results(site):
    chances = pd.read_csv(site / "farkle-chances.csv", index_col=["score", "other_score"]).win
    assert chances[0, 0] == pytest.approx(0.566276, abs=1e-6)
    assert chances[1500, 600] == pytest.approx(farkle.solve(FARKLE, scores=[1500, 600]).win)
    best = yahtzee.solve(site / "yahtzee-rules.toml")
    scores, boxes, zeros = (
        pd.read_csv(site / f"yahtzee-{name}.csv") for name in ("scores", "boxes", "zeros")
    )
    assert scores.score @ scores.probability == pytest.approx(best.expected)
    assert boxes["mean"].sum() == pytest.approx(best.expected)
    rates = zeros.groupby("box").probability.sum().to_dict()
    assert rates == pytest.approx({row.box: row.zero_rate for row in best.rows})


def test_cards_are_on_the_paper_asked_for(site):
    for game in ("farkle", "yahtzee", "golf"):
        assert re.search(rb"/MediaBox \[ ?0 0 612 792", (site / f"{game}-card.pdf").read_bytes())


@pytest.mark.parametrize("chart", ["farkle-wins", "yahtzee-zeros", "trash-wins", "golf-seats"])
def test_the_command_under_a_chart_draws_that_chart(site, cli, chart):
    game = chart.partition("-")[0]
    Path(f"{game}-rules.toml").write_bytes((site / f"{game}-rules.toml").read_bytes())
    section = (site / f"{game}.html").read_text("utf-8").partition(f'<section id="{chart}">')[2]
    marked_up = re.search(r'"command">simfarkle (.*)</code>', section)[1]
    command = html.unescape(re.sub("</?span>", "", marked_up))
    cli(command)
    words = shlex.split(command)
    drawn = Path(words[words.index("--plot") + 1])
    assert drawn.read_bytes() == (site / f"{chart}.png").read_bytes()


@pytest.mark.parametrize("game", ["farkle", "yahtzee"])
def test_the_companion_advises_eight_under_the_published_rules(browser, site, game):
    with visit(browser, site / f"{game}.html", PHONE) as page:
        page.tap(".companion")
        for _ in range(6):
            page.get_by_role("button", name="Add a player").click()
        assert shown(page, "[aria-label=Rules] :checked") == f"This site's: {NAME}"
        page.get_by_role("button", name="Start").tap()
        page.wait_for_selector(".chance")
        assert page.locator(".chance").count() == 8
