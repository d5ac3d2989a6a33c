"""The examples of the README and the manual run as they stand.

Each page runs top to bottom in an empty folder: its `python` blocks, and the `simfarkle` lines of
its `sh` blocks. A block that opens with a comment naming a file is saved under that name.
`console` blocks are for commands that take minutes or need a cluster, and are not run.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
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


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
