"""Every page, chart and card, under house rules that are small enough to solve quickly."""

import html
import re
import shlex
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.publish import exhibits, publish
from tests.publish.browser import DESKTOP, PHONE, check_adviser, check_page, visit

pytestmark = pytest.mark.slow

NAME = "=1+1 <script>alert(1)</script> $x_1$"
FARKLE = farkle.Rules(name=NAME, target=2000)
GAMES = ("farkle", "yahtzee", "trash", "golf")


@pytest.fixture(scope="module")
@mock.patch.dict(exhibits._GOLF_DEALS, dict.fromkeys(exhibits._GOLF_DEALS, 1000))
def site(tmp_path_factory):
    site = publish(
        tmp_path_factory.mktemp("site"),
        farkle_rules=FARKLE,
        yahtzee_rules=yahtzee.Rules(name=NAME, boxes="fives,sixes,yahtzee", upper_threshold=33),
        trash_rules=trash.Rules(name=NAME, cards=4, goal=2),
        golf_rules=golf.Rules(name=NAME, players=2),
        paper="letter",
    )
    assert site.left_out == {}
    return site.index.parent


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("page", ["index", *GAMES])
def test_pages_are_sound(browser, site, page, width):
    check_page(browser, site / f"{page}.html", width)
    text = (site / f"{page}.html").read_text("utf-8")
    assert "<script>" not in text
    assert NAME in html.unescape(text)


def test_adviser_agrees_with_advise(browser, site):
    with visit(browser, site / "farkle.html", PHONE) as page:
        check_adviser(page, FARKLE, 200)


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
    command = html.unescape(re.search(r'"command">simfarkle (.*)</code>', section)[1])
    cli(command)
    words = shlex.split(command)
    drawn = Path(words[words.index("--plot") + 1])
    assert drawn.read_bytes() == (site / f"{chart}.png").read_bytes()
