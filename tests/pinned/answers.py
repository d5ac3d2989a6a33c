"""A question's answer in the form that is pinned. To pin new ones, before a release:

python -m tests.pinned.answers farkle "farkle odds --rules zilch" "farkle.evaluate('card')"
"""

import contextlib
import io
import json
import shlex
import sys
from pathlib import Path

import pandas as pd

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.cli.app import run

FOLDER = Path(__file__).parent
NAMES = {"farkle": farkle, "golf": golf, "trash": trash, "yahtzee": yahtzee, "pd": pd}


def pinned(game):
    """The answers by their questions: command lines, or Python where there is no command."""
    with open(FOLDER / f"{game}.jsonl", encoding="utf-8") as lines:
        return dict(map(json.loads, lines))


def answer(question):
    if question.split()[0] in NAMES:
        with contextlib.chdir(FOLDER.parents[1]), contextlib.redirect_stdout(io.StringIO()) as out:
            assert run([*shlex.split(question), "--format", "json"]) == 0
        found = json.loads(out.getvalue())
    else:
        value = eval(question, dict(NAMES))
        found = json.loads(json.dumps(value.to_dict() if hasattr(value, "to_dict") else value))
    if "seconds" in found:
        found["seconds"] = "any"
    if "rules" in found and question.split()[1:2] != ["rules"]:
        found["rules"] = {"name": found["rules"]["name"]}
    return found


if __name__ == "__main__":
    game, *questions = sys.argv[1:]
    with open(FOLDER / f"{game}.jsonl", "a", encoding="utf-8") as file:
        for question in questions:
            print(json.dumps([question, answer(question)], separators=(",", ":")), file=file)
