"""The examples of the README and the manual run as they stand.

Each page runs top to bottom in an empty folder: its `python` blocks, and the `simfarkle` lines of
its `sh` blocks. A block that opens with a comment naming a file is saved under that name.
`console` blocks are for commands that take minutes or need a cluster, and are not run.
"""

import re
from pathlib import Path

import pytest

from simfarkle import farkle, golf, trash, yahtzee

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FOLDER_GUIDES = [ROOT / "data/README.md", ROOT / "notebooks/README.md"]
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
BLOCK = re.compile(r"^```(python|sh|toml|text)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def page_id(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[] if page.parent == ROOT else pytest.mark.slow)
        for page in PAGES
        if BLOCK.search(page.read_text("utf-8"))
    ],
    ids=page_id,
)
def test_examples_run(page, cli):
    names = {"__name__": "__main__"}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if file := re.match(r"# (\S+\.(toml|py|txt))\n", code):
            Path(file[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, str(page), "exec"), names)
        elif language == "sh":
            for line in re.findall(r"^simfarkle (.*?)(?: +#.*)?$", code, re.MULTILINE):
                command, _, target = line.partition(" > ")
                printed = cli(command)
                assert printed.strip()
                if target:
                    Path(target).write_text(printed, "utf-8")


def links(page):
    """The file and the anchor of each link within the project."""
    for path, anchor in LINK.findall(page.read_text("utf-8")):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES + FOLDER_GUIDES, ids=page_id)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    assert {*PAGES[1:], *FOLDER_GUIDES} <= {target for target, _ in links(PAGES[0])}


def test_every_picture_is_shown():
    assert set(ROOT.glob("docs/images/*")) <= {to for page in PAGES for to, _ in links(page)}


@pytest.mark.parametrize("game", [farkle, yahtzee, trash, golf], ids=lambda game: game.Rules.GAME)
def test_a_games_page_has_every_rule_key_and_preset(game):
    page = (ROOT / "docs" / f"{game.Rules.GAME}.md").read_text("utf-8")
    names = {*game.Rules().to_dict(), *game.Rules.PRESETS} - {"name", "extends"}
    assert {name for name in names if f"`{name}`" not in page} == set()
