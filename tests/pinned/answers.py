"""A question's answer in the form that is pinned. To pin new ones, before a release:

python -m tests.pinned.answers farkle "farkle odds --rules zilch" "farkle.evaluate('card')"
"""

import contextlib
import io
import json
import re
import shlex
import sys
from pathlib import Path

import pandas as pd

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.cli.app import run

FOLDER = Path(__file__).parent
NAMES = {"farkle": farkle, "golf": golf, "trash": trash, "yahtzee": yahtzee, "pd": pd}
ANY, EACH = "any", "each item"
_MAY_CHANGE = re.compile(r"seed|(?<!-)\bcard\b")
"""A seed may play other games in a later release, and a card may give other advice."""
_EXACT = re.compile(r"exact_mean|best_mean|expected|bank_at_|press_from_|objective|rules$")
_WORDING = {"seconds", "text", "rule", "title", "command", "cost", "sections", "move", "best"}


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
    return found


def pin(question, found):
    """What later releases must answer too: every key, and the figures that are exact."""
    if "rules" in found and question.split()[1:2] != ["rules"]:
        found = {**found, "rules": {"name": found["rules"]["name"]}}
    return _promised(
        found, is_exact=not _MAY_CHANGE.search(question), searched="search" in question
    )


def _promised(value, is_exact, searched):
    if isinstance(value, dict):
        return {
            key: ANY
            if key in _WORDING
            else _promised(each, is_exact or (bool(_EXACT.match(key)) and not searched), searched)
            for key, each in value.items()
        }
    if not isinstance(value, list):
        return value if is_exact else ANY
    items = [_promised(each, is_exact, searched) for each in value]
    if is_exact or any(each != items[0] for each in items):
        return items
    # The number of these may change too.
    return {EACH: items[0]} if items and items[0] != ANY else ANY


if __name__ == "__main__":
    game, *questions = sys.argv[1:]
    with open(FOLDER / f"{game}.jsonl", "a", encoding="utf-8") as file:
        for question in questions:
            print(
                json.dumps([question, pin(question, answer(question))], separators=(",", ":")),
                file=file,
            )
