"""Charts take the user's title, size, colours and fonts."""

import codecs
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.text import Text

from simfarkle import SimfarkleError, farkle
from simfarkle.core.report import charts
from simfarkle.core.report.style import Look, is_dark
from tests.publish.test_chart_text import text_faults

SLOW = pytest.mark.slow
NOT_IN_DEJAVU = "ⓐⓑ"
"""But in STIX, which comes with matplotlib."""


@pytest.fixture(scope="module")
def odds():
    return farkle.odds()


def new_axes(**options):
    return Figure(**options).add_subplot()


def words(ax):
    return [text for text in ax.findobj(Text) if text.get_text().strip()]


@pytest.mark.parametrize(
    "layout", [None, *(pytest.param(x, marks=SLOW) for x in ("constrained", "ours"))]
)
def test_set_title_replaces_the_finding(odds, layout):
    ax = odds.plot() if layout == "ours" else odds.plot(new_axes(layout=layout))
    assert ax.get_title().startswith("Six dice farkle")
    ax.set_title("Mine")
    shown = " ".join(text.get_text() for text in ax.figure.findobj(Text))
    assert "Six dice" not in shown
    assert "Farkle rules: miami" in shown
    assert text_faults(ax.figure) == []
    plt.close(ax.figure)


@SLOW
def test_a_title_is_kept_or_given(odds):
    ax = new_axes()
    ax.set_title("$x^2$")
    assert odds.plot(ax).get_title() == "$x^2$"
    assert odds.plot(ax, title="From $5 to $6").get_title() == r"From \$5 to \$6"
    assert sum("Farkle rules" in text.get_text() for text in ax.texts) == 1
    assert odds.plot(ax, title="").get_title() == ""


@pytest.mark.parametrize("arguments", [{"title": 7}, {"ax": "Mine"}, {"ax": Figure().subplots(2)}])
def test_bad_arguments_of_plot(odds, arguments):
    with pytest.raises(SimfarkleError, match=f"{next(iter(arguments))} must be"):
        odds.plot(**arguments)


@pytest.mark.parametrize("still_in_force", [True, False])
def test_a_dark_style_gets_light_text(odds, still_in_force):
    with plt.style.context("dark_background"):
        ax = new_axes()
        if still_in_force:
            odds.plot(ax)
    if not still_in_force:
        odds.plot(ax)
    assert [text for text in words(ax) if is_dark(text.get_color())] == []
    assert not any(is_dark(bar.get_facecolor()) for bar in ax.patches)


@SLOW
def test_colours_and_fonts_are_the_users_and_otherwise_ours(odds):
    def colours(ax):
        return {to_hex(bar.get_facecolor()) for bar in ax.patches}

    before = dict(plt.rcParams.copy())
    assert colours(odds.plot(new_axes())) == {charts.BLUE, charts.ORANGE}
    assert dict(plt.rcParams.copy()) == before
    theirs = {"axes.prop_cycle": "cycler(color=['red', 'lime'])", "font.family": "serif"}
    with plt.rc_context(theirs | {"font.size": 20}):
        ax = odds.plot(new_axes())
    assert colours(ax) == {"#ff0000", "#00ff00"}
    assert {text.get_fontname() for text in words(ax)} == {"DejaVu Serif"}
    assert min(text.get_size() for text in words(ax)) == 18


@SLOW
def test_letters_that_dejavu_lacks_come_from_another_font():
    rules = farkle.Rules(name=NOT_IN_DEJAVU)
    result = farkle.compare([farkle.BankAt(300, name=NOT_IN_DEJAVU)], rules, turns=10, seed=1)
    plain = new_axes()
    plain.set_title(NOT_IN_DEJAVU)
    with pytest.warns(UserWarning, match="missing from"):
        plain.figure.draw_without_rendering()
    for figure in (result.plot(new_axes()).figure, charts.figure_of(result)):
        with warnings.catch_warnings(action="error"):
            figure.draw_without_rendering()


def test_the_command_lines_options(cli):
    cli("farkle odds --plot a.png --size 4x3 --style dark_background --title Risk")
    picture = imread("a.png")
    assert picture.shape[:2] == (450, 600)
    assert to_hex(picture[0, 0]) == "#000000"


@SLOW
def test_a_size_overrules_the_charts_own():
    result = farkle.compare(["bank:300", "bank:500"], turns=10, seed=1)
    figure = charts.figure_of(result, Look.parse("Mine", "4,5 × 4", None))
    assert (*figure.get_size_inches(), figure.get_suptitle()) == (4.5, 4, "Mine")
    assert text_faults(figure) == []


@pytest.mark.parametrize("mark", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_style_file_wins_even_with_matplotlibs_own_default(tmp_path, mark):
    file = tmp_path / "Blog Style"
    file.write_bytes(codecs.encode("axes.spines.top: True\r\ntext.color: black # é\r\n", mark))
    look = Look.parse(None, None, str(file))
    with charts.house_style(look.style):
        assert plt.rcParams["axes.spines.top"]
        assert charts.colours().ink == "#000000"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--title Mine", "Add --plot"),
        ("--plot a.png --size 800x600", "in inches"),
        ("--plot a.png --size 8", "in inches"),
        ("--plot a.png --style gplot", "Did you mean 'ggplot'"),
        ("--plot a.png --style gone.mplstyle", "Cannot read the style"),
        ("--plot a.png --style key.mplstyle", "font.sise on line 1"),
        ("--plot a.png --style value.mplstyle", "on line 2"),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, monkeypatch, options, cause):
    monkeypatch.setattr(farkle, "odds", None)
    Path("key.mplstyle").write_text("font.sise: 9")
    Path("value.mplstyle").write_text("font.size: 9\ntext.color: blurple")
    assert cause in cli.error(f"farkle odds {options}")


def test_markdown_in_python_is_the_command_lines(cli, odds):
    assert cli("farkle odds --format markdown").strip() == odds.to_markdown()


@SLOW
@pytest.mark.parametrize(
    "make",
    [
        lambda rules: farkle.games(["bank:300", "max-points"], rules, games=2000, seed=1),
        lambda rules: farkle.sweep("opening", [0, 300, 500], rules, games=5000, seed=1),
        lambda rules: farkle.solve(rules, by_lead=True),
        lambda rules: farkle.compare(rules=rules, turns=1000, seed=1),
    ],
    ids=["games", "sweep", "lead", "compare"],
)
def test_crowded_charts_fit_matplotlibs_plain_dark_figure(make):
    result = make(farkle.Rules(target=1000))
    with plt.style.context("dark_background"):
        ax = result.plot(new_axes())
    assert text_faults(ax.figure) == []
    assert [text for text in words(ax) if is_dark(text.get_color())] == []
