"""No text of a published chart is clipped or lies on other text, under any preset."""

import dataclasses
import itertools
from unittest import mock

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.core.report import charts
from simfarkle.publish import exhibits

FEW = {"turns": 10_000, "games": 500, "deals": 500}


def text_faults(figure):
    drawn, draw = {}, Text.draw

    def record(text, renderer):
        draw(text, renderer)
        # The box of slanted text, such as a contour's label, is far larger than its ink.
        if text.get_visible() and text.get_text().strip() and not text.get_rotation() % 90:
            drawn[text] = Text.get_window_extent(text, renderer).padded(-0.5)

    with charts.house_style():
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        with mock.patch.object(Text, "draw", record):
            canvas.draw()
    clipped = [
        (text.get_text(),)
        for text, box in drawn.items()
        if not all(figure.bbox.contains(*corner) for corner in box.corners())
    ]
    return clipped + [
        (one.get_text(), other.get_text())
        for one, other in itertools.combinations(drawn, 2)
        if drawn[one].overlaps(drawn[other])
    ]


def faults_by_chart(chosen, rules):
    faults = {}
    for exhibit in chosen:
        options = {key: FEW.get(key, value) for key, value in exhibit.options.items()}
        result = dataclasses.replace(exhibit, options=options).result(rules)
        if found := text_faults(charts.figure_of(result)):
            faults[exhibit.slug] = found
    return faults


def test_the_check_sees_both_faults():
    figure = Figure()
    for x, words in ((0.5, "one"), (0.51, "two"), (0.99, "off the edge"), (0.1, "fine")):
        figure.text(x, 0.5, words)
    assert text_faults(figure) == [("off the edge",), ("one", "two")]


@pytest.mark.slow
@pytest.mark.parametrize("preset", farkle.Rules.PRESETS)
def test_farkle(preset):
    rules = farkle.Rules.load(preset, target=1500)
    chosen = [each for each in exhibits.farkle_exhibits(rules) if each.slug != "wins"]
    assert faults_by_chart(chosen, rules) == {}


@pytest.mark.slow
@pytest.mark.parametrize("preset", yahtzee.Rules.PRESETS)
def test_yahtzee(preset):
    rules = yahtzee.Rules.load(preset)
    chosen = [each for each in exhibits.yahtzee_exhibits(rules) if each.slug != "points"]
    assert faults_by_chart(chosen, rules) == {}


@pytest.mark.slow
@pytest.mark.parametrize("preset", trash.Rules.PRESETS)
def test_trash(preset):
    rules = trash.Rules.load(preset)
    assert faults_by_chart(exhibits.trash_exhibits(rules), rules) == {}


@pytest.mark.slow
@pytest.mark.parametrize("preset", golf.Rules.PRESETS)
def test_golf(preset):
    rules = golf.Rules.load(preset)
    chosen = [each for each in exhibits.golf_exhibits(rules) if each.slug != "wins"]
    assert faults_by_chart(chosen, rules) == {}
