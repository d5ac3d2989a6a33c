"""A page is made again if, and only if, something that it is made from has changed."""

import dataclasses
import shutil
import subprocess
import sys

import matplotlib
import pytest
from matplotlib import font_manager, patheffects

from simfarkle import SimfarkleError, farkle, golf, trash, yahtzee
from simfarkle.core.run import cache
from simfarkle.publish import helpers, pages, parts, sources
from simfarkle.publish.site import publish_pages
from simfarkle.publish.sources import sources_of
from tests.publish.test_site import contents, light_page


def small_site(rules=None):
    """Its charts are left out, or there are none, so that nothing need be drawn."""
    large = farkle.Rules.load(rules, target=1_000_000)
    bare = dataclasses.replace(pages.trash_page(trash.Rules(), "a4"), charts=[], card=None)
    return [light_page(large, "chances"), bare]


@pytest.fixture
def made(monkeypatch, tmp_path):
    """The games whose pages have been made, all in this process."""
    monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(helpers, "resolve_workers", lambda _: 1)
    games, render = [], pages._render

    def watched(template, **values):
        if template == "game.html":
            games.append(values["page"].rules.GAME)
        return render(template, **values)

    monkeypatch.setattr(pages, "_render", watched)
    return games


def test_nothing_is_made_twice_and_the_users_changes_are_still_seen(made, tmp_path):
    folder = tmp_path / "site"
    first, earlier = publish_pages(folder, small_site()), contents(folder)
    (folder / "farkle.html").unlink()
    assert publish_pages(folder, small_site()) == first
    assert (contents(folder), made) == (earlier, ["farkle", "trash"])
    assert list(first.left_out) == ["farkle-chances"]
    (folder / "trash.html").write_text("mine")
    with pytest.raises(SimfarkleError, match=r"trash\.html .edited since"):
        publish_pages(folder, small_site())


def test_a_change_to_an_extended_file_remakes_that_game_alone(made, tmp_path):
    (tmp_path / "ours.toml").write_text('extends = "base.toml"')
    for opening in (300, 400):
        (tmp_path / "base.toml").write_text(f"opening = {opening}")
        publish_pages(tmp_path / "site", small_site(tmp_path / "ours.toml"))
    assert made == ["farkle", "trash", "farkle"]
    cache.clear()
    publish_pages(tmp_path / "fresh", small_site(tmp_path / "ours.toml"))
    assert (contents(tmp_path / "fresh"), len(made)) == (contents(tmp_path / "site"), 5)


def test_an_interrupted_run_keeps_only_its_whole_pages(made, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(parts.Part, "make", interrupt)
        publish_pages(tmp_path / "site", small_site()[::-1])
    assert not (tmp_path / "site").exists()
    publish_pages(tmp_path / "site", small_site()[::-1])
    assert made == ["trash", "farkle"]


def test_a_damaged_page_is_made_again(made, tmp_path):
    publish_pages(tmp_path / "first", small_site())
    (path,) = cache.cache_folder().glob("trash-page-*")
    path.write_bytes(path.read_bytes().replace(b"<h1>Trash", b"<h1>Crash"))
    publish_pages(tmp_path / "second", small_site())
    assert (contents(tmp_path / "second"), made[2:]) == (contents(tmp_path / "first"), ["trash"])


def test_code_that_changes_under_a_running_program_is_not_trusted(made, tmp_path, monkeypatch):
    package = tmp_path / "package"
    (package / "templates").mkdir(parents=True)
    (package / "templates" / "game.html").write_text("old")

    def start_anew():
        monkeypatch.setattr(sources, "package", sources.Package(package))

    def pages_made():
        made.clear()
        publish_pages(tmp_path / "site", small_site())
        return len(made)

    start_anew()
    assert pages_made() == 2
    (package / "__pycache__").mkdir()
    (package / "__pycache__" / "kernel.nbc").touch()
    assert pages_made() == 0
    (package / "templates" / "game.html").write_text("new")
    assert [pages_made(), pages_made()] == [2, 2]
    start_anew()
    assert [pages_made(), pages_made()] == [2, 0]


def test_every_rule_and_option_is_in_the_key():
    def orders():
        for rules in (farkle.Rules(), farkle.Rules(name="ours"), farkle.Rules(opening=50)):
            yield pages.farkle_page(rules, "a4")
        yield pages.farkle_page(farkle.Rules(extends="zilch", **farkle.Rules().to_dict()), "a4")
        yield pages.farkle_page(farkle.Rules(), "letter")
        yield pages.farkle_page(farkle.Rules(), "a4", players=3)
        for paper in ("a4", "letter"):
            for boxes in ("ones,twos", "ones,threes"):
                yield pages.yahtzee_page(yahtzee.Rules(boxes=boxes), paper)
            yield from (pages.golf_page(golf.Rules(players=n), paper) for n in (2, 3))
        yield from (pages.trash_page(trash.Rules(cards=n), "a4") for n in (8, 10))

    keys = sources_of(*orders())
    assert len({key["order"] for key in keys}) == len(keys)
    assert sources_of(*orders()) == keys


def test_an_option_cannot_hide_in_a_closure():
    with pytest.raises(TypeError, match="partial"):
        sources_of(lambda: None)


def test_every_simulation_is_seeded():
    site = [
        pages.farkle_page(farkle.Rules(), "a4"),
        pages.yahtzee_page(yahtzee.Rules(), "a4"),
        pages.trash_page(trash.Rules(), "a4"),
        pages.golf_page(golf.Rules(), "a4"),
    ]
    for exhibit in (chart.exhibit for page in site for chart in page.charts):
        assert ("seed" in exhibit.options) == bool({"games", "turns", "deals"} & {*exhibit.options})


def test_the_style_the_fonts_and_the_libraries_are_in_the_key(monkeypatch, tmp_path):
    keys = sources_of("page")
    outlines = ({"path.effects": [patheffects.withStroke(linewidth=n)]} for n in (1, 2))
    cycle = {"axes.prop_cycle": matplotlib.cycler(color="rg", linestyle=["-", ":"])}
    for style in ({"font.size": 11}, cycle, *outlines):
        with matplotlib.rc_context(style):
            keys += sources_of("page")
    assert sources_of("page") == keys[:1]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])
    font_manager.fontManager.addfont(shutil.copy(font_manager.findfont("DejaVu Sans"), tmp_path))
    keys += sources_of("page")
    monkeypatch.setattr(sources.importlib.metadata, "version", lambda _: "0")
    keys += sources_of("page")
    assert len({key["tools"] for key in keys}) == len(keys) == 7


def test_a_font_newer_than_matplotlibs_list_is_in_the_key_before_any_chart_needs_it(tmp_path):
    """Or a process that had drawn a rare letter would disown the pages of its helpers."""
    font = shutil.copy(font_manager.findfont("DejaVu Sans"), tmp_path)
    program = f"""
from matplotlib import font_manager
from simfarkle.core.report.lettering import with_fallbacks
from simfarkle.publish.sources import sources_of
font_manager.findSystemFonts = lambda: [{font!r}]
before = sources_of("page")
with_fallbacks([], "\\u9ab0")
assert sources_of("page") == before
"""
    subprocess.run([sys.executable, "-c", program], check=True)
