import re
import shlex
import warnings
import xml.etree.ElementTree as ElementTree
from dataclasses import replace

import matplotlib
import pytest
from matplotlib.image import imread

from simfarkle import SimfarkleError, farkle, golf, yahtzee
from simfarkle.core.printing import drawing, marks
from simfarkle.core.printing import marks as pictures
from simfarkle.core.printing.page import Dice, Page, Section, Steps, Text
from simfarkle.core.printing.result import Content, card_command, make_card
from tests.core.report.test_chart_style import NOT_IN_DEJAVU
from tests.proofreading import HOSTILE_NAMES, proofread

STEPS = Steps((("Two 6s: keep them.", Dice((1, 6, 6), (False, True, True))), ("Roll.", None)))
PAGE = Page(
    title="How to play",
    aim="For the most points.",
    rules=(("A single 1", "100"),),
    sections=(Section("First", (Text("Look."),)), Section("Then", (STEPS,), "left")),
    cost="Nothing.",
)


def small_card(page=PAGE, output=None, paper="a4", **keys):
    return make_card(farkle.Rules.load(**keys), output, paper, lambda: Content(page, {}))


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("Letter", (612, 792))])
def test_each_format_is_one_page_of_the_paper(tmp_path, paper, size):
    card = small_card()
    with matplotlib.rc_context({"savefig.bbox": "tight", "savefig.facecolor": "black"}):
        pdf, svg, png = (card.save(tmp_path / f"a.{kind}", paper) for kind in ("pdf", "svg", "PNG"))
    (box,) = re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", pdf.read_bytes())
    assert [float(n) for n in box] == pytest.approx(size, abs=0.5)
    root = ElementTree.parse(svg).getroot()
    assert [float(n) for n in root.get("viewBox").split()[2:]] == pytest.approx(size, abs=0.5)
    pixels = imread(png)
    assert pixels.shape[1::-1] == pytest.approx([n * 200 / 72 for n in size], abs=2)
    assert (pixels[0] == 1).all()
    for file in (pdf, svg, png):
        assert card.save(tmp_path / f"b{file.suffix}", paper).read_bytes() == file.read_bytes()


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_a_name_stays_text(tmp_path, name):
    card = small_card(name=name, output=tmp_path / "card.svg")
    proofread(card, "a4")
    tags = {node.tag.partition("}")[2] for node in ElementTree.parse(tmp_path / "card.svg").iter()}
    assert "script" not in tags
    assert "<script" not in card._repr_html_()
    assert "\x1b" not in repr(card)


def test_letters_that_dejavu_lacks_are_measured_and_set_in_another_font(tmp_path):
    card = small_card(name=NOT_IN_DEJAVU * 90)
    proofread(card, "a4")
    with drawing.page_style(), warnings.catch_warnings(action="error"):
        figure = drawing.figure_of(card._layout("png"))
        figure.draw_without_rendering()
    assert "".join(text.get_text() for text in figure.texts).count(NOT_IN_DEJAVU) == 90
    assert "□" not in "".join(text.get_text() for text in figure.texts)
    assert b"/Type3" in card.save(tmp_path / "card.pdf").read_bytes()


def test_a_long_command_shrinks_to_stay_on_one_line():
    card = small_card(target=5000, opening=300, name="The rules of Sunday afternoon")
    assert card.command in [getattr(mark, "text", "") for mark in card._layout("pdf").marks]


def test_dollars_are_not_mathematics(tmp_path):
    card = small_card(name="$x_1$")
    assert "#DejaVuSans-Bold-" in card.save(tmp_path / "card.svg").read_text()
    assert "Oblique" not in (tmp_path / "card.svg").read_text()


def test_type_shrinks_to_fit_until_nothing_would():
    def with_words(count):
        return small_card(replace(PAGE, sections=(Section("Long", (Text("word " * count),)),)))

    assert proofread(with_words(2000), "letter") < proofread(with_words(1000), "letter")
    with pytest.raises(SimfarkleError, match="do not fit on one page"):
        with_words(9000)._layout("pdf")


def test_the_proofreader_sees_text_that_was_measured_too_narrow(monkeypatch):
    measure = marks.text_width
    monkeypatch.setattr(marks, "text_width", lambda text, style: 0.9 * measure(text, style))
    with pytest.raises(AssertionError, match=r"outside the margins|overlaps"):
        proofread(small_card(name="W" * 200), "a4")


def test_dice_and_intervals_are_not_broken_across_lines():
    style = marks.Style(10)
    for width in range(70, 200, 7):
        lines = marks.paragraph([("So keep 3 4 5 for 1.7 ± 0.1 points", style)], width).marks
        assert all(any(part in line.text for line in lines) for part in ("3 4 5", "1.7 ± 0.1"))


@pytest.mark.parametrize("face", range(1, 7))
def test_a_die_has_its_pips(face):
    _, *pips = pictures.draw_dice(Dice((face,)), 10).marks
    assert len({(pip.x, pip.y) for pip in pips}) == face


@pytest.mark.parametrize(
    ("output", "paper", "message"),
    [
        ("card.txt", "a4", "end the name in"),
        ("nowhere/card.pdf", "a4", "no folder"),
        ("card.pdf", "a5", "Unknown paper"),
    ],
)
def test_output_is_checked_before_the_work(tmp_path, output, paper, message):
    with pytest.raises(SimfarkleError, match=message):
        make_card(farkle.Rules.load(), tmp_path / output, paper, pytest.fail)
    assert not list(tmp_path.iterdir())


def test_the_page_is_also_text_and_a_picture():
    card = small_card()
    assert [(part.heading, part.lines) for part in card.sections] == [
        ("The rules", ["A single 1: 100."]),
        ("The aim", ["For the most points."]),
        ("First", ["Look."]),
        ("Then", ["1. Two 6s: keep them.", "2. Roll."]),
    ]
    assert list(card.to_frame().advice) == ["Look.", "1. Two 6s: keep them.", "2. Roll."]
    assert 'alt="How to play. Nothing."' in card._repr_html_()
    assert len(card.plot(matplotlib.figure.Figure().add_subplot()).images) == 1


@pytest.mark.parametrize(
    "rules",
    [
        farkle.Rules.load("zilch", name=HOSTILE_NAMES[0], streak_penalty="all", six_of_a_kind="x9"),
        farkle.Rules.load(three_of_a_kind=[300, 200, 300, 400, 500, 600], full_house="+250"),
        yahtzee.Rules.load("yatzy", boxes=["ones", "chance"], name="Mum's"),
        golf.Rules.load(values=[-5, *range(12)], final_turn=False),
    ],
)
def test_the_printed_command_gives_the_same_rules(cli, rules):
    words = shlex.split(card_command(rules, "a4", "pdf"))
    assert words[:3] + words[-2:-1] == ["simfarkle", rules.GAME, "card", "--output"]
    assert cli.json(shlex.join([rules.GAME, "rules", *words[3:-2]]))["rules"] == rules.to_dict()
